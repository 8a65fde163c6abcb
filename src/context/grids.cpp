#include "context/grids.h"

#include "welkin/error.h"

namespace welkin {

std::optional<PlannedGrid> plan_grid(const GridLayer& layer, uint32_t /*seed*/,
                                     Assets& /*assets*/) {
  throw Error(layer.file.string() + ": this build cannot read OpenVDB files");
}

}  // namespace welkin
