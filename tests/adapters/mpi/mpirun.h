// Starts MPI jobs, on this machine alone.
#pragma once

#include <functional>
#include <string>

namespace talus::test {

/// The start of a shell command that runs a program on some ranks, and is killed if it hangs.
std::string mpirun(int ranks);

struct JobOutcome {
  int status = 0;
  /// Standard output and error, of all the ranks.
  std::string output;
};

/// Runs the current test again under mpirun, where `is_rank` is true.
JobOutcome run_this_test(int ranks);
bool is_rank();

/// The same. On each rank, it calls `work` between `MPI_Init` and `MPI_Finalize`, and ends the
/// process, with a failure if an expectation was not met.
JobOutcome run_job(int ranks, const std::function<void()>& work);

/// The same, for a job that must succeed.
void on_ranks(int ranks, const std::function<void()>& work);

}  // namespace talus::test
