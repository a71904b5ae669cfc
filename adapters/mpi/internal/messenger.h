// Every MPI call that a domain makes, and the rule that keeps a failure from becoming a hang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <mpi.h>

#include "talus/core/function_ref.h"

namespace talus::internal {

using Bytes = std::vector<std::byte>;

/// Messages, by the rank that each is for, or from.
using Messages = std::map<int, Bytes>;

/// The collective calls of a domain.
enum class Call : std::uint8_t { kLeave, kRun, kMigrate, kShare, kShareEdits, kGather, kSum };

/// Every collective call opens with the same small reduction, the handshake, in which each rank
/// names the call that it is making. A rank that has failed reports its error in the next handshake
/// instead. So whatever call the others are in, they learn of it, and all throw the same exception.
class Messenger {
 public:
  /// A rank's contribution to a handshake.
  struct Intent {
    Call call;
    /// A hash of whatever about the call's arguments must be the same on every rank.
    std::uint64_t layout = 0;
    /// If no rank has data to send, the call ends after the handshake.
    bool has_work = true;
  };

  Messenger(MPI_Comm communicator, double patience_seconds);
  Messenger(const Messenger&) = delete;
  Messenger& operator=(const Messenger&) = delete;
  ~Messenger();

  int rank() const { return rank_; }
  int size() const { return size_; }
  std::uint64_t bytes_received() const { return bytes_received_; }

  /// One collective call: `prepare`, the handshake, then `exchange`. An exception from `prepare` is
  /// thrown on every rank. `exchange` may use the calls below. If it throws, the other ranks cannot
  /// be told, so the job is aborted.
  void collective(FunctionRef<Intent()> prepare, FunctionRef<void()> exchange);

  /// All-reduces, by sum or maximum: of a list in place, or of one value.
  void sum(std::span<std::uint64_t> values);
  void largest(std::span<std::uint64_t> values);
  std::uint64_t sum(std::uint64_t value);
  std::uint64_t largest(std::uint64_t value);

  /// Every rank's bytes, joined in order of rank, on rank 0. The others get none.
  Bytes gather(std::span<const std::byte> mine);
  void broadcast(Bytes& bytes, int root = 0);

  /// A sparse all-to-all: sends `outgoing`, and returns what was sent to this rank. No rank needs
  /// to know who will write to it, and the cost is that of its own messages and one barrier.
  Messages deliver(const Messages& outgoing);

 private:
  /// Returns whether any rank has work. `failure` is null unless this rank has failed.
  bool handshake(const Intent& intent, const std::string* failure);
  void reduce(std::span<std::uint64_t> values, MPI_Datatype type, MPI_Op operation);
  void wait_or_abort(MPI_Request& request, const std::string& failure) const;
  [[noreturn]] void abort(const std::string& failure) const;

  /// Appends a message that has been probed, and returns its size.
  std::size_t receive(const MPI_Status& status, Bytes& bytes);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  double patience_seconds_;
  int exceptions_at_start_;
  /// A rank has left, so there can be no more handshakes.
  bool closed_ = false;
  std::uint64_t deliveries_ = 0;
  std::uint64_t bytes_received_ = 0;
};

/// Throws `Error` unless this thread may call MPI now, and a domain can use the communicator.
void require_usable(MPI_Comm communicator);

}  // namespace talus::internal
