#include "talus/tests/adapters/mpi/mpirun.h"

#include <cstdlib>
#include <filesystem>

#include <dlfcn.h>
#include <mpi.h>
#include <sys/wait.h>
#include <unistd.h>

#include "talus/tests/support/files.h"

namespace talus::test {
namespace {

/// Where the Open MPI that this program has loaded keeps its commands.
std::string commands_folder() {
  Dl_info library = {};
  dladdr(reinterpret_cast<void*>(&MPI_Init), &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path() / "bin";
}

}  // namespace

std::string mpirun(int ranks) {
  const std::string folder = "'" + temporary_path("") + "'";
  // With an empty environment, no batch system can lend the job other machines. The ranks are not
  // bound, and yield while they wait, because there may be more of them than processors. Open MPI
  // leaks, and its patcher would overwrite the address sanitizer's own hooks.
  return "timeout --kill-after=5 120 env -i HOME=" + folder + " TMPDIR=" + folder +
         " BUILD_WORKING_DIRECTORY=" + folder + " PATH='" + commands_folder() +
         "' ASAN_OPTIONS=detect_leaks=0 mpirun --mca patcher ^overwrite" +
         (geteuid() == 0 ? " --allow-run-as-root" : "") +
         " --oversubscribe --bind-to none --mca mpi_yield_when_idle 1" +
         " --mca pml ob1 --mca btl self,sm --mca btl_sm_backing_directory " + folder + " -n " +
         std::to_string(ranks) + " ";
}

bool is_rank() { return std::getenv("OMPI_COMM_WORLD_RANK") != nullptr; }

JobOutcome run_this_test(int ranks) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string log = temporary_path("job.log");
  const std::string command = mpirun(ranks) + "'" +
                              std::filesystem::canonical("/proc/self/exe").string() +
                              "' --gtest_filter=" + test.test_suite_name() + "." + test.name() +
                              " </dev/null >'" + log + "' 2>&1";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contents_of(log)};
}

JobOutcome run_job(int ranks, const std::function<void()>& work) {
  if (is_rank()) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    work();
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0) MPI_Finalize();
    std::fflush(nullptr);
    std::_Exit(testing::Test::HasFailure() ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  return run_this_test(ranks);
}

void on_ranks(int ranks, const std::function<void()>& work) {
  const JobOutcome outcome = run_job(ranks, [&] {
    work();
    std::puts("the work is done");
  });
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_NE(outcome.output.find("the work is done"), std::string::npos) << outcome.output;
}

}  // namespace talus::test
