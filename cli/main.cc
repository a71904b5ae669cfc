// The `talus` command: a job of one process.

#include "talus/cli/command_line.h"

int main(int argc, char** argv) {
  talus::internal::Job job;
  return talus::cli::run_command_line(argc, argv, job);
}
