#include "talus/tests/docs/manual.h"

#include <cstdlib>
#include <filesystem>

#include "talus/io/image.h"
#include "talus/tests/adapters/mpi/mpirun.h"
#include "talus/tests/io/voxel/vox_bytes.h"
#include "talus/tests/support/files.h"

namespace talus::test {

Manual::Manual() {
  std::filesystem::current_path(temporary_path(""));
  make_file("castle.vox", vox::file(vox::model({2, 2, 2}, {{0, 0, 0, 1}, {1, 1, 1, 2}})));
  make_file("level.tmx", R"(
    <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
      <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1"/>
      <layer name="Ground" width="2" height="1"><data encoding="csv">1,0</data></layer>
      <layer name="Platforms" width="2" height="1"><data encoding="csv">0,1</data></layer>
    </map>)");
  write_png("sketch.png", Image(32, 32));
}

void Manual::run(int (*program)()) { EXPECT_EQ(program(), 0); }

void Manual::run_on_two_ranks(int (*program)()) {
  if (is_rank()) std::exit(program());
  const JobOutcome outcome = run_this_test(2);
  EXPECT_EQ(outcome.status, 0) << outcome.output;
}

}  // namespace talus::test
