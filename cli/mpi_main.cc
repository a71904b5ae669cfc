// The `talus-mpi` command: `simulate`, with the crowd spread over the ranks of an MPI job.

#include <algorithm>
#include <utility>

#include "talus/adapters/mpi/internal/crowd.h"
#include "talus/cli/command_line.h"

namespace talus::cli {
namespace {

/// A picture needs its bodies on one rank, which cannot hold a crowd of any size.
constexpr std::size_t kMostDrawnBodies = std::size_t{1} << 20;

template <class Base>
class SpreadCrowd : public Base {
 public:
  using Spread = internal::MpiCrowd<typename Base::Local>;
  using State = typename Base::State;

  SpreadCrowd(mpi::Domain& domain, typename Base::Start start)
      : crowd_(start.resumed
                   ? Spread::resume(domain, start.terrain, *std::move(start.resumed), start.batch)
                   : Spread(domain, start.terrain, start.options, start.batch)) {}

  const State& state() const override { return crowd_.local().state(); }
  void step() override { crowd_.step(); }
  std::uint64_t checksum() const override { return crowd_.checksum(); }
  std::size_t count_inside_solid() const override { return crowd_.count_inside_solid(); }

  void save(const std::string& file, const typename Base::SaveOptions& options) override {
    crowd_.save(file, options);
  }

  void visit_all(FunctionRef<void(const State&)> visit) override { crowd_.collect(visit); }

  void visit_drawn(FunctionRef<void(const State&)> visit) override {
    crowd_.collect(visit, kMostDrawnBodies);
  }

 private:
  Spread crowd_;
};

class MpiJob : public Job {
 public:
  bool is_mpi() const override { return true; }

  internal::CrowdShare share() const override {
    return {static_cast<std::size_t>(domain_.rank()), static_cast<std::size_t>(domain_.size())};
  }

  Traffic traffic() const override {
    return {domain_.stats().bytes_received, domain_.stats().rebalances};
  }

  int default_threads(int available) const override { return std::min(available, threads_); }
  void run(FunctionRef<void()> work) override { domain_.run(work); }
  std::uint64_t sum(std::uint64_t mine) override { return domain_.sum(mine); }

  std::unique_ptr<VoxelJobCrowd> start_crowd(VoxelJobCrowd::Start start) override {
    return std::make_unique<SpreadCrowd<VoxelJobCrowd>>(domain_, std::move(start));
  }

  std::unique_ptr<TileJobCrowd> start_crowd(TileJobCrowd::Start start) override {
    return std::make_unique<SpreadCrowd<TileJobCrowd>>(domain_, std::move(start));
  }

 private:
  std::vector<std::byte> gather_bytes(std::span<const std::byte> mine) override {
    return domain_.gather(mine);
  }

  int threads_ = mpi::threads_per_rank(MPI_COMM_WORLD);
  mpi::Domain domain_{MPI_COMM_WORLD};
};

int run(int argc, char** argv) {
  MpiJob job;
  return run_command_line(argc, argv, job);
}

}  // namespace
}  // namespace talus::cli

int main(int argc, char** argv) {
  // oneTBB's threads never call MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = talus::cli::run(argc, argv);
  MPI_Finalize();
  return status;
}
