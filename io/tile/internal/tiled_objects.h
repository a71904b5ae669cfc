// The objects of a Tiled layer or tile, and the custom properties of anything.
#pragma once

#include <filesystem>
#include <optional>

#include "talus/core/function_ref.h"
#include "talus/io/tile/internal/tiled_document.h"
#include "talus/io/tile/internal/tiled_files.h"

namespace talus::internal {

/// The objects of a layer or a tile, in a file in `folder`.
struct TiledObjectGroup {
  TiledNode node;
  const std::filesystem::path& folder;

  /// Opens their templates. Call it once, before `for_each`.
  void count_templates(TiledFiles& files) const;

  /// Visits each, over its template. Any `Error` is given the object's id, and so is any warning
  /// that `visit` adds to its second argument.
  void for_each(const TiledFiles& files, TiledWarnings& warnings,
                FunctionRef<void(const TiledNode&, TiledWarnings&)> visit) const;
};

/// From the `properties` of a tile, an object, a layer or a group. A game may have its own property
/// of the same name, so one whose value is not ours is a warning.
TiledProperties read_properties(const TiledNode& set, TiledWarnings& warnings);

// `offset` is that of the object's layer.

/// Its `gid` is as the file has it. It has no outlines if it is a point, text or of no size.
TiledObject read_object(const TiledNode& object, const Vertex& offset, TiledWarnings& warnings);

/// Nothing if the object is something else.
std::optional<SwitchLine> read_switch_line(const TiledNode& object, const Vertex& offset,
                                           TiledWarnings& warnings);

}  // namespace talus::internal
