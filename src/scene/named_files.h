#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/source.h"

namespace welkin {

/// The files that a scene names, even if they are missing or it has other errors. `####` stays in
/// a name. Throws `Error` only if the text is no JSON object.
std::vector<std::filesystem::path> named_files(const Source& source,
                                               const std::vector<std::string>& overrides);

}  // namespace welkin
