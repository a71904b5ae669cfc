#include "talus/io/voxel/internal/cube_tree.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "talus/core/voxel/internal/base/bounds_math.h"
#include "talus/core/voxel/internal/tree/chunk.h"
#include "talus/io/voxel/internal/loader.h"

namespace talus::internal {
namespace {

enum class Node : std::uint8_t { kUniform = 0, kDivided = 1 };

/// A cube of this level is divided into its voxels, and a larger one into eight cubes.
constexpr int kLeafLevel = 2;
constexpr int kLeafEdge = 1 << kLeafLevel;
static_assert(kChunkLevel == 5, "The format's chunks are 32 voxels an edge.");

/// A leaf's voxels: x runs fastest, then y, then z.
using Leaf = std::array<Material, kLeafEdge * kLeafEdge * kLeafEdge>;

/// The tree of a world is centred like it, and its eighths are no smaller than chunks.
int top_level(const VoxelOctree& octree) { return std::max(octree.depth(), kChunkLevel + 1); }

Cell top_corner(int level) { return Cell{1, 1, 1} * -(1 << (level - 1)); }

template <class Visit>
void for_each_eighth(const Cell& corner, int level, const Visit& visit) {
  for (int i = 0; i < 8; ++i) visit(corner + Cell{i & 1, i >> 1 & 1, i >> 2} * (1 << (level - 1)));
}

/// Visits the first voxel of each row along x, of a cube within a chunk's array.
template <class Voxel, class Visit>
void for_each_row(std::span<Voxel> chunk, const Cell& corner, int level, const Visit& visit) {
  for (int z = corner.z; z < corner.z + (1 << level); ++z) {
    for (int y = corner.y; y < corner.y + (1 << level); ++y) {
      visit(&chunk[dense_index({corner.x, y, z})]);
    }
  }
}

struct OctreeVoxels {
  const Occupancy& voxels;

  std::optional<Material> only_material(const Cell& corner, int level) const {
    const CellBox cube = cube_at(corner, level);
    const Material material = voxels.material(voxels.brick_entry(corner), corner);
    if (material != kAir && intersect(cube, voxels.root_cells()) != cube) return std::nullopt;
    const bool alike = voxels.walk(
        cube, kBrickLevel, [&](const Cell&, int, Entry entry) { return entry.is_all(material); });
    return alike ? std::optional(material) : std::nullopt;
  }

  Leaf leaf(const Cell& corner) const {
    static_assert(kLeafLevel == kBrickLevel);
    const Entry brick = voxels.brick_entry(corner);
    Leaf leaf;
    for (int i = 0; i < std::ssize(leaf); ++i) {
      leaf[i] = voxels.material(brick, corner + Cell{i & 3, i >> 2 & 3, i >> 4});
    }
    return leaf;
  }
};

struct ChunkVoxels {
  std::span<const Material> voxels;

  std::optional<Material> only_material(const Cell& corner, int level) const {
    std::optional<Material> first;
    int differences = 0;
    for_each_row(voxels, corner, level, [&](const Material* row) {
      if (!first) first = *row;
      for (int x = 0; x < 1 << level && differences == 0; ++x) differences |= row[x] ^ *first;
    });
    return differences == 0 ? first : std::nullopt;
  }

  Leaf leaf(const Cell& corner) const {
    Leaf leaf;
    Material* next = leaf.data();
    for_each_row(voxels, corner, kLeafLevel,
                 [&](const Material* row) { next = std::copy_n(row, kLeafEdge, next); });
    return leaf;
  }
};

template <class Voxels>
void write_cube(SectionWriter& section, const Voxels& voxels, const Cell& corner, int level) {
  if (const std::optional<Material> material = voxels.only_material(corner, level)) {
    section.put(Node::kUniform);
    section.put(*material);
    return;
  }
  section.put(Node::kDivided);
  if (level == kLeafLevel) {
    const Leaf leaf = voxels.leaf(corner);
    section.put_bytes(std::as_bytes(std::span(leaf)));
    return;
  }
  for_each_eighth(corner, level,
                  [&](const Cell& octant) { write_cube(section, voxels, octant, level - 1); });
}

/// A uniform cube's material, or nothing if the cube is divided.
std::optional<Material> read_node(SectionReader& section) {
  const auto node = section.get<Node>();
  if (node == Node::kUniform) return section.get<Material>();
  if (node == Node::kDivided) return std::nullopt;
  section.reject("has a cube of the unknown kind " + std::to_string(static_cast<int>(node)));
}

Leaf read_leaf(SectionReader& section) {
  Leaf leaf;
  section.get_bytes(std::as_writable_bytes(std::span(leaf)));
  return leaf;
}

/// Reads a cube within a chunk, whose node has been read and gave `material`.
void read_dense(SectionReader& section, std::optional<Material> material, const Cell& corner,
                int level, std::span<Material> chunk) {
  if (material) {
    for_each_row(chunk, corner, level,
                 [&](Material* row) { std::fill_n(row, 1 << level, *material); });
  } else if (level == kLeafLevel) {
    const Leaf leaf = read_leaf(section);
    const Material* next = leaf.data();
    for_each_row(chunk, corner, level, [&](Material* row) {
      std::copy_n(next, kLeafEdge, row);
      next += kLeafEdge;
    });
  } else {
    for_each_eighth(corner, level, [&](const Cell& octant) {
      read_dense(section, read_node(section), octant, level - 1, chunk);
    });
  }
}

/// Goes over a cube, adds its nodes to `nodes`, and has the loader check those after each chunk.
void count_nodes(SectionReader& section, int level, const OctreeLoader& loader, NodeCounts& nodes) {
  if (read_node(section)) return;
  if (level == kLeafLevel) {
    const BrickContent brick = brick_content(read_leaf(section));
    if (!brick.uniform()) ++nodes.bricks;
    if (!brick.plain) ++nodes.mixed_bricks;
    return;
  }
  for (int octant = 0; octant < 8; ++octant) count_nodes(section, level - 1, loader, nodes);
  if (level != kChunkLevel && level != kCountedTableLevel) return;
  ++(level == kChunkLevel ? nodes.chunks : nodes.tables);
  loader.expect(nodes);
}

/// A cube of one material, or a divided chunk and the nodes below it, which have been checked.
class TreeBrush final : public Brush {
 public:
  TreeBrush(const CellBox& world, const Cell& corner, int level, int material,
            const Material* nodes)
      : Brush(intersect(world, cube_at(corner, level)), material), nodes_(nodes) {}

  void paint(ChunkPainter& chunk, const CellBox& cells) const override {
    if (material() != kVaried) return chunk.paint(cells, material(), every_voxel);
    const Material* next = nodes_;
    paint_divided(chunk, corner_of(cells.min, kChunkLevel), kChunkLevel, next);
  }

 private:
  static std::uint64_t every_voxel(const Cell& /*corner*/) { return kEveryVoxel; }

  Cover cover_within(const CellBox& /*cells*/) const override {
    return material() == kVaried ? Cover{} : Cover{Coverage::kWhole, material()};
  }

  void paint_divided(ChunkPainter& chunk, const Cell& corner, int level,
                     const Material*& next) const {
    if (level == kLeafLevel) {
      BrickMaterials brick;
#pragma GCC unroll 64
      for (int i = 0; i < kBrickVoxels; ++i)
        brick[voxel_index(Cell{i & 3, i >> 2 & 3, i >> 4})] = next[i];
      next += kBrickVoxels;
      if (overlap(cube_at(corner, level), bounds()))
        chunk.replace(corner, brick_bits(corner, bounds()), brick);
      return;
    }
    for_each_eighth(corner, level, [&](const Cell& octant) {
      if (Node{*next++} == Node::kDivided) return paint_divided(chunk, octant, level - 1, next);
      const Material material = *next++;
      const CellBox cells = intersect(cube_at(octant, level - 1), bounds());
      if (material != kAir && !cells.empty()) chunk.paint(cells, material, every_voxel);
    });
  }

  const Material* nodes_;
};

/// A section can only be read in order, so this sets its chunks aside, and paints many at a time.
class WorldReader {
 public:
  WorldReader(SectionReader& section, VoxelOctree& octree) : section_(section), loader_(octree) {}

  void read_cube(const Cell& corner, int level) {
    if (const std::optional<Material> material = read_node(section_)) {
      if (*material != kAir) cubes_.push_back({corner, level, *material, 0});
    } else if (level == kChunkLevel) {
      cubes_.push_back({corner, level, kVaried, size_});
      nodes_.resize(std::max(nodes_.size(), size_ + kMostBytesAChunk));
      copy_divided(level);
    } else {
      for_each_eighth(corner, level, [&](const Cell& octant) { read_cube(octant, level - 1); });
    }
    if (size_ >= kBytesAtOnce || cubes_.size() >= kCubesAtOnce) paint();
  }

  void paint() {
    loader_.paint({cubes_.size(), [&](std::size_t index, BrushVisitor visit) {
                     const Cube& cube = cubes_[index];
                     visit(TreeBrush(loader_.world(), cube.corner, cube.level, cube.material,
                                     nodes_.data() + cube.first));
                   }});
    cubes_.clear();
    size_ = 0;
  }

 private:
  /// About 300 chunks of `hills`, which stay in cache.
  static constexpr std::size_t kBytesAtOnce = std::size_t{2} << 20;
  static constexpr std::size_t kCubesAtOnce = 4096;
  static constexpr std::size_t kMostBytesAChunk = std::size_t{kChunkEntries} * (kBrickVoxels + 2);

  struct Cube {
    Cell corner;
    int level;
    int material;
    std::size_t first;
  };

  void copy_divided(int level) {
    if (level == kLeafLevel) {
      section_.get_bytes(std::as_writable_bytes(std::span(nodes_).subspan(size_, kBrickVoxels)));
      size_ += kBrickVoxels;
      return;
    }
    for (int octant = 0; octant < 8; ++octant) {
      const std::optional<Material> material = read_node(section_);
      nodes_[size_++] = static_cast<Material>(material ? Node::kUniform : Node::kDivided);
      material ? static_cast<void>(nodes_[size_++] = *material) : copy_divided(level - 1);
    }
  }

  SectionReader& section_;
  OctreeLoader loader_;
  std::vector<Cube> cubes_;
  /// The first `size_` are the nodes of the chunks among `cubes_`, as the file has them.
  std::vector<Material> nodes_;
  std::size_t size_ = 0;
};

}  // namespace

void write_world_tree(SectionWriter& section, const VoxelOctree& octree) {
  const int level = top_level(octree);
  write_cube(section, OctreeVoxels{store_of(octree).view()}, top_corner(level), level);
}

void check_world_tree(SectionReader& section, VoxelOctree& octree) {
  NodeCounts nodes;
  count_nodes(section, top_level(octree), OctreeLoader(octree), nodes);
}

void read_world_tree(SectionReader& section, VoxelOctree& octree) {
  WorldReader reader(section, octree);
  reader.read_cube(top_corner(top_level(octree)), top_level(octree));
  reader.paint();
}

void write_chunk_tree(SectionWriter& section, std::span<const Material> voxels) {
  write_cube(section, ChunkVoxels{voxels}, {}, kChunkLevel);
}

void read_chunk_tree(SectionReader& section, std::span<Material> voxels) {
  read_dense(section, read_node(section), {}, kChunkLevel, voxels);
}

}  // namespace talus::internal
