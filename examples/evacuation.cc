// A crowd leaves a house by its doors, and by the holes that are blasted in its walls. It draws
// evacuation.gif, with the roof cut away. Any argument makes the picture small and quick.

#include <cstdio>
#include <vector>

#include <talus/adapters/gif/animation.h>
#include <talus/talus.h>

namespace {

constexpr talus::Capsule kPerson = {0.3F, 0.6F};

/// 24 m by 16 m, in voxels of 0.25: six rooms, and one door to the yard.
talus::VoxelTerrainCollider make_house() {
  talus::VoxelTerrainCollider house(talus::VoxelOctree(), {.voxel_size = 0.25});
  house.fill_box({{-84, -4, -68}, {84, 0, 68}}, 1);
  house.fill_box({{-49, -1, -33}, {49, 0, 33}}, 2);
  house.fill_box({{-49, 0, -33}, {49, 13, 33}}, 3);
  for (const int x : {-47, -15, 17}) {
    for (const int z : {-31, 1}) {
      house.fill_box({{x, 0, z}, {x + 30, 12, z + 30}}, talus::kAir);
      if (x < 17) house.fill_box({{x + 30, 0, z + 12}, {x + 32, 9, z + 18}}, talus::kAir);
    }
  }
  house.fill_box({{-3, 0, -1}, {3, 9, 33}}, talus::kAir);
  return house;
}

}  // namespace

int main(int argc, char** /*argv*/) {
  talus::VoxelTerrainCollider house = make_house();
  std::vector<talus::Point> exits;
  for (int i = -15; i <= 15; ++i) {
    for (const double side : {-1, 1})
      exits.insert(exits.end(), {{1.3 * i, 0, 16 * side}, {20 * side, 0, 1.0 * i}});
  }
  talus::RouteField routes(house, {.shape = kPerson, .step_height = 0.3F}, exits);

  talus::VoxelBodies people(0, kPerson);
  talus::Roster roster;
  for (int i = 0; i < 26 * 16; ++i) {
    const int row = i / 26;
    const talus::Point place = {0.9 * (i % 26) - 11.25, 0.9, 0.95 * row - 7.1};
    if (!talus::shape_overlaps(house, kPerson, place))
      people.position.set(roster.add(1, people), place);
  }
  const std::size_t at_first = roster.size();

  talus::Palette colours;
  colours[1] = {116, 150, 82};
  colours[2] = {150, 140, 128};
  colours[3] = {200, 150, 120};
  const std::vector<talus::Point> blasts = {{-8, 1, 8},   {12, 1, 4}, {8, 1, -8},
                                            {-12, 1, -4}, {0, 1, -8}, {8, 1, 8}};
  talus::Animation animation("evacuation.gif", 0.13);
  talus::Neighbours neighbours;
  std::size_t step = 0;
  for (; roster.size() > 0 && step < 3600; ++step) {
    if (step % 75 == 74 && step / 75 < blasts.size()) {
      const talus::VoxelEdit blast = talus::SphereEdit{blasts[step / 75], 1.8, talus::kAir};
      const talus::CellBox changed = house.apply({&blast, 1}, {.only = {3}});
      routes.update(house, {&changed, 1});
    }

    std::vector<talus::BodyId> arrived;
    for (std::size_t i = 0; i < people.size(); ++i) {
      const talus::Heading heading = routes.heading(people.position[i]);
      people.velocity.set(i, heading.direction * 3.5F + talus::Vec3{0, people.velocity.y[i], 0});
      if (heading.distance < 1) arrived.push_back(roster.ids()[i]);
    }
    roster.remove(arrived, people);

    talus::Array3<float> carry(people.size());
    neighbours.assign({{kPerson}, people.position, roster.ids()});
    neighbours.separate(people.velocity, carry);
    talus::VoxelBodyBatch batch = people;
    batch.carry = carry;
    talus::parallel::step(house, batch, {.move = {.step_height = 0.3F}});

    if (step % 16 != 0 || step > 1056) continue;
    const int width = argc > 1 ? 32 : 640;
    animation.add(talus::render(house, colours,
                                {.width = width,
                                 .height = width * 9 / 16,
                                 .samples = 6,

                                 .bodies = people.position,
                                 .body_shape = kPerson,
                                 .body_ids = roster.ids(),
                                 .eye = talus::Point{9, 32, 30},
                                 .target = talus::Point{0, 0, 0.5},
                                 .cut = 2}));
  }
  animation.finish();
  std::printf("%zu of %zu people left in %.1f seconds.\n", at_first - roster.size(), at_first,
              step / 60.0);
}
