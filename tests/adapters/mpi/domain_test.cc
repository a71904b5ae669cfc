#include "talus/adapters/mpi/domain.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <thread>

#include <gmock/gmock.h>
#include <sched.h>

#include "talus/core/error.h"
#include "talus/io/voxel/edits.h"
#include "talus/tests/adapters/mpi/mpirun.h"
#include "talus/tests/support/random.h"

// Every test here runs on an MPI that takes unsigned numbers for signed in `MPI_MAX`, as
// MPICH 4.0.2 does. The standard lets a program replace any of its functions.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names.
int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm communicator) {
  if (operation == MPI_MAX && type == MPI_UINT64_T) type = MPI_INT64_T;
  return PMPI_Allreduce(from, to, count, type, operation, communicator);
}

namespace talus::test {
namespace {

using mpi::Domain;
using testing::HasSubstr;
using testing::StrEq;
using testing::ThrowsMessage;

/// A host's own bodies, whose other columns follow from their ids.
struct Herd {
  VoxelBodies bodies{0, Sphere{1}};
  std::vector<std::uint64_t> ids;
  std::vector<std::array<std::uint8_t, 3>> colours;

  static std::array<std::uint8_t, 3> colour_of(std::uint64_t id) {
    return {static_cast<std::uint8_t>(id), static_cast<std::uint8_t>(id >> 8), 7};
  }

  void add(std::uint64_t id, double x, double z) {
    ids.push_back(id);
    colours.push_back(colour_of(id));
    bodies.position.push_back({x, static_cast<double>(id), z});
    bodies.velocity.push_back({1, 2, static_cast<float>(id)});
    bodies.flags.push_back(MoveFlags::kWall);
    bodies.ground_material.push_back(id % 200);
  }

  void migrate(Domain& domain) {
    domain.migrate(bodies.position.x, bodies.position.z, {bodies, ids, colours});
  }

  /// Each of the `count` bodies is on the rank that owns its place, once and whole.
  void expect_settled(Domain& domain, std::size_t count) const {
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const Point at = bodies.position[i];
      wrong += domain.owner(at.x, at.z) != domain.rank() || at.y != ids[i] ||
               bodies.velocity.z[i] != ids[i] || colours[i] != colour_of(ids[i]) ||
               bodies.ground_material[i] != ids[i] % 200;
    }
    EXPECT_EQ(wrong, 0);
    std::vector<std::uint64_t> all = domain.share(ids);
    std::ranges::sort(all);
    std::vector<std::uint64_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_TRUE(all == expected);
  }
};

/// A share of bodies strewn over a square.
Herd strew(const Domain& domain, std::size_t count) {
  Random random(domain.rank());
  Herd herd;
  for (std::size_t id = domain.rank(); id < count; id += domain.size()) {
    herd.add(id, random.real(-100, 100), random.real(-100, 100));
  }
  return herd;
}

TEST(Migration, CarriesEveryColumnToTheOwnerAndSharesOutEvenly) {
  on_ranks(5, [] {
    Domain domain(MPI_COMM_WORLD);
    Herd herd = strew(domain, 5000);
    Random random(9);
    for (int round = 0; round < 20; ++round) {
      herd.migrate(domain);
      herd.expect_settled(domain, 5000);
      EXPECT_LE(herd.ids.size(), round == 0 ? 1000 : 1050);
      for (double& x : herd.bodies.position.x) x += random.real(-9, 12);
      for (double& z : herd.bodies.position.z) z += random.real(-9, 9);
    }
  });
}

TEST(Migration, SendsNoBodyThatIsAtHome) {
  on_ranks(3, [] {
    Domain domain(MPI_COMM_WORLD);
    Herd herd = strew(domain, 30000);
    herd.migrate(domain);
    const mpi::DomainStats before = domain.stats();
    EXPECT_NEAR(before.bodies_sent, 6667, 300);
    herd.migrate(domain);
    EXPECT_EQ(domain.stats().bodies_sent, before.bodies_sent);
    EXPECT_EQ(domain.stats().rebalances, 1);
    EXPECT_LT(domain.stats().bytes_received - before.bytes_received, 100);
  });
}

TEST(Migration, RebalancesWhenTheCrowdBunchesUp) {
  on_ranks(4, [] {
    for (const double imbalance : {1.05, std::numeric_limits<double>::infinity()}) {
      Domain domain(MPI_COMM_WORLD, {.imbalance = imbalance});
      Herd herd = strew(domain, 4000);
      herd.migrate(domain);
      for (double& x : herd.bodies.position.x) x = 90 + x * 1e-6;
      for (double& z : herd.bodies.position.z) z = -90 + z * 1e-6;
      herd.migrate(domain);
      herd.expect_settled(domain, 4000);
      const bool fixed = std::isinf(imbalance);
      EXPECT_EQ(domain.stats().rebalances, fixed ? 1 : 2);
      EXPECT_EQ(std::ranges::max(domain.share(std::array{herd.ids.size()})), fixed ? 4000 : 1000);
    }
  });
}

// Enough that the cuts are placed from a sample, and that bodies go in rounds and pieces.
TEST(Migration, SpreadsALargeGridThatStartsOnOneRank) {
  on_ranks(3, [] {
    Domain domain(MPI_COMM_WORLD);
    Herd herd;
    for (int id = 0; id < 600 * 1000 && domain.rank() == 1; ++id) {
      herd.add(id, id % 12 * 1000, id / 12 % 600);
    }
    herd.migrate(domain);
    herd.expect_settled(domain, 600'000);
    EXPECT_NEAR(herd.ids.size(), 200'000, 8000);
  });
}

TEST(Migration, SwapsManyBodiesBothWaysAtOnce) {
  on_ranks(2, [] {
    Domain domain(MPI_COMM_WORLD);
    Herd herd = strew(domain, 400'000);
    herd.migrate(domain);
    EXPECT_GT(domain.stats().bodies_sent, 65'536);
    herd.expect_settled(domain, 400'000);
  });
}

TEST(Migration, CopesWithNoBodiesFewBodiesAndBodiesInOnePlace) {
  on_ranks(4, [] {
    Domain domain(MPI_COMM_WORLD);
    for (const std::size_t count : {0, 1, 3, 4, 0}) {
      Herd herd = strew(domain, count);
      herd.migrate(domain);
      herd.expect_settled(domain, count);
      EXPECT_LE(herd.ids.size(), 1);
    }
    Herd heap;
    for (int i = 0; i < 25; ++i) heap.add(domain.rank() * 25 + i, i % 2 == 0 ? 0.0 : -0.0, 5);
    heap.migrate(domain);
    heap.expect_settled(domain, 100);
    const std::uint64_t rebalances = domain.stats().rebalances;
    heap.migrate(domain);
    EXPECT_EQ(domain.stats().rebalances, rebalances);
  });
}

TEST(Migration, LeavesABodyWithNoFinitePlaceWhereItIs) {
  on_ranks(2, [] {
    Domain domain(MPI_COMM_WORLD);
    const auto mine = static_cast<float>(domain.rank());
    std::vector<float> x = {NAN, INFINITY, 3e38F - 3e38F * mine - 3e38F * mine};
    std::vector<float> y = {mine, mine, mine};
    domain.migrate(x, y, {x, y});
    EXPECT_THAT(y, testing::ElementsAre(mine, mine, 1 - mine));
  });
}

TEST(Edits, ReachEveryRankInOneOrder) {
  on_ranks(5, [] {
    Domain domain(MPI_COMM_WORLD);
    const auto edit = [](int number) -> VoxelEdit {
      if (number % 2 == 0) return PointEdit{{number, 0, 0}, 1};
      return SphereEdit{{0.1, 0.2, 0.3}, number / 3.0, 2};
    };
    // Rank r has r edits, and the keys turn the list around.
    std::vector<VoxelEdit> all;
    std::vector<VoxelEdit> mine;
    std::vector<std::uint64_t> keys;
    for (int rank = 0; rank < 5; ++rank) {
      for (int i = 0; i < rank; ++i) {
        all.push_back(edit(static_cast<int>(all.size())));
        if (rank != domain.rank()) continue;
        mine.push_back(all.back());
        keys.push_back(100 - all.size());
      }
    }
    EXPECT_EQ(serialize_edits(domain.share_edits(mine)), serialize_edits(all));
    std::ranges::reverse(all);
    EXPECT_EQ(serialize_edits(domain.share_edits(mine, keys)), serialize_edits(all));
    EXPECT_TRUE(domain.share_edits({}).empty());
  });
}

TEST(Domain, JoinsAndSumsValuesOverPartOfAJob) {
  on_ranks(4, [] {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    Domain domain(half);
    MPI_Comm_free(&half);

    const std::vector<int> both = {rank % 2, rank % 2 + 2};
    EXPECT_EQ(domain.share(std::array{rank}), both);
    EXPECT_EQ(domain.gather(std::array{rank}), rank < 2 ? both : std::vector<int>());
    EXPECT_EQ(domain.sum(rank), both[0] + both[1]);
    // A whole number of pieces each.
    const std::vector<int> many = domain.share(std::vector<int>(1 << 20, rank));
    EXPECT_EQ(std::ranges::count(many, both[1]), 1 << 20);
    EXPECT_EQ(many.size(), 2 << 20);
  });
}

TEST(Domain, GivesEachRankItsShareOfTheProcessors) {
  on_ranks(2, [] {
    cpu_set_t allowed = {};
    sched_getaffinity(0, sizeof(allowed), &allowed);
    EXPECT_EQ(mpi::threads_per_rank(MPI_COMM_SELF), CPU_COUNT(&allowed));
    EXPECT_EQ(mpi::threads_per_rank(MPI_COMM_WORLD), std::max(CPU_COUNT(&allowed) / 2, 1));
  });
}

TEST(Domain, NeedsMpiToBeRunning) {
  EXPECT_THAT([] { Domain domain(MPI_COMM_WORLD); }, ThrowsMessage<Error>(HasSubstr("MPI_Init")));
}

TEST(Failure, OnOneRankIsThrownOnAllAndLeavesTheDomainUsable) {
  on_ranks(3, [] {
    Domain domain(MPI_COMM_WORLD, {.patience_seconds = 100});
    Herd herd = strew(domain, 300);
    const auto fail_on_rank_two = [&] {
      for (int step = 0; step < 9; ++step) {
        if (step == 4 && domain.rank() == 2) throw std::logic_error("the disk is on fire");
        herd.migrate(domain);
      }
    };
    EXPECT_THAT([&] { domain.run(fail_on_rank_two); },
                ThrowsMessage<Error>(StrEq("rank 2: the disk is on fire")));
    EXPECT_THAT([&] { domain.run([] { throw std::bad_alloc(); }); },
                ThrowsMessage<Error>(StrEq("out of memory")));
    herd.expect_settled(domain, 300);
  });
}

TEST(Failure, InOneRanksArgumentsIsThrownOnAllAndLosesNothing) {
  on_ranks(3, [] {
    EXPECT_THROW(Domain(MPI_COMM_NULL), Error);
    EXPECT_THROW(Domain(MPI_COMM_WORLD, {.imbalance = 0.9}), Error);
    Domain domain(MPI_COMM_WORLD, {.patience_seconds = 100});
    Herd herd = strew(domain, 300);
    const bool odd_one = domain.rank() == 1;
    std::vector<double>& x = herd.bodies.position.x;
    std::vector<int> extra(odd_one ? 99 : 100);
    EXPECT_THAT([&] { domain.migrate(x, x, {x, extra}); },
                ThrowsMessage<Error>(StrEq("rank 1: a column has 99 values for 100 bodies")));
    EXPECT_THAT([&] { domain.migrate(x, x, {herd.bodies, x}); },
                ThrowsMessage<Error>(HasSubstr("listed twice")));
    EXPECT_THAT([&] { domain.migrate(x, x, odd_one ? mpi::BodyColumns(x) : herd.bodies); },
                ThrowsMessage<Error>(HasSubstr("different kinds of data")));
    EXPECT_THAT([&] { odd_one ? herd.migrate(domain) : static_cast<void>(domain.sum(1)); },
                ThrowsMessage<Error>(HasSubstr("different calls")));
    herd.migrate(domain);
    herd.expect_settled(domain, 300);
  });
}

TEST(Failure, ThatDestroysADomainReachesTheOthers) {
  on_ranks(3, [] {
    for (const bool by_exception : {true, false}) {
      std::string message;
      try {
        Domain domain(MPI_COMM_WORLD, {.patience_seconds = 100});
        if (domain.rank() == 1 && !by_exception) continue;
        if (domain.rank() == 1) throw Error("rank 1: an exception");
        domain.sum(1);
      } catch (const Error& error) {
        message = error.what();
      }
      EXPECT_THAT(message,
                  HasSubstr(by_exception ? "rank 1: an exception" : "destroyed its domain"));
    }
  });
}

TEST(Failure, WhileTheOthersWaitElsewhereAbortsTheJobWithItsMessage) {
  const JobOutcome outcome = run_job(3, [] {
    Domain domain(MPI_COMM_WORLD, {.patience_seconds = 1});
    domain.run([&] {
      if (domain.rank() == 1) throw Error("the disk is on fire");
      MPI_Barrier(MPI_COMM_WORLD);
    });
  });
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("talus: rank 1: the disk is on fire"));
}

TEST(Domain, MayOutliveMpiAndThenRefusesItsCalls) {
  on_ranks(2, [] {
    Domain domain(MPI_COMM_WORLD);
    MPI_Finalize();
    EXPECT_THAT([&] { domain.sum(1); }, ThrowsMessage<Error>(HasSubstr("MPI_Finalize")));
  });
}

TEST(Domain, RefusesAThreadThatMayNotCallMpi) {
  on_ranks(2, [] {
    Domain domain(MPI_COMM_WORLD);
    std::thread([&] {
      EXPECT_THAT([&] { domain.sum(1); }, ThrowsMessage<Error>(HasSubstr("MPI_THREAD_SERIALIZED")));
    }).join();
    EXPECT_EQ(domain.sum(1), 2);
  });
}

}  // namespace
}  // namespace talus::test
