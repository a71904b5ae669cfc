// The `talus-mpi` command: `simulate`, with the crowd spread over the ranks of an MPI job.

#include "talus/cli/command_line.h"
#include "talus/simulation/mpi/job.h"

int main(int argc, char** argv) {
  // oneTBB's threads never call MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int status = 0;
  {
    talus::internal::MpiJob job;
    status = talus::cli::run_command_line(argc, argv, job);
  }
  MPI_Finalize();
  return status;
}
