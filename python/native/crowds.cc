// Neighbours, separation and routes.

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "talus/parallel/crowd/neighbours.h"
#include "talus/parallel/crowd/routes.h"
#include "talus/python/native/voxel_batches.h"

namespace talus::python {
namespace {

using nb::literals::operator""_a;
using Position = std::array<double, 3>;

/// It never changes, so it needs no turns.
std::unique_ptr<Neighbours> make_neighbours(const Batch& bodies, bool z_up) {
  auto made = std::make_unique<Neighbours>();
  without_gil([&] {
    bodies.whole([&](Block& block) {
      parallel::assign(*made, {shapes_of(block), block.vectors<const double>("position"),
                               block.column<const BodyId>("id"), z_up ? UpAxis::kZ : UpAxis::kY});
    });
  });
  return made;
}

void find_near(const Neighbours& self, const Batch& batch, float distance) {
  without_gil([&] {
    batch.in_blocks([&](Block& block) {
      parallel::find_near(self, block.vectors<const double>("at"), distance,
                          {block.column<ListStatus>("status"), block.column<std::uint32_t>("count"),
                           block.column<std::uint32_t>("body")},
                          block.column<const std::uint32_t>("ignore"));
    });
  });
}

void cast_rays(const Neighbours& self, const Batch& batch) {
  without_gil([&] {
    batch.in_blocks([&](Block& block) {
      parallel::cast_rays(self, paths_of(block),
                          {block.column<HitStatus>("status"), block.column<float>("t"),
                           block.column<std::uint32_t>("body")},
                          block.column<const std::uint32_t>("ignore"));
    });
  });
}

void separate(const Neighbours& self, const Batch& batch, float dt, float time_gap) {
  without_gil([&] {
    batch.whole([&](Block& block) {
      parallel::separate(self, block.vectors<const float>("velocity"),
                         block.vectors<float>("carry"), {dt, time_gap});
    });
  });
}

/// Its lock is the last that any thread takes.
struct Routes {
  explicit Routes(RouteField made) : field(std::move(made)) {}

  RouteField field;
  std::shared_mutex mutex;
  /// An update of a streamed world's routes calls `fill`, which might wait for `mutex` for ever.
  std::atomic<bool> is_loading = false;

  template <class Lock>
  void use(FunctionRef<void()> work) {
    without_gil([&] {
      Lock lock(mutex, std::defer_lock);
      while (!lock.try_lock()) {
        if (is_loading)
          throw std::runtime_error(
              "routes on a streamed world cannot be used while they are updated");
        std::this_thread::yield();
      }
      work();
    });
  }
  void read(FunctionRef<void()> work) { use<std::shared_lock<std::shared_mutex>>(work); }
  void write(FunctionRef<void()> work) { use<std::unique_lock<std::shared_mutex>>(work); }
};

std::vector<Point> to_points(const std::vector<Position>& places) {
  std::vector<Point> points;
  for (const Position& place : places) points.push_back(to_vector(place));
  return points;
}

std::unique_ptr<Routes> make_routes(Voxels& voxels, const std::vector<Position>& goals,
                                    const std::array<float, 3>& half_extents, float radius,
                                    float step_height, std::optional<float> max_drop,
                                    const std::vector<std::pair<Material, float>>& costs,
                                    const std::optional<Corners>& bounds) {
  RouteOptions options = {Box{to_vector(half_extents)}, step_height, max_drop};
  options.shape.radius = radius;
  for (const auto& [material, cost] : costs) options.costs.push_back({material, cost});
  if (bounds) options.bounds = to_box(*bounds);
  return voxels.ask([&](auto& terrain) {
    return std::make_unique<Routes>(parallel::make_route_field(terrain, options, to_points(goals)));
  });
}

void update(Routes& self, Voxels& voxels, const std::vector<Corners>& changed) {
  std::vector<CellBox> boxes;
  for (const Corners& box : changed) boxes.push_back(to_box(box));
  voxels.ask([&](auto& terrain) {
    const std::unique_lock lock(self.mutex);
    self.is_loading = voxels.loads();
    const auto finish = [](Routes* routes) { routes->is_loading = false; };
    const std::unique_ptr<Routes, decltype(finish)> at_end(&self, finish);
    parallel::update(self.field, terrain, boxes);
  });
}

void headings(Routes& self, const Batch& batch) {
  self.read([&] {
    batch.in_blocks([&](Block& block) {
      parallel::headings(self.field, block.vectors<const double>("at"),
                         {block.column<RouteStatus>("status"), block.vectors<float>("direction"),
                          block.column<float>("distance")});
    });
  });
}

std::optional<std::pair<std::vector<Position>, double>> route_from(Routes& self,
                                                                   const Position& at) {
  std::optional<Route> route;
  self.read([&] { route = self.field.route_from(to_vector(at)); });
  if (!route) return std::nullopt;
  std::vector<Position> path;
  for (const Point& point : route->path) path.push_back({point.x, point.y, point.z});
  return std::pair(std::move(path), route->length);
}

}  // namespace

void bind_crowds(nb::module_& module) {
  nb::class_<Neighbours>(module, "Neighbours")
      .def_static("of", make_neighbours, "bodies"_a, "z_up"_a)
      .def("find_near", find_near, "batch"_a, "distance"_a)
      .def("cast_rays", cast_rays, "batch"_a)
      .def("separate", separate, "batch"_a, "dt"_a, "time_gap"_a);
  nb::class_<Routes>(module, "Routes")
      .def_static("of", make_routes, "voxels"_a, "goals"_a, "half_extents"_a, "radius"_a,
                  "step_height"_a, "max_drop"_a.none(), "costs"_a, "bounds"_a.none())
      .def(
          "set_goals",
          [](Routes& self, const std::vector<Position>& goals) {
            self.write([&] { self.field.set_goals(to_points(goals)); });
          },
          "goals"_a)
      .def("update", update, "voxels"_a, "changed"_a)
      .def("headings", headings, "batch"_a)
      .def("route_from", route_from, "at"_a);
}

}  // namespace talus::python
