#include <sched.h>

#include "talus/tests/adapters/mpi/mpirun.h"
#include "talus/tests/cli/run_talus.h"

namespace talus::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// No ranks means `talus` itself.
Outcome run_on(int ranks, const std::string& arguments) {
  return ranks == 0 ? run_talus(arguments)
                    : run_shell(mpirun(ranks) + "cli/talus-mpi " + arguments);
}

Json simulate(int ranks, const std::string& flags) {
  const Outcome outcome = run_on(ranks, "simulate --json " + flags);
  EXPECT_EQ(outcome.status, 0) << flags << "\n" << outcome.errors;
  EXPECT_EQ(outcome.answers().size(), 1);
  return outcome.answers().at(0);
}

std::size_t count_of(const std::string& part, const std::string& text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

TEST(TalusMpi, BodiesKeepApartAndArriveAlikeAcrossBorders) {
  const std::string flags =
      "building --separate --goal -28,2,28 --craters 1 --bodies 3000 --steps 70 --trajectory t.csv";
  const Json alone = simulate(0, flags);
  const std::string trajectory = contents_of(temporary_path("t.csv"));
  for (const int ranks : {3, 4}) {
    const Json report = simulate(ranks, flags + " --save shared.talus");
    for (const char* key : {"checksum", "arrived", "no_route"}) EXPECT_EQ(report[key], alone[key]);
    EXPECT_TRUE(contents_of(temporary_path("t.csv")) == trajectory);
  }
  EXPECT_EQ(simulate(2, "--resume shared.talus --steps 9")["checksum"],
            simulate(0, "--resume shared.talus --steps 9")["checksum"]);
}

TEST(TalusMpi, PrintsTheChecksumOfOneProcessFromOneThreeAndFourRanks) {
  const std::string flags = "hills --craters 2 --bodies 5000 --steps 70";
  const Json alone = simulate(0, flags);
  EXPECT_FALSE(alone.contains("ranks"));
  cpu_set_t processors = {};
  sched_getaffinity(0, sizeof(processors), &processors);
  for (const int ranks : {1, 3, 4}) {
    const Json report = simulate(ranks, flags);
    EXPECT_EQ(report["checksum"], alone["checksum"]);
    EXPECT_EQ(report["ranks"], ranks);
    EXPECT_EQ(report["bodies"], 5000);
    EXPECT_EQ(report["bytes_exchanged_per_step"] > 0, ranks > 1);
    EXPECT_LE(report["threads"], std::max(CPU_COUNT(&processors) / ranks, 1));
  }
}

TEST(TalusMpi, WritesTheFilesOfOneProcess) {
  for (const std::string flags :
       {"building --shape capsule --bodies 700 --craters 1 --steps 40 --samples 1",
        "loops --bodies 70000 --craters 1 --steps 40", "loops --bodies 2 --steps 40",
        "endless --bodies 30 --craters 2 --steps 10 --samples 1",
        "endless --voxel-size 0.1 --bodies 30 --craters 2 --steps 70 --samples 1",
        "building --bodies 0 --craters 1 --steps 3 --samples 1"}) {
    SCOPED_TRACE(flags);
    const std::string size = " --width 200 --height 100";
    simulate(0, flags + size + " --out a.csv --png a.png --save a.talus");
    simulate(3, flags + size + " --out b.csv --png b.png --save b.talus");
    for (const std::string kind : {".csv", ".png", ".talus"}) {
      const std::string expected = contents_of(temporary_path("a" + kind));
      EXPECT_FALSE(expected.empty()) << kind;
      EXPECT_TRUE(contents_of(temporary_path("b" + kind)) == expected) << kind;
    }
  }
}

TEST(TalusMpi, ResumesOnAnyNumberOfRanks) {
  for (const std::string world : {"endless", "loops"}) {
    const std::string flags = world + " --bodies 101 --craters 2";
    simulate(0, flags + " --steps 20 --save run.talus");
    simulate(3, "--resume run.talus --steps 20 --save run.talus");
    const Json resumed = simulate(2, "--resume run.talus --steps 20");
    EXPECT_EQ(resumed["checksum"], simulate(0, flags + " --steps 60")["checksum"]) << world;
    EXPECT_EQ(resumed["bodies"], 101);
  }
}

TEST(TalusMpi, EndsEveryRankWithOneMessage) {
  const auto expect_failure = [](const std::string& arguments, int status,
                                 const std::string& cause) {
    const Outcome outcome = run_on(3, arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_EQ(outcome.output, "");
    EXPECT_EQ(count_of("talus: ", outcome.errors), 1) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  };
  expect_failure("simulate missing.vox", 1, "talus: missing.vox: No such file");
  expect_failure("simulate --bodies many", 2, "'many' is not a whole number");
  // Only rank 0 meets this, once the steps are over.
  expect_failure("simulate loops --bodies 9 --steps 1 --out /dev/full", 1,
                 "talus: rank 0: /dev/full: No space");
  // Only the last rank meets this.
  expect_failure("simulate loops : -n 1 cli/talus-mpi simulate missing.tmx", 1,
                 "talus: rank 3: missing.tmx");
}

TEST(Talus, DoesNotLinkMpi) {
  EXPECT_THAT(run_shell("ldd cli/talus-mpi").output, HasSubstr("libmpi"));
  EXPECT_THAT(run_shell("ldd cli/talus").output, Not(HasSubstr("libmpi")));
}

}  // namespace
}  // namespace talus::test
