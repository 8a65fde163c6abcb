// What the public classes hold, where several files need to know.
#pragma once

#include "context/render_context.h"
#include "output/claims.h"
#include "output/composer.h"
#include "output/picture_file.h"
#include "scene/scene_file.h"
#include "welkin/welkin.h"

namespace welkin {

/// The file that a scene or a job was read from. Standard input may be one.
inline std::filesystem::path file_behind(const std::filesystem::path& name) {
  return name == "-" ? "/dev/stdin" : std::filesystem::absolute(name);
}

struct Scene::Data : LoadedScene {
  Data(Source text, std::vector<std::string> changes, SceneOptions framing,
       std::optional<std::filesystem::path> from);

  /// Protects the files that it was made from.
  [[nodiscard]] Claims inputs() const;

  /// It must not outlive this.
  [[nodiscard]] SceneLoader loader() const;

  Source source;
  std::vector<std::string> overrides;
  SceneOptions options;
  std::optional<std::filesystem::path> file;
};

struct Frame::Data : RenderedFrame {
  std::string scene_json;
  Claims inputs;
  Passes passes;
  bool linear_only;
  std::optional<std::string> report;

  /// Throws `Error` unless it was rendered.
  [[nodiscard]] Pass rendered_pass(const std::string& name) const;
  void check_exposed(const std::string& place) const;
  [[nodiscard]] std::vector<std::string> save(const std::vector<PictureFile>& files) const;
};

}  // namespace welkin
