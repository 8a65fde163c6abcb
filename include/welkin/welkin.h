// welkin's public interface. Everything here reports bad input by throwing welkin::Error.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "welkin/bake.h"
#include "welkin/catalog.h"
#include "welkin/compare.h"
#include "welkin/error.h"
#include "welkin/export.h"
#include "welkin/interrupt.h"
#include "welkin/layout.h"
#include "welkin/run.h"
#include "welkin/sequence.h"

namespace welkin {

struct RenderOptions {
  int threads = 0;  ///< 0 for one a core. The picture does not depend on it.
  /// Told the fraction done, never by two threads at once. Throwing from it cancels the render.
  std::function<void(double)> on_progress = {};
  int frame = 0;                         ///< Of an animation. It may lie past `Scene::frames`.
  std::vector<std::string> passes = {};  ///< Some of `PassOutput::kNames`.
  /// Spares a film the metering of the frames round this one. No 8-bit picture can then be made.
  bool linear_only = false;
  /// Spares the measuring of the sky. The frame then has neither `light` nor `report`.
  bool pixels_only = false;
  PictureLayout layout = {};
};

/// As `--camera` and `--target`, which also fit the size and the turn of the picture.
struct SceneOptions {
  std::optional<std::string> camera = {};
  std::optional<std::string> target = {};
};

/// Row by row from the top left.
template <class Sample>
struct Pixels {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<Sample> samples;
};

/// The light at the camera under a physical sky. Directions have x east, y north and z up,
/// unless `output.target` names an engine.
struct Light {
  std::array<double, 3> sun_direction{};
  std::array<double, 3> sun_color{};  ///< Linear Rec. 709 with luminance 1.
  double sun_illuminance_lux = 0;     ///< Facing the sun, after air and cloud.
  double sky_illuminance_lux = 0;     ///< On a level surface, without the direct sun.
};

/// A rendered picture. Copies share their pixels.
class Frame {
 public:
  [[nodiscard]] int width() const;
  [[nodiscard]] int height() const;

  /// Linear red, green and blue, row by row from the top left. Separate cube faces lie in a column.
  [[nodiscard]] std::span<const float> pixels() const;

  /// One for each pixel under a transparent sky, and already multiplied in; otherwise none.
  [[nodiscard]] std::vector<float> alpha() const;

  /// What a PNG would hold: red, green and blue, and alpha under a transparent sky.
  [[nodiscard]] Pixels<uint8_t> codes() const;

  /// One that was asked for. "clear" and the six-way passes have three channels and the rest
  /// one; "shadow" has a size of its own.
  [[nodiscard]] Pixels<float> pass(const std::string& name) const;

  [[nodiscard]] std::optional<Light> light() const;

  /// One entry of the report's "frames", as JSON. It lists no outputs.
  [[nodiscard]] std::string report() const;

  /// Writes a .png, .exr, .hdr or .jpg file, or one for each separate cube face, whole or not at
  /// all. Returns any warnings.
  std::vector<std::string> save(const std::filesystem::path& path) const;  // NOLINT(*-nodiscard)

  /// The same for a pass that was asked for.
  std::vector<std::string> save_pass(const std::string& name,  // NOLINT(*-nodiscard)
                                     const std::filesystem::path& path) const;

 private:
  friend class Renderer;
  struct Data;
  explicit Frame(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// A scene that has been checked. Each override is `PATH=VALUE`, as for `--set`.
class Scene {
 public:
  /// From a file, a preset's name, or "-" for standard input.
  static Scene load(const std::string& name, const std::vector<std::string>& overrides = {},
                    const SceneOptions& options = {});
  static Scene parse(const std::string& json, const std::vector<std::string>& overrides = {},
                     const SceneOptions& options = {});

  /// The scene that these would have given, after those that made this one.
  [[nodiscard]] Scene with(const std::vector<std::string>& overrides,
                           const SceneOptions& options = {}) const;

  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// `animation.frames`.
  [[nodiscard]] int frames() const;

  /// With every default filled in.
  [[nodiscard]] std::string to_json() const;

  /// The scene's own file, if it has one, and those that it names.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  /// For more than one picture, a `Renderer` is faster.
  [[nodiscard]] Frame render(const RenderOptions& options = {}) const;

  /// Does all that `welkin render` does. A frame's images appear together as soon as it is done;
  /// videos and the report appear with the last frame.
  void write(const Sequence& sequence, const BatchOptions& options = {},
             const Listener& listener = {}) const;

  /// Writes the clouds as OpenVDB files, as `welkin export` does.
  void export_clouds(const VolumeExport& volume, const Listener& listener = {}) const;

 private:
  friend class Renderer;
  struct Data;
  explicit Scene(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

/// Keeps the cloud fields and the air's tables of one picture for the next, of any scene. That only
/// saves time: no picture depends on an earlier one. Copies share what is kept, and take turns.
class Renderer {
 public:
  Renderer();

  [[nodiscard]] Frame render(const Scene& scene, const RenderOptions& options = {});

  /// As `Scene::write`.
  void write(const Scene& scene, const Sequence& sequence, const BatchOptions& options = {},
             const Listener& listener = {});

 private:
  struct Data;
  std::shared_ptr<Data> data_;
};

/// As `--watch`: writes the scene of this file, a small draft first, and starts again whenever that
/// or a file that it names is saved. Errors in them go to the listener. It ends only by throwing:
/// `Interrupted`, what the listener throws, or at the start an `Error` that no edit could mend.
[[noreturn]] void watch(const std::filesystem::path& file,
                        const std::vector<std::string>& overrides, const SceneOptions& framing,
                        const Sequence& sequence, const BatchOptions& options,
                        const Listener& listener);

}  // namespace welkin
