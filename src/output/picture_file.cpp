#include "output/picture_file.h"

#include <fmt/format.h>

#include "core/output_file.h"
#include "scene/suggest.h"
#include "welkin/error.h"

namespace welkin {
namespace {

void check_format(const SceneSettings& scene, const PictureFile& file) {
  const ImageFormat format = format_of(file.path);
  const std::optional<Pass> pass = file.contents.pass;
  if ((pass == Pass::kDistance || pass == Pass::kOpticalDepth) && format != ImageFormat::kExr) {
    throw Error(fmt::format("{}: expected a name that ends in .exr for the {} pass", file.path,
                            name_of(*pass)));
  }
  if (format == ImageFormat::kExr || format == ImageFormat::kPng) return;
  if (pass && pass != Pass::kClear) {
    throw Error(fmt::format("{}: expected a name that ends in .png or .exr for the {} pass",
                            file.path, name_of(*pass)));
  }
  if (scene.is_transparent()) {
    throw Error(fmt::format(
        "{}: expected a name that ends in .png or .exr, which hold a transparent sky's alpha",
        file.path));
  }
}

void add_pass(const SceneSettings& scene, const PassFile& wanted, std::vector<PictureFile>& files) {
  check_pass(scene, wanted.pass, wanted.path);
  const auto host = std::ranges::find(files, wanted.path, &PictureFile::path);
  if (host == files.end() || host->contents.pass || format_of(wanted.path) != ImageFormat::kExr) {
    files.push_back({wanted.path, {wanted.pass}});
  } else if (wanted.pass == Pass::kShadow) {
    throw Error(fmt::format(
        "{}: expected a file of its own for the shadow pass, which is not the picture's size",
        wanted.path));
  } else {
    host->contents.layers.insert(wanted.pass);
  }
}

}  // namespace

std::optional<ImageFormat> find_format(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension == ".png") return ImageFormat::kPng;
  if (extension == ".exr") return ImageFormat::kExr;
  if (extension == ".hdr") return ImageFormat::kHdr;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::kJpeg;
  return std::nullopt;
}

ImageFormat format_of(const std::filesystem::path& path) {
  if (const std::optional<ImageFormat> format = find_format(path)) return *format;
  throw Error(path.string() + ": expected a name that ends in .png, .exr, .hdr or .jpg");
}

Pass pass_named(const std::string& name) {
  const std::vector<std::string_view> names(PassOutput::kNames.begin(), PassOutput::kNames.end());
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Pass>(found - names.begin());
  throw Error(fmt::format(R"(passes: expected {}, got "{}")", list_choices(names), name));
}

void check_pass(const SceneSettings& scene, Pass pass, const std::string& place) {
  const bool is_card = std::holds_alternative<Orthographic>(scene.camera);
  if (is_six_way(pass) && (!is_card || scene.is_path_traced())) {
    throw Error(fmt::format(
        R"({}: expected the orthographic camera, and a quality below "reference", for the pass "{}")",
        place, name_of(pass)));
  }
  if (is_card && pass == Pass::kShadow) {
    throw Error(
        place +
        R"(: expected a camera that stands somewhere for the pass "shadow", got "orthographic")");
  }
  if (!scene.is_flat() || pass == Pass::kOpacity || pass == Pass::kClear) return;
  throw Error(
      fmt::format(R"({}: expected the pass "opacity" or "clear" with the plane camera, got "{}")",
                  place, name_of(pass)));
}

bool PictureFile::is_exposed() const {
  const ImageFormat format = format_of(path);
  return (format == ImageFormat::kPng || format == ImageFormat::kJpeg) &&
         (!contents.pass || contents.pass == Pass::kClear);
}

std::vector<PictureFile> plan_files(const SceneSettings& scene,
                                    const std::vector<std::string>& pictures,
                                    const std::vector<PassFile>& passes) {
  std::vector<PictureFile> whole;
  whole.reserve(pictures.size() + passes.size());
  for (const std::string& path : pictures) whole.push_back({path});
  for (const PassFile& pass : passes) add_pass(scene, pass, whole);
  std::vector<PictureFile> files;
  for (const PictureFile& file : whole) {
    check_format(scene, file);
    if (!scene.has_separate_faces() || file.contents.pass == Pass::kShadow) {
      files.push_back(file);
      continue;
    }
    for (int face = 0; face < std::ssize(kFaceNames); ++face) {
      PictureFile& part = files.emplace_back(file);
      part.path.insert(part.path.rfind('.'), fmt::format("_{}", kFaceNames[face]));
      part.contents.face = face;
    }
  }
  return files;
}

Passes passes_in(const std::vector<PictureFile>& files) {
  Passes passes;
  for (const PictureFile& file : files) {
    if (file.contents.pass) passes.insert(*file.contents.pass);
    passes.insert(file.contents.layers.begin(), file.contents.layers.end());
  }
  return passes;
}

}  // namespace welkin
