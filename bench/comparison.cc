#include "talus/bench/comparison.h"

#include <algorithm>
#include <ctime>

#include <fnmatch.h>
#include <oneapi/tbb/task_arena.h>

namespace talus::bench {
namespace {

double now(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Entrant {
  const Contender* contender;
  tbb::task_arena* arena;
  std::vector<double> seconds;

  double median() const { return seconds[seconds.size() / 2]; }
};

/// The first entrant is Talus.
void time_rounds(std::vector<Entrant> entrants, clockid_t clock, int rounds, Row& row) {
  for (int round = 0; round <= rounds; ++round) {
    for (Entrant& entrant : entrants) {
      entrant.arena->execute([&] {
        if (entrant.contender->prepare) entrant.contender->prepare();
        const double start = now(clock);
        entrant.contender->run();
        const double seconds = now(clock) - start;
        if (round > 0) entrant.seconds.push_back(seconds);
      });
    }
  }
  for (Entrant& entrant : entrants) std::ranges::sort(entrant.seconds);
  const Entrant& fastest =
      *std::ranges::min_element(entrants.begin() + 1, entrants.end(), {}, &Entrant::median);
  row.talus_seconds = entrants.front().median();
  row.peer_seconds = fastest.median();
  row.setup = fastest.contender->setup;
}

}  // namespace

bool Comparison::wants(const std::string& workload) const {
  return std::ranges::any_of(options_.workloads, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), workload.c_str(), 0) == 0;
  });
}

void Comparison::race(Row row, const Contender& talus, const std::vector<Contender>& peer) {
  tbb::task_arena arena(1);
  std::vector<Entrant> entrants = {{&talus, &arena}};
  for (const Contender& setup : peer) entrants.push_back({&setup, &arena});
  time_rounds(std::move(entrants), CLOCK_PROCESS_CPUTIME_ID, options_.rounds, row);
  record(row);
}

void Comparison::race_threads(Row row, const Contender& many, const Contender& one) {
  tbb::task_arena shared(options_.threads);
  tbb::task_arena single(1);
  time_rounds({{&many, &shared}, {&one, &single}}, CLOCK_MONOTONIC, options_.rounds, row);
  record(row);
}

void Comparison::record(const Row& row) {
  rows_.push_back(row);
  on_row_(row);
}

void Comparison::require_at_most(const std::string& what, double difference, double tolerance) {
  if (difference <= tolerance) return;
  disagreements_.push_back(rows_.back().workload + " on " + rows_.back().scene + ": " + what +
                           " is " + std::to_string(difference) + ", above " +
                           std::to_string(tolerance));
}

}  // namespace talus::bench
