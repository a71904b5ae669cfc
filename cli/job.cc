#include "talus/cli/job.h"

#include <utility>

namespace talus::cli {
namespace {

template <class Base>
class WholeCrowd : public Base {
 public:
  using Local = typename Base::Local;
  using State = typename Base::State;

  explicit WholeCrowd(typename Base::Start start)
      : terrain_(start.terrain),
        crowd_(start.resumed ? Local::resume(start.terrain, *std::move(start.resumed), start.batch)
                             : Local(start.terrain, start.options, start.batch)) {}

  const State& state() const override { return crowd_.state(); }
  void step() override { crowd_.step(); }
  std::uint64_t checksum() const override { return crowd_.checksum(); }
  std::size_t count_inside_solid() const override { return crowd_.count_inside_solid(); }

  void save(const std::string& file, const typename Base::SaveOptions& options) override {
    internal::write_checkpoint(file, terrain_, state(), options);
  }

  void visit_all(FunctionRef<void(const State&)> visit) override { visit(state()); }
  void visit_drawn(FunctionRef<void(const State&)> visit) override { visit(state()); }

 private:
  typename Local::Terrain& terrain_;
  Local crowd_;
};

}  // namespace

std::unique_ptr<VoxelJobCrowd> Job::start_crowd(VoxelJobCrowd::Start start) {
  return std::make_unique<WholeCrowd<VoxelJobCrowd>>(std::move(start));
}

std::unique_ptr<TileJobCrowd> Job::start_crowd(TileJobCrowd::Start start) {
  return std::make_unique<WholeCrowd<TileJobCrowd>>(std::move(start));
}

}  // namespace talus::cli
