// A crowd that the processes of a job hold between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "talus/simulation/job.h"
#include "talus/simulation/tile/checkpoint.h"
#include "talus/simulation/voxel/checkpoint.h"

namespace talus::internal {

/// What can be asked of a `JobCrowd` without knowing its kind of terrain.
class Crowd {
 public:
  virtual ~Crowd() = default;

  /// Counts those taken before it was resumed too. This is the one call that is not collective.
  virtual std::uint64_t steps_taken() const = 0;

  virtual void step() = 0;

  /// Of the whole crowd, in every process.
  virtual std::size_t size() const = 0;
  virtual std::uint64_t checksum() const = 0;
  virtual std::size_t count_inside_solid() const = 0;

  struct Arrivals {
    std::size_t arrived;
    std::size_t no_route;
  };
  /// Nothing if the crowd has no goals.
  virtual std::optional<Arrivals> arrivals() const = 0;
};

/// Each process holds the bodies in its subdomain as a `Local`: a `VoxelCrowd` or a `TileCrowd`.
/// Every body goes the same way however many processes there are.
///
/// Each process has its own terrain, and they start alike. Calls are collective, with the same
/// options in each process. The job and the terrain must outlive the crowd.
template <class Local>
class JobCrowd final : public Crowd {
 public:
  using Terrain = typename Local::Terrain;
  using State = typename Local::State;

  /// Spawns a new crowd; or, given this process's shard of a checkpoint, ignores `options` and goes
  /// on from that.
  JobCrowd(Job& job, Terrain& terrain, const typename Local::Options& options,
           const BatchOptions& batch = {}, std::optional<State> resumed = {})
      : job_(job),
        terrain_(terrain),
        local_(resumed ? Local::resume(terrain, std::move(*resumed), batch)
                       : Local(
                             terrain, options, job.shard(),
                             [&](State& state) { job.migrate(&state); }, batch)) {
    if (resumed) job.migrate(&local_.state());
  }

  /// With this process's bodies, some of which may have left its subdomain. Not collective.
  const State& state() const { return local_.state(); }
  std::uint64_t steps_taken() const override { return state().steps; }

  void step() override {
    std::vector<typename Local::Crater> craters;
    if (state().options.craters > 0) {
      craters = local_.aim_craters([&](double x, double z) { return job_.owns(x, z); });
      job_.share(craters);
    }
    if constexpr (kOnVoxels) {
      local_.step(craters, [&] { return exchange_borders(); });
    } else {
      local_.step(craters);
    }
    if (state().steps % kStepsPerMigration == 0) job_.migrate(&local_.state());
  }

  std::size_t size() const override { return job_.sum(state().ids.size()); }
  std::uint64_t checksum() const override { return job_.sum(local_.checksum()); }
  std::size_t count_inside_solid() const override { return job_.sum(local_.count_inside_solid()); }

  std::optional<Arrivals> arrivals() const override {
    if constexpr (kOnVoxels) {
      if (!state().options.goals.empty())
        return Arrivals{state().options.bodies - size(), job_.sum(local_.count_without_route())};
    }
    return std::nullopt;
  }

  /// As `Job::collect`.
  void collect(FunctionRef<void(const State& page)> visit, std::size_t end = SIZE_MAX) {
    job_.collect(&local_.state(), [&](AnyCrowdState page) { visit(*std::get<State*>(page)); }, end);
  }

  /// Writes a checkpoint, which is the same file for any number of processes.
  template <class SaveOptions>
  void save(const std::filesystem::path& path, const SaveOptions& options) {
    job_.save(path, &local_.state(), [&](ArchiveWriter& archive) {
      write_checkpoint(archive, terrain_, state(), options);
    });
  }

 private:
  static constexpr bool kOnVoxels = std::is_same_v<Local, VoxelCrowd>;

  /// Where bodies meet, each must be with the process that owns its place.
  std::vector<BorderBody> exchange_borders() {
    if (job_.shard().count == 1) return {};
    job_.migrate(&local_.state());
    std::vector<BorderBody> border =
        local_.border_bodies([&](double x, double z) { return job_.owns(x, z); });
    job_.share(border);
    return border;
  }

  /// Where they do not, one that strays from its subdomain costs only the terrain loaded under it.
  /// In this many steps it walks 2.3 m.
  static constexpr std::uint64_t kStepsPerMigration = 32;

  Job& job_;
  Terrain& terrain_;
  Local local_;
};

}  // namespace talus::internal
