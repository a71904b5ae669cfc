#pragma once

#include "talus/adapters/mpi/domain.h"
#include "talus/simulation/job.h"

namespace talus::internal {

/// The ranks of `MPI_COMM_WORLD`. Its constructor and destructor are collective.
class MpiJob final : public Job {
 public:
  explicit MpiJob(const mpi::DomainOptions& options = {}) : domain_(MPI_COMM_WORLD, options) {}

  const mpi::Domain& domain() const { return domain_; }

  bool is_mpi() const override { return true; }
  Traffic traffic() const override;
  Shard shard() const override;
  bool owns(double x, double z) const override { return domain_.owner(x, z) == domain_.rank(); }
  int default_threads(int available) const override { return std::min(available, threads_); }

  void run(FunctionRef<void()> work) override { domain_.run(work); }
  std::uint64_t sum(std::uint64_t mine) override { return domain_.sum(mine); }
  void share(std::vector<VoxelCrowd::Crater>& craters) override;
  void share(std::vector<TileCrowd::Crater>& craters) override;
  void share(std::vector<BorderBody>& bodies) override;
  void migrate(AnyCrowdState crowd) override;
  void collect(AnyCrowdState crowd, FunctionRef<void(AnyCrowdState page)> visit,
               std::size_t end) override;
  void save(const std::filesystem::path& path, AnyCrowdState crowd,
            FunctionRef<void(ArchiveWriter&)> write) override;

 private:
  std::vector<std::byte> gather_bytes(std::span<const std::byte> mine) override {
    return domain_.gather(mine);
  }

  int threads_ = mpi::threads_per_rank(MPI_COMM_WORLD);
  mpi::Domain domain_;
};

}  // namespace talus::internal
