#include "scene/named_files.h"

#include "scene/value_codecs.h"

namespace welkin {
namespace {

void gather_files(const Place& place, std::vector<std::filesystem::path>& files) {
  for (size_t i = 0; place.value.is_array() && i < place.value.size(); ++i)
    gather_files(place[i], files);
  if (!place.value.is_object()) return;
  for (const auto& entry : place.value.items()) {
    if ((entry.key() == "file" || entry.key() == "lut") && entry.value().is_string()) {
      Codec<std::filesystem::path>::read(place[entry.key()], {}, files.emplace_back());
    } else {
      gather_files(place[entry.key()], files);
    }
  }
}

}  // namespace

std::vector<std::filesystem::path> named_files(const Source& source,
                                               const std::vector<std::string>& overrides) {
  Document document(source);
  for (const std::string& assignment : overrides) document.set(assignment);
  std::vector<std::filesystem::path> files;
  gather_files({document, document.root(), ""}, files);
  std::erase(files, std::filesystem::path());
  return files;
}

}  // namespace welkin
