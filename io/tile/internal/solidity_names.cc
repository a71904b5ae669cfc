#include "talus/io/tile/internal/solidity_names.h"

#include "talus/core/error.h"
#include "talus/io/internal/text.h"

namespace talus::internal {

Solidity parse_solidity(std::string_view name) {
  if (name == "not_solid") return Solidity::kNotSolid;
  if (name == "top_only") return Solidity::kTopOnly;
  if (name == "full") return Solidity::kFull;
  if (name == "lrb_only") return Solidity::kLrbOnly;
  throw Error(in_quotes(name) + " is not a solidity; use not_solid, top_only, full or lrb_only");
}

}  // namespace talus::internal
