// The adapter for MPI, as release 0.1 declared it.

#include "talus/adapters/mpi/columns.h"
#include "talus/adapters/mpi/domain.h"
#include "talus/tests/adapters/mpi/mpirun.h"
#include "talus/tests/release/pin.h"

namespace talus::test {
namespace {

using std::uint64_t;
using std::vector;

static_assert(MoveWithoutThrowing<mpi::Domain> && Copyable<mpi::BodyColumns>);

void migrate_bodies(mpi::Domain& domain) {
  VoxelBodies walkers(4, Sphere{1});
  TileBodies runners(4);
  Array3<float> wishes(4);
  Array2<int> goals(4);
  vector<int> ids(4);
  walkers.position.x = {0, 10, 20, 30};
  domain.migrate(walkers.position.x, walkers.position.z, {walkers, runners, wishes, goals, ids});
  PIN(ids.size() == walkers.size() && as<uint64_t>(domain.sum(ids.size())) == 8);
  PIN(as<int>(domain.owner(walkers.position.x.at(0), 0.0)) == domain.rank());

  mpi::BodyColumns columns;
  columns.add(walkers);
  columns.add(runners);
  columns.add(wishes);
  columns.add(goals);
  columns.add(ids);
  domain.migrate(runners.position.x, runners.position.y, columns);
  PIN(ids.size() == runners.size() && domain.sum(goals.size()) == 8);
}

void share_values(mpi::Domain& domain) {
  const int rank = domain.rank();
  const vector<VoxelEdit> mine = {PointEdit{{rank, 0, 0}, 1}};
  const vector<uint64_t> keys = {rank == 0 ? 9U : 8U};
  PIN(std::get<PointEdit>(as<vector<VoxelEdit>>(domain.share_edits(mine)).at(0)).cell.x == 0);
  PIN(std::get<PointEdit>(domain.share_edits(mine, keys).at(0)).cell.x == 1);
  PIN(as<vector<int>>(domain.share(vector{rank})) == vector{0, 1});
  PIN(as<vector<int>>(domain.gather(vector{rank})).empty() == (rank != 0));
}

TEST(Mpi, Options) {
  PIN_STRUCT(mpi::DomainOptions, (imbalance, double, 1.05), (patience_seconds, double, 10));
  PIN_STRUCT(mpi::DomainStats, (bytes_received, uint64_t), (bodies_sent, uint64_t),
             (rebalances, uint64_t));
}

TEST(Mpi, Domain) {
  on_ranks(2, [] {
    PIN(as<int>(mpi::threads_per_rank(MPI_COMM_WORLD)) >= 1);
    const mpi::Domain alone(MPI_COMM_SELF, {.imbalance = 2});
    PIN(as<int>(alone.rank()) == 0 && as<int>(alone.size()) == 1 && alone.owner(1, 2) == 0);
    PIN(as<mpi::DomainStats>(alone.stats()).rebalances == 0);
    mpi::Domain domain(MPI_COMM_WORLD);
    domain.run([&] { migrate_bodies(domain); });
    share_values(domain);
    PIN(domain.stats().rebalances > 0);
  });
}

}  // namespace
}  // namespace talus::test
