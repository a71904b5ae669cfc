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

  /// Visits each, over its template. Any `Error` is given the object's id.
  void for_each(const TiledFiles& files, FunctionRef<void(const TiledNode&)> visit) const;
};

/// From the `properties` of a tile, an object, a layer or a group.
TiledProperties read_properties(const TiledNode& set);

// `offset` is that of the object's layer.

/// It has no corners if the object encloses nothing.
Outline read_outline(const TiledNode& object, const Vertex& offset);

TiledObject read_object(const TiledNode& object, const Vertex& offset);

/// Nothing if the object is something else.
std::optional<SwitchLine> read_switch_line(const TiledNode& object, const Vertex& offset);

}  // namespace talus::internal
