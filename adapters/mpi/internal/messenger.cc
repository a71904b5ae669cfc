#include "talus/adapters/mpi/internal/messenger.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <thread>

#include "talus/core/error.h"
#include "talus/io/internal/hash.h"

namespace talus::internal {
namespace {

/// MPI counts in `int`s, so longer messages go in pieces.
constexpr std::size_t kPieceBytes = std::size_t{1} << 20;

/// Deliveries take turns with two tags: a rank may start the next while another still listens.
enum Tag : std::uint8_t { kEvenDelivery, kOddDelivery, kGather };

/// An error that every rank has thrown, so that none needs to be told of it.
class SharedError : public Error {
 public:
  using Error::Error;
};

std::span<const std::byte> piece_at(std::span<const std::byte> bytes, std::size_t offset) {
  return bytes.subspan(offset, std::min(kPieceBytes, bytes.size() - offset));
}

int count_of(std::span<const std::byte> piece) { return static_cast<int>(piece.size()); }

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

bool is_finalized() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

void require_running() {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0) throw Error("MPI is not running: call MPI_Init_thread first");
  if (is_finalized()) throw Error("MPI is not running: MPI_Finalize has been called");
  int level = MPI_THREAD_SINGLE;
  int is_main = 0;
  MPI_Query_thread(&level);
  MPI_Is_thread_main(&is_main);
  if (level < MPI_THREAD_SERIALIZED && is_main == 0) {
    throw Error("only the thread that started MPI may call it: ask for MPI_THREAD_SERIALIZED");
  }
}

/// Turns unsigned numbers into signed ones of the same order, and back. Some releases of MPI,
/// MPICH 4.0.2 for one, take unsigned numbers for signed in `MPI_MAX`.
void flip_signs(std::span<std::uint64_t> values) {
  for (std::uint64_t& value : values) value ^= std::uint64_t{1} << 63;
}

std::string describe_current_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of an unknown type";
  }
}

std::string from_rank(int rank, const std::string& failure) {
  return "rank " + std::to_string(rank) + ": " + failure;
}

}  // namespace

void require_usable(MPI_Comm communicator) {
  require_running();
  if (communicator == MPI_COMM_NULL) throw Error("the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  MPI_Comm_test_inter(communicator, &joins_two_groups);
  if (joins_two_groups != 0) throw Error("the communicator is an intercommunicator");
}

Messenger::Messenger(MPI_Comm communicator, double patience_seconds)
    : patience_seconds_(std::max(1.0, patience_seconds)),
      exceptions_at_start_(std::uncaught_exceptions()) {
  require_usable(communicator);
  if (MPI_Comm_dup(communicator, &communicator_) != MPI_SUCCESS) {
    throw Error("the communicator cannot be duplicated");
  }
  // The copy inherits the host's handler, which may be one that returns.
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
}

Messenger::~Messenger() {
  if (is_finalized()) return;
  try {
    const std::string failure = "an exception destroyed its domain";
    const bool unwinding = std::uncaught_exceptions() > exceptions_at_start_;
    if (!closed_) handshake({Call::kLeave}, unwinding ? &failure : nullptr);
  } catch (const SharedError&) {
    // The ranks that are not leaving have thrown it too.
  }
  MPI_Comm_free(&communicator_);
}

void Messenger::collective(FunctionRef<Intent()> prepare, FunctionRef<void()> exchange) {
  require_running();
  Intent intent = {Call::kRun};
  try {
    intent = prepare();
  } catch (const SharedError&) {
    throw;
  } catch (...) {
    const std::string failure = describe_current_exception();
    handshake(intent, &failure);
  }
  if (!handshake(intent, nullptr)) return;
  try {
    exchange();
  } catch (...) {
    abort(describe_current_exception());
  }
}

bool Messenger::handshake(const Intent& intent, const std::string* failure) {
  if (is_finalized()) throw SharedError("MPI_Finalize has been called inside a call of a domain");
  if (closed_) throw SharedError("another rank has destroyed its domain");
  const std::uint64_t signature = hash_of(static_cast<int>(intent.call), intent.layout);
  // The lowest rank's failure is told, and one that has a cause before one seen by a destructor.
  const std::uint64_t priority = size_ - rank_ + (intent.call == Call::kLeave ? 0 : size_);
  std::array<std::uint64_t, 6> news = {failure != nullptr ? priority : 0,
                                       failure == nullptr,
                                       intent.call == Call::kLeave,
                                       intent.has_work,
                                       signature,
                                       ~signature};
  MPI_Request request = MPI_REQUEST_NULL;
  flip_signs(news);
  MPI_Iallreduce(MPI_IN_PLACE, news.data(), news.size(), MPI_INT64_T, MPI_MAX, communicator_,
                 &request);
  if (failure != nullptr) wait_or_abort(request, *failure);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  flip_signs(news);
  if (size_ > 1) bytes_received_ += sizeof(news);

  const auto [first_failed, any_well, any_leaving, any_work, highest, not_lowest] = news;
  closed_ = any_leaving != 0;
  if (first_failed != 0) {
    const int culprit = (2 * size_ - static_cast<int>(first_failed)) % size_;
    Bytes text;
    if (rank_ == culprit) {
      const std::span<const std::byte> mine = std::as_bytes(std::span(*failure));
      text.assign(mine.begin(), mine.end());
    }
    broadcast(text, culprit);
    const std::string message(reinterpret_cast<const char*>(text.data()), text.size());
    throw SharedError(any_well != 0 ? from_rank(culprit, message) : message);
  }
  if (highest != ~not_lowest) {
    throw SharedError(closed_ ? "another rank has destroyed its domain"
                              : "the ranks made different calls, or gave different kinds of data");
  }
  return any_work != 0;
}

// The others may be waiting for this rank in one of the host's own MPI calls.
void Messenger::wait_or_abort(MPI_Request& request, const std::string& failure) const {
  const double start = MPI_Wtime();
  while (!is_done(request)) {
    if (MPI_Wtime() - start > patience_seconds_) abort(failure);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void Messenger::abort(const std::string& failure) const {
  std::fprintf(stderr, "talus: %s\n", from_rank(rank_, failure).c_str());
  std::fflush(stderr);
  MPI_Abort(communicator_, EXIT_FAILURE);
  std::abort();
}

void Messenger::reduce(std::span<std::uint64_t> values, MPI_Datatype type, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, operation,
                communicator_);
  if (size_ > 1) bytes_received_ += values.size_bytes();
}

void Messenger::sum(std::span<std::uint64_t> values) { reduce(values, MPI_UINT64_T, MPI_SUM); }

void Messenger::largest(std::span<std::uint64_t> values) {
  flip_signs(values);
  reduce(values, MPI_INT64_T, MPI_MAX);
  flip_signs(values);
}

std::uint64_t Messenger::sum(std::uint64_t value) {
  sum(std::span(&value, 1));
  return value;
}

std::uint64_t Messenger::largest(std::uint64_t value) {
  largest(std::span(&value, 1));
  return value;
}

std::size_t Messenger::receive(const MPI_Status& status, Bytes& bytes) {
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  const std::size_t offset = bytes.size();
  bytes.resize(offset + count);
  MPI_Recv(bytes.data() + offset, count, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, communicator_,
           MPI_STATUS_IGNORE);
  bytes_received_ += count;
  return count;
}

// Up a binomial tree. MPI_Gatherv would have rank 0 hear from every rank, however little they had.
Bytes Messenger::gather(std::span<const std::byte> mine) {
  Bytes joined(mine.begin(), mine.end());
  for (int distance = 1; distance < size_; distance *= 2) {
    if ((rank_ & distance) != 0) {
      // A piece that is short, or empty, is the last.
      for (std::size_t offset = 0; offset <= joined.size(); offset += kPieceBytes) {
        const std::span<const std::byte> piece = piece_at(joined, offset);
        MPI_Send(piece.data(), count_of(piece), MPI_BYTE, rank_ - distance, kGather, communicator_);
      }
      return {};
    }
    for (bool more = rank_ + distance < size_; more;) {
      MPI_Status status;
      MPI_Probe(rank_ + distance, kGather, communicator_, &status);
      more = receive(status, joined) == kPieceBytes;
    }
  }
  return joined;
}

void Messenger::broadcast(Bytes& bytes, int root) {
  std::uint64_t length = bytes.size();
  MPI_Bcast(&length, 1, MPI_UINT64_T, root, communicator_);
  bytes.resize(length);
  for (std::size_t offset = 0; offset < length; offset += kPieceBytes) {
    MPI_Bcast(&bytes[offset], count_of(piece_at(bytes, offset)), MPI_BYTE, root, communicator_);
  }
  if (rank_ != root) bytes_received_ += sizeof(length) + length;
}

// A synchronous send ends only once it is being received. So when every rank's sends have ended,
// which the barrier detects, no message is left on its way.
Messages Messenger::deliver(const Messages& outgoing) {
  const Tag tag = ++deliveries_ % 2 == 0 ? kEvenDelivery : kOddDelivery;
  std::vector<MPI_Request> sends;
  for (const auto& [rank, bytes] : outgoing) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += kPieceBytes) {
      const std::span<const std::byte> piece = piece_at(bytes, offset);
      MPI_Issend(piece.data(), count_of(piece), MPI_BYTE, rank, tag, communicator_,
                 &sends.emplace_back());
    }
  }
  Messages incoming;
  const auto listen_until_done = [&](MPI_Request& request) {
    while (!is_done(request)) {
      int arrived = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, tag, communicator_, &arrived, &status);
      if (arrived != 0) receive(status, incoming[status.MPI_SOURCE]);
    }
  };
  for (MPI_Request& send : sends) listen_until_done(send);
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(communicator_, &barrier);
  listen_until_done(barrier);
  return incoming;
}

}  // namespace talus::internal
