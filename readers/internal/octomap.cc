// OctoMap's .bt files, through octomap. That library prints its complaints, and trusts a file's
// nodes, so both the header and the shape of the tree are checked first.
#include <sstream>

#include <octomap/OcTree.h>

#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/lines.h"

namespace talus::internal {
namespace {

constexpr int kTreeDepth = 16;

struct Header {
  double resolution = 0;
  double nodes = -1;
  /// Where the tree starts.
  std::size_t end = 0;
};

Header read_header(std::string_view bytes) {
  if (!bytes.starts_with("# Octomap OcTree binary file")) {
    throw Error("not a binary OctoMap, which octomap's convert_octree makes from an .ot file");
  }
  Header header;
  for (Lines lines(bytes); header.end == 0 && lines.next();) {
    std::string_view words = lines.line();
    const std::string_view keyword = take_word(words);
    if (keyword == "res") header.resolution = parse_number(take_word(words)).value_or(0);
    if (keyword == "size") header.nodes = parse_number(take_word(words)).value_or(-1);
    if (keyword == "data") header.end = lines.end();
  }
  if (header.end == 0) throw Error("the file is cut short, within its header");
  if (!(header.resolution >= 1e-6 && header.resolution <= 1e6))
    throw Error("its header must give a res from 1e-6 to 1e6");
  constexpr std::uint64_t kMaxNodes = work_limit(27);
  if (!(header.nodes >= 0 && header.nodes <= static_cast<double>(kMaxNodes))) {
    throw Error("its header must give a size from 0 to " + std::to_string(kMaxNodes) + " nodes");
  }
  return header;
}

/// Takes a node that has children from `bytes`, and returns how many nodes are under it.
std::uint64_t count_descendants(std::string_view& bytes, int depth) {
  if (depth == kTreeDepth) throw Error("the tree is more than 16 levels deep");
  if (bytes.size() < 2) throw Error("the file is cut short");
  // Two bits a child: neither if it is unknown, and both if it has children too.
  unsigned children = static_cast<std::uint8_t>(bytes[0]) | static_cast<std::uint8_t>(bytes[1])
                                                                << 8;
  bytes.remove_prefix(2);
  std::uint64_t count = 0;
  for (; children != 0; children >>= 2) {
    if ((children & 3) != 0) ++count;
    if ((children & 3) == 3) count += count_descendants(bytes, depth + 1);
  }
  return count;
}

}  // namespace

OccupancyMap read_octomap(Reading& reading) {
  const std::string bytes = reading.bytes();
  const Header header = read_header(bytes);
  OccupancyMap map = {header.resolution};
  if (header.nodes == 0) return map;
  std::string_view nodes = std::string_view(bytes).substr(header.end);
  if (const std::uint64_t count = 1 + count_descendants(nodes, 0);
      static_cast<double>(count) != header.nodes) {
    throw Error("the tree has " + std::to_string(count) +
                " nodes, which is not the size in its header");
  }

  octomap::OcTree tree(header.resolution);
  std::istringstream stream(bytes.substr(header.end));
  tree.readBinaryData(stream);
  map.occupied.reserve(tree.size());
  for (auto leaf = tree.begin_leafs(); leaf != tree.end_leafs(); ++leaf) {
    const bool occupied = tree.isNodeOccupied(*leaf);
    if (!occupied && !reading.options.keep_unknown) continue;
    const octomap::OcTreeKey key = leaf.getIndexKey();
    const Cell corner = Cell{key[0], key[1], key[2]} - Cell{1, 1, 1} * (1 << (kTreeDepth - 1));
    const int edge = 1 << (kTreeDepth - leaf.getDepth());
    (occupied ? map.occupied : map.free).push_back({corner, corner + Cell{edge, edge, edge}});
  }
  return map;
}

}  // namespace talus::internal
