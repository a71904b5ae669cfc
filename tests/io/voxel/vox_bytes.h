// Writes the pieces of .vox files, for fixtures.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "talus/core/geometry/vector.h"

namespace talus::test::vox {

using Attributes = std::vector<std::pair<std::string, std::string>>;

/// x, y, z and colour index.
using Voxel = std::array<int, 4>;

inline std::string integer(std::size_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
          static_cast<char>(value >> 24)};
}

inline std::string dictionary(const Attributes& attributes) {
  std::string bytes = integer(attributes.size());
  for (const auto& [key, value] : attributes) {
    bytes += integer(key.size()) + key + integer(value.size()) + value;
  }
  return bytes;
}

inline std::string chunk(const std::string& kind, const std::string& content,
                         const std::string& children = "") {
  return kind + integer(content.size()) + integer(children.size()) + content + children;
}

inline std::string file(const std::string& chunks, int version = 150) {
  return "VOX " + integer(version) + chunk("MAIN", "", chunks);
}

inline std::string size(const Cell& edges) {
  return chunk("SIZE", integer(edges.x) + integer(edges.y) + integer(edges.z));
}

inline std::string model(const Cell& edges, const std::vector<Voxel>& voxels) {
  std::string content = integer(voxels.size());
  for (const Voxel& voxel : voxels) {
    for (const int byte : voxel) content += static_cast<char>(byte);
  }
  return size(edges) + chunk("XYZI", content);
}

inline std::string transform(int id, int child, const std::vector<Attributes>& frames = {{}},
                             const Attributes& attributes = {}, int layer = -1) {
  std::string content = integer(id) + dictionary(attributes) + integer(child) + integer(-1) +
                        integer(layer) + integer(frames.size());
  for (const Attributes& frame : frames) content += dictionary(frame);
  return chunk("nTRN", content);
}

inline std::string group(int id, const std::vector<int>& children) {
  std::string content = integer(id) + dictionary({}) + integer(children.size());
  for (const int child : children) content += integer(child);
  return chunk("nGRP", content);
}

/// `models` has one for each frame.
inline std::string shape(int id, const std::vector<int>& models) {
  std::string content = integer(id) + dictionary({}) + integer(models.size());
  for (std::size_t frame = 0; frame < models.size(); ++frame) {
    content += integer(models[frame]) + dictionary({{"_f", std::to_string(frame)}});
  }
  return chunk("nSHP", content);
}

inline std::string layer(int id, const Attributes& attributes) {
  return chunk("LAYR", integer(id) + dictionary(attributes) + integer(-1));
}

/// `levels` groups that each use the next twice, over model 0.
inline std::string doubling(int levels) {
  std::string nodes;
  for (int id = 0; id < levels; ++id) nodes += group(id, {id + 1, id + 1});
  return nodes + shape(levels, {0});
}

}  // namespace talus::test::vox
