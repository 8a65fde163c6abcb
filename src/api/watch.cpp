// Files are polled, which also follows editors that replace them, links and network folders.
#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <thread>

#include "api/data.h"
#include "core/interrupt.h"
#include "core/stopwatch.h"
#include "output/frame_plan.h"
#include "scene/document.h"
#include "scene/named_files.h"

namespace welkin {
namespace {

constexpr std::chrono::duration<double> kPollInterval(0.04);

/// No `Error`, so that nothing reports it.
struct SavedAgain {};

/// Files as they were when they were added.
class FileVersions {
 public:
  void add(const std::filesystem::path& file) { versions_.emplace(file, version_of(file)); }

  [[nodiscard]] bool are_current() const {
    return std::ranges::all_of(
        versions_, [](const auto& entry) { return version_of(entry.first) == entry.second; });
  }

  /// Until one has changed, and then none for a moment: a file is not saved all at once.
  void wait_for_save() const {
    while (are_current()) pause();
    FileVersions latest;
    do {
      for (const auto& entry : versions_) latest.versions_[entry.first] = version_of(entry.first);
      pause();
    } while (!latest.are_current());
  }

 private:
  using Version = std::array<int64_t, 4>;

  /// All 0 for a file that is missing.
  static Version version_of(const std::filesystem::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return {};
    return {static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
            status.st_ctim.tv_nsec};
  }

  static void pause() {
    std::this_thread::sleep_for(kPollInterval);
    throw_if_interrupted();
  }

  std::map<std::filesystem::path, Version> versions_;
};

/// What makes a quick picture of the scene; nothing if it is one already.
std::vector<std::string> draft_overrides(const Scene& scene, const Sequence& sequence) {
  constexpr double kMostPixels = 640 * 360;
  const Json settings = Json::parse(scene.to_json());
  const double width = settings["image"]["width"];
  const double height = settings["image"]["height"];
  std::vector<std::string> overrides;
  if (settings["quality"] != "draft" || settings["image"]["samples"] != 1)
    overrides = {"quality=draft", "image.samples=1",
                 fmt::format("image.tolerance={}", kDraftTolerance)};
  // Other pictures have sizes that must fit something.
  const bool may_shrink = std::holds_alternative<std::monostate>(sequence.layout) &&
                          settings["camera"]["type"] != "cubemap";
  if (const double scale = std::sqrt(kMostPixels / (width * height)); may_shrink && scale < 1) {
    overrides.push_back(fmt::format("image.width={}", std::max(std::lround(width * scale), 1L)));
    overrides.push_back(fmt::format("image.height={}", std::max(std::lround(height * scale), 1L)));
  }
  return overrides;
}

void write_draft_then_all(Renderer& renderer, const Scene& scene, const Sequence& sequence,
                          const BatchOptions& options, const Listener& listener) {
  for (const std::string& warning : scene.warnings()) listener.on_warning(warning);
  if (const std::vector<std::string> overrides = draft_overrides(scene, sequence);
      !overrides.empty()) {
    Sequence pictures = sequence;
    pictures.passes.clear();
    Listener of_draft = listener;
    of_draft.on_note = [&](const std::string& line) { listener.on_note(line + ", as a draft"); };
    renderer.write(scene.with(overrides), pictures, {options.threads}, of_draft);
  }
  renderer.write(scene, sequence, options, listener);
}

void add_named_files(const Source& source, const std::vector<std::string>& overrides,
                     const Sequence& sequence, FileVersions& files) {
  constexpr int kMostFrames = 1000;
  const FrameRange frames = sequence.frames.value_or(FrameRange());
  for (const std::filesystem::path& name : named_files(source, overrides)) {
    for (int frame = frames.first; frame <= std::min(frames.last, frames.first + kMostFrames);
         ++frame)
      files.add(number_frame(name.string(), frame));
  }
}

void check_watchable(const std::filesystem::path& file, const Sequence& sequence,
                     const BatchOptions& options) {
  if (std::error_code missing; file == "-" || !std::filesystem::is_regular_file(file, missing)) {
    throw Error(fmt::format(
        R"(--watch: expected a scene file, got "{}"; `welkin presets NAME > sky.json` makes one of a preset)",
        file.string()));
  }
  if (options.resume || options.shard.count > 1)
    throw Error("--watch: expected neither --resume nor --shard beside it");
  plan_frames(sequence, options, {});
}

}  // namespace

void watch(const std::filesystem::path& file, const std::vector<std::string>& overrides,
           const SceneOptions& framing, const Sequence& sequence, const BatchOptions& options,
           const Listener& listener) {
  check_watchable(file, sequence, options);
  Renderer renderer;
  FileVersions named;
  while (true) {
    // Assets are kept by the names of their files, not by what those hold.
    if (!named.are_current()) renderer = Renderer();
    named = {};
    FileVersions all;
    all.add(file);
    Listener impatient = listener;
    impatient.on_progress = [&, clock = Stopwatch()](double fraction) mutable {
      listener.on_progress(fraction);
      if (clock.seconds() < kPollInterval.count()) return;
      clock = Stopwatch();
      if (!all.are_current()) throw SavedAgain();
    };
    try {
      const Source source = read_source(file);
      for (FileVersions* files : {&named, &all})
        add_named_files(source, overrides, sequence, *files);
      write_draft_then_all(renderer, Scene::load(file.string(), overrides, framing), sequence,
                           options, impatient);
    } catch (const Error& error) {
      listener.on_error(error.what());
    } catch (const SavedAgain&) {  // NOLINT(bugprone-empty-catch): the wait below ends at once.
    }
    if (all.are_current()) listener.on_note(fmt::format("watching {}", file.string()));
    all.wait_for_save();
  }
}

}  // namespace welkin
