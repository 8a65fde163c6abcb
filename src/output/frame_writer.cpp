#include "output/frame_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/interrupt.h"
#include "core/random.h"
#include "core/stopwatch.h"
#include "output/frame_plan.h"
#include "output/output_set.h"
#include "output/report.h"
#include "output/save.h"
#include "output/stamp.h"
#include "output/video.h"
#include "scene/scene_file.h"
#include "welkin/error.h"

namespace welkin {
namespace {

std::vector<std::string> paths_of(const std::vector<PictureFile>& files) {
  std::vector<std::string> paths(files.size());
  std::ranges::transform(files, paths.begin(), &PictureFile::path);
  return paths;
}

/// Of this program's version, the scene and the files that it names.
uint64_t digest_of_scene(const SceneSettings& scene) {
  // A file counts by what it holds, so that it may lie in another folder on another machine.
  SceneSettings portable = scene;
  for (CloudLayer& layer : portable.clouds) {
    for (std::filesystem::path* file : files_of(layer)) *file = std::to_string(checksum_of(*file));
  }
  return digest_of(WELKIN_VERSION + scene_to_json(portable));
}

uint64_t digest_of_frames(const Composer& composer) {
  if (composer.key().empty()) return digest_of_scene(composer.scene());
  std::string text = composer.key();
  for (const Film& film : composer.films())
    text += fmt::format(" {}", digest_of_scene(film.scene()));
  return digest_of(text);
}

class FrameWriter {
 public:
  FrameWriter(Composer& composer, const Sequence& sequence, const BatchOptions& options,
              const Listener& listener)
      : composer_(composer),
        scene_(composer.scene()),
        options_(options),
        listener_(listener),
        plan_(plan_frames(sequence, options, scene_.animation)),
        scene_json_(scene_to_json(scene_)),
        digest_(plan_.stamped ? digest_of_frames(composer) : 0) {}

  void check_outputs(Claims claims) const;
  void run();

 private:
  [[nodiscard]] std::vector<PictureFile> files_of(int frame) const;
  [[nodiscard]] std::vector<std::filesystem::path> inputs_of(int frame) const;
  [[nodiscard]] Stamp stamp_of(int frame, const Contents& contents) const;
  [[nodiscard]] bool is_on_disk(int frame, const std::vector<PictureFile>& files) const;
  void make(int frame, const std::vector<PictureFile>& files, OutputSet& outputs,
            const ProgressCallback& on_progress);
  [[nodiscard]] std::string summary(int kept, double seconds) const;

  Composer& composer_;
  const SceneSettings& scene_;
  const BatchOptions& options_;
  const Listener& listener_;
  FramePlan plan_;
  std::string scene_json_;
  uint64_t digest_;
  OutputSet final_outputs_;
  std::list<VideoEncoder> encoders_;
  std::vector<std::string> report_entries_;
  std::vector<std::string> warnings_;
};

void FrameWriter::check_outputs(Claims claims) const {
  const std::vector<PictureFile> first_files = files_of(plan_.range.first);
  composer_.check_passes(passes_in(first_files));
  for (const PictureFile& file : first_files) {
    if (composer_.is_sheet() && !file.is_exposed())
      throw Error(file.path + ": expected a name that ends in .png or .jpg for a contact sheet");
  }
  for (const Film& film : composer_.films()) protect_tables(film.scene(), claims);
  for (int frame = plan_.range.first; frame <= plan_.range.last; ++frame) {
    for (const std::filesystem::path& input : inputs_of(frame))
      claims.protect(input, "the grid " + input.string());
  }
  claims.claim_writable(plan_.videos);
  // The frames of other shards are claimed too, since they land in the same folders.
  for (int frame = plan_.range.first; frame <= plan_.range.last; ++frame) {
    const std::vector<std::string> paths = paths_of(files_of(frame));
    // Frames share their folders, so the first stands for all in whether they can be written.
    if (!plan_.frames.empty() && frame == plan_.frames.front()) {
      claims.claim_writable(paths);
    } else {
      for (const std::string& path : paths) claims.claim(path);
    }
  }
  if (options_.report) claims.claim_writable({*options_.report});
}

std::vector<PictureFile> FrameWriter::files_of(int frame) const {
  std::vector<std::string> pictures = plan_.images;
  for (std::string& path : pictures) path = number_frame(path, frame);
  std::vector<PassFile> passes = plan_.passes;
  for (PassFile& pass : passes) pass.path = number_frame(pass.path, frame);
  return plan_files(scene_, pictures, passes);
}

/// Those that only this frame reads.
std::vector<std::filesystem::path> FrameWriter::inputs_of(int frame) const {
  std::vector<std::filesystem::path> inputs;
  for (const Film& film : composer_.films())
    std::ranges::move(sequence_files_of(film.scene().clouds, frame), std::back_inserter(inputs));
  return inputs;
}

Stamp FrameWriter::stamp_of(int frame, const Contents& contents) const {
  std::string text = fmt::format("{} {} {}", digest_, contents.face.value_or(-1),
                                 contents.pass ? name_of(*contents.pass) : "picture");
  for (const Pass layer : contents.layers) text += name_of(layer);
  for (const std::filesystem::path& input : inputs_of(frame))
    text += fmt::format(" {}", checksum_of(input));
  return {frame, digest_of(text)};
}

bool FrameWriter::is_on_disk(int frame, const std::vector<PictureFile>& files) const {
  return std::ranges::all_of(files, [&](const PictureFile& file) {
    return has_stamp(file.path, stamp_of(frame, file.contents));
  });
}

void FrameWriter::make(int frame, const std::vector<PictureFile>& files, OutputSet& outputs,
                       const ProgressCallback& on_progress) {
  constexpr double kRenderingShare = 0.9;
  const Stopwatch clock;
  const bool is_exposed =
      !encoders_.empty() || std::ranges::any_of(files, &PictureFile::is_exposed);
  const RenderedFrame rendering = composer_.render({frame,
                                                    passes_in(files),
                                                    is_exposed,
                                                    part_of(on_progress, 0, kRenderingShare),
                                                    {options_.report.has_value()}});
  FrameRecord record{frame, paths_of(files), clock.seconds()};
  for (size_t i = 0; i < files.size(); ++i) {
    const ProgressCallback on_file =
        part_of(part_of(on_progress, kRenderingShare, 1),
                static_cast<double>(i) / static_cast<double>(files.size()),
                static_cast<double>(i + 1) / static_cast<double>(files.size()));
    on_file(0);
    OutputFile& file = outputs.add(files[i].path);
    std::ranges::move(save_rendering(rendering, scene_json_, file, on_file, files[i].contents),
                      std::back_inserter(warnings_));
    if (plan_.stamped) add_stamp(file, stamp_of(frame, files[i].contents));
    file.close();
  }
  if (!encoders_.empty()) {
    const Image8 codes = develop_picture(rendering);
    for (VideoEncoder& encoder : encoders_) encoder.add(codes);
  }
  record.outputs.insert(record.outputs.end(), plan_.videos.begin(), plan_.videos.end());
  record.seconds = clock.seconds();
  if (options_.report) report_entries_.push_back(frame_report(&rendering, record));
}

std::string FrameWriter::summary(int kept, double seconds) const {
  const auto made = std::ssize(plan_.frames) - kept;
  std::vector<std::string> names = plan_.videos;
  if (plan_.frames.size() == 1) {
    std::ranges::move(paths_of(files_of(plan_.frames.front())), std::back_inserter(names));
  } else {
    names.insert(names.end(), plan_.images.begin(), plan_.images.end());
  }
  const Camera camera = composer_.camera();
  const std::string what = fmt::format("{} ({}x{})", fmt::join(names, ", "), camera.width,
                                       scene_.has_separate_faces() ? camera.width : camera.height);
  if (plan_.frames.size() == 1)
    return kept > 0 ? "kept " + what : fmt::format("wrote {} in {:.2f} s", what, seconds);
  return fmt::format("wrote {} frame{} of {} in {:.2f} s{}", made, made == 1 ? "" : "s", what,
                     seconds, kept > 0 ? fmt::format(", and kept {}", kept) : "");
}

void FrameWriter::run() {
  const Stopwatch clock;
  const Camera camera = composer_.camera();
  for (const std::string& warning : composer_.warnings()) listener_.on_warning(warning);
  Leftovers leftovers;
  for (const std::string& path : plan_.videos) {
    leftovers.remove_those_of(path);
    encoders_.emplace_back(final_outputs_.add(path), camera.width, camera.height,
                           scene_.animation.fps, listener_.on_warning);
  }
  if (options_.report) leftovers.remove_those_of(*options_.report);

  const auto total = static_cast<int>(plan_.frames.size());
  int kept = 0;
  for (int i = 0; i < total; ++i) {
    const int frame = plan_.frames[i];
    const std::vector<PictureFile> files = files_of(frame);
    throw_if_interrupted();
    for (const PictureFile& file : files) leftovers.remove_those_of(file.path);
    if (options_.resume && is_on_disk(frame, files)) {
      ++kept;
      if (options_.report)
        report_entries_.push_back(frame_report(nullptr, {frame, paths_of(files)}));
      continue;
    }
    OutputSet outputs;
    make(frame, files, i + 1 == total ? final_outputs_ : outputs,
         [&](double part) { listener_.on_progress((i - kept + part) / (total - kept)); });
    outputs.commit();
    for (const std::string& warning : std::exchange(warnings_, {})) listener_.on_warning(warning);
  }
  for (VideoEncoder& encoder : encoders_) encoder.finish();
  if (options_.report) final_outputs_.add_text(*options_.report, render_report(report_entries_));
  final_outputs_.commit(listener_);
  listener_.on_note(summary(kept, clock.seconds()) + plan_.note);
}

}  // namespace

void protect_tables(const SceneSettings& scene, Claims& claims) {
  for (CloudLayer layer : scene.clouds) {
    const std::string role = table_light_of(layer) != nullptr ? "the table " : "the input ";
    for (const std::filesystem::path* file : files_of(layer))
      claims.protect(*file, role + file->string());
  }
}

void write_frames(Composer& composer, Claims claims, const Sequence& sequence,
                  const BatchOptions& options, const Listener& listener) {
  FrameWriter writer(composer, sequence, options, listener);
  writer.check_outputs(std::move(claims));
  writer.run();
}

}  // namespace welkin
