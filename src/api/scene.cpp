#include <fmt/format.h>

#include <mutex>

#include "api/data.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "output/frame_writer.h"
#include "output/report.h"
#include "scene/named_files.h"

namespace welkin {

Scene::Data::Data(Source text, std::vector<std::string> changes, SceneOptions framing,
                  std::optional<std::filesystem::path> from)
    : LoadedScene(load_scene(text, changes, {framing.camera, framing.target})),
      source(std::move(text)),
      overrides(std::move(changes)),
      options(std::move(framing)),
      file(std::move(from)) {}

Claims Scene::Data::inputs() const {
  Claims claims;
  if (file) claims.protect(*file, "the scene " + source.name);
  protect_tables(settings, claims);
  return claims;
}

SceneLoader Scene::Data::loader() const {
  return [this](const std::vector<std::string>& more) {
    std::vector<std::string> all = overrides;
    all.insert(all.end(), more.begin(), more.end());
    return load_scene(source, all, {options.camera, options.target});
  };
}

Scene::Scene(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Scene Scene::load(const std::string& name, const std::vector<std::string>& overrides,
                  const SceneOptions& options) {
  Source source = read_source_or_preset(name);
  std::optional<std::filesystem::path> file = file_behind(name);
  if (std::error_code preset; !std::filesystem::is_regular_file(*file, preset)) file.reset();
  return Scene(std::make_shared<Data>(std::move(source), overrides, options, file));
}

Scene Scene::parse(const std::string& json, const std::vector<std::string>& overrides,
                   const SceneOptions& options) {
  return Scene(
      std::make_shared<Data>(Source{json, "<scene>", {}}, overrides, options, std::nullopt));
}

Scene Scene::with(const std::vector<std::string>& overrides, const SceneOptions& options) const {
  std::vector<std::string> all = data_->overrides;
  all.insert(all.end(), overrides.begin(), overrides.end());
  const SceneOptions merged{options.camera ? options.camera : data_->options.camera,
                            options.target ? options.target : data_->options.target};
  return Scene(std::make_shared<Data>(data_->source, all, merged, data_->file));
}

const std::vector<std::string>& Scene::warnings() const { return data_->warnings; }

int Scene::frames() const { return data_->settings.animation.frames; }

std::string Scene::to_json() const { return scene_to_json(data_->settings); }

std::vector<std::filesystem::path> Scene::files() const {
  std::vector<std::filesystem::path> files = named_files(data_->source, data_->overrides);
  if (data_->file) files.insert(files.begin(), *data_->file);
  return files;
}

Frame Scene::render(const RenderOptions& options) const {
  return Renderer().render(*this, options);
}

void Scene::write(const Sequence& sequence, const BatchOptions& options,
                  const Listener& listener) const {
  Renderer().write(*this, sequence, options, listener);
}

struct Renderer::Data {
  std::mutex mutex;
  RenderContext context;
  std::shared_ptr<const Scene::Data>
      scene;  ///< That of `composer`, which keeps the meter's readings.
  std::unique_ptr<Composer> composer;
};

Renderer::Renderer() : data_(std::make_shared<Data>()) {}

Frame Renderer::render(const Scene& scene, const RenderOptions& options) {
  if (options.frame < 0 || options.frame > kLastFrame)
    throw Error(fmt::format("frame: expected 0 to {}, got {}", kLastFrame, options.frame));
  Passes passes;
  for (const std::string& name : options.passes) {
    check_pass(scene.data_->settings, pass_named(name), "passes");
    passes.insert(pass_named(name));
  }
  const std::lock_guard lock(data_->mutex);
  if (data_->scene != scene.data_ || data_->composer->key() != key_of(options.layout)) {
    data_->composer = std::make_unique<Composer>(scene.data_->settings, options.layout,
                                                 scene.data_->loader(), data_->context);
    data_->scene = scene.data_;
  }
  data_->composer->check_passes(passes);
  std::shared_ptr<Frame::Data> frame;
  with_threads(options.threads, [&] {
    const Stopwatch clock;
    RenderedFrame rendered = data_->composer->render(
        {options.frame, passes, !options.linear_only, options.on_progress, {!options.pixels_only}});
    const double seconds = clock.seconds();
    std::optional<std::string> report;
    if (!options.pixels_only)
      report = frame_report(&rendered, {options.frame, {}, seconds, seconds});
    frame = std::make_shared<Frame::Data>(Frame::Data{std::move(rendered), scene.to_json(),
                                                      scene.data_->inputs(), passes,
                                                      options.linear_only, std::move(report)});
  });
  return Frame(std::move(frame));
}

void Renderer::write(const Scene& scene, const Sequence& sequence, const BatchOptions& options,
                     const Listener& listener) {
  const std::lock_guard lock(data_->mutex);
  Composer composer(scene.data_->settings, sequence.layout, scene.data_->loader(), data_->context);
  with_threads(options.threads,
               [&] { write_frames(composer, scene.data_->inputs(), sequence, options, listener); });
}

}  // namespace welkin
