// The harness of //bench:compare. docs/performance.md gives the method.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "talus/simd/isa.h"

namespace talus::bench {

/// One way to do a round of a workload.
struct Contender {
  std::function<void()> run;
  /// Tells a peer's set-ups apart.
  std::string setup;
  /// Runs before each round, untimed. May be empty.
  std::function<void()> prepare;
};

struct Row {
  std::string workload;
  std::string scene;
  std::string peer;
  /// The queries, body steps or edits in one round.
  std::size_t items = 1;
  /// The set-up in which the peer was fastest.
  std::string setup;
  /// For one round; or bytes, in the `memory` row.
  double talus_seconds = 0;
  double peer_seconds = 0;

  /// Above 1 where Talus is ahead.
  double ratio() const { return peer_seconds / talus_seconds; }
};

struct ComparisonOptions {
  /// Shell patterns for the workloads to run.
  std::vector<std::string> workloads = {"*"};
  BatchOptions batch;
  /// Timed rounds, after one to warm up.
  int rounds = 7;
  /// What the `threads_*` rows set against one.
  int threads = 2;
};

class Comparison {
 public:
  /// `on_row` sees each row as it is finished.
  Comparison(ComparisonOptions options, std::function<void(const Row&)> on_row)
      : options_(std::move(options)), on_row_(std::move(on_row)) {}

  /// Ask before setting a workload up.
  bool wants(const std::string& workload) const;
  const BatchOptions& batch() const { return options_.batch; }

  /// Runs the contenders in turn on one thread, round after round. Completes `row` with the median
  /// CPU time of Talus and of the peer's fastest set-up, and records it.
  void race(Row row, const Contender& talus, const std::vector<Contender>& peer);

  /// The same by the wall clock, for `many` in a oneTBB arena of `threads` against `one` in an
  /// arena of one. No Embree scene may be alive, as it holds the whole process to one thread.
  void race_threads(Row row, const Contender& many, const Contender& one);

  void record(const Row& row);

  /// Fails the comparison, at its end, unless `difference` is at most `tolerance`. `what` says
  /// what was measured in the latest row, such as "the share of answers that differ".
  void require_at_most(const std::string& what, double difference, double tolerance);

  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<std::string>& disagreements() const { return disagreements_; }

 private:
  ComparisonOptions options_;
  std::function<void(const Row&)> on_row_;
  std::vector<Row> rows_;
  std::vector<std::string> disagreements_;
};

}  // namespace talus::bench
