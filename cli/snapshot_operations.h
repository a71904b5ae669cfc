// The operations `snapshot` and `restore`, which voxels and tiles share.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>

#include "talus/cli/operation.h"

namespace talus::cli {

inline constexpr std::size_t kMaxSnapshots = 1024;

template <class Terrain>
Operations snapshot_operations(Terrain& terrain) {
  const auto kept = std::make_shared<std::map<std::string, std::shared_ptr<const Terrain>>>();
  const auto snapshot = [kept, &terrain](const Field& query) {
    const Field field = query["name"];
    const std::string& name = field.text();
    if (kept->size() == kMaxSnapshots && !kept->contains(name)) {
      field.reject("must be one in use, since there are " + std::to_string(kMaxSnapshots));
    }
    (*kept)[name] = terrain.snapshot();
    return Json{{"snapshots", kept->size()}};
  };
  const auto restore = [kept, &terrain](const Field& query) {
    const auto found = kept->find(query["name"].text());
    if (found == kept->end()) query["name"].reject("must be that of a snapshot");
    terrain.restore(*found->second);
    return Json{{"snapshots", kept->size()}};
  };
  return {{"snapshot", immediate({"name"}, snapshot)}, {"restore", immediate({"name"}, restore)}};
}

}  // namespace talus::cli
