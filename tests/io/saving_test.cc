// How a save replaces a file, and what a failed one leaves.
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "talus/talus.h"
#include "talus/tests/support/errors.h"
#include "talus/tests/support/files.h"
#include "talus/tests/support/random.h"

namespace talus::test {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Saving : public ::testing::Test {
 protected:
  Saving() {
    fs::remove_all(folder);
    fs::create_directory(folder);
    write_talus(path, TileMap());
    old_bytes = contents_of(path);
    Random random(1);
    for (float& x : bodies.position.x) x = static_cast<float>(random.real(0, 1000));
  }

  /// Saves about 300 kB, in files of at most `limit` bytes.
  void save(const fs::path& to, rlim_t limit = RLIM_INFINITY) const {
    struct Restore {
      rlimit before;
      ~Restore() { setrlimit(RLIMIT_FSIZE, &before); }
    } restore = {};
    getrlimit(RLIMIT_FSIZE, &restore.before);
    const rlimit tight = {std::min(limit, restore.before.rlim_cur), restore.before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &tight);
    write_talus(to, TileMap(), {.bodies = &bodies});
  }

  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

  const fs::path folder = temporary_path("saves");
  const fs::path path = folder / "world.talus";
  std::string old_bytes;
  TileBodies bodies{100'000};
};

TEST_F(Saving, AFullDiskLeavesTheOldFileWholeAndNothingElse) {
  std::signal(SIGXFSZ, SIG_IGN);
  for (const rlim_t room : {0, 100, 200'000}) {
    EXPECT_EQ(error_of([&] { save(path, room); }), path.string() + ": File too large");
    EXPECT_EQ(contents_of(path), old_bytes);
    EXPECT_EQ(file_count(), 1);
  }
}

TEST_F(Saving, AKilledSaveLeavesTheOldFileWholeAndTheNextOneWorks) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto die_half_way = [&] {
    std::signal(SIGXFSZ, [](int) { std::raise(SIGKILL); });
    save(path, 200'000);
  };
  EXPECT_EXIT(die_half_way(), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(contents_of(path), old_bytes);
  save(path);
  EXPECT_EQ(read_talus_tiles(path).bodies->position.x, bodies.position.x);
}

TEST_F(Saving, UnevenBodiesAreRefusedAndLeaveTheOldFile) {
  bodies.angle.pop_back();
  EXPECT_THAT(error_of([&] { save(path); }), HasSubstr("column 'angle'"));
  EXPECT_EQ(contents_of(path), old_bytes);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Saving, FollowsLinksAndKeepsPermissions) {
  fs::permissions(path, fs::perms{0640});
  fs::create_directory(folder / "links");
  fs::create_symlink("../world.talus", folder / "links/first");
  fs::create_symlink("links/first", folder / "second");
  save(folder / "second");
  EXPECT_TRUE(fs::is_symlink(folder / "second") && fs::is_symlink(folder / "links/first"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
  EXPECT_TRUE(read_talus_tiles(path).bodies);

  const mode_t mask = umask(027);
  const std::string longest_name(255, 'n');
  fs::create_symlink(longest_name, folder / "dangling");
  save(folder / "dangling");
  umask(mask);
  EXPECT_EQ(fs::status(folder / longest_name).permissions(), fs::perms{0640});
}

TEST_F(Saving, ReplacesNothingButARegularFile) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(error_of([&] { save(folder / "pipe"); }), HasSubstr("not a regular file"));
  EXPECT_THAT(error_of([&] { read_talus_kind(folder / "pipe"); }), HasSubstr("not a regular"));
  EXPECT_THAT(error_of([&] { save(folder); }), HasSubstr("not a regular file"));
  EXPECT_THAT(error_of([&] { save(folder / "loop"); }), HasSubstr("symbolic links"));
  EXPECT_THAT(error_of([&] { save(folder / "absent/a.talus"); }), HasSubstr("No such file"));
  EXPECT_EQ(file_count(), 3);
}

}  // namespace
}  // namespace talus::test
