// Each sky's row is a file of its own, written last. The table is gathered from these, so shards
// that share a folder need no lock, and a run that is killed loses one sky.
#include "welkin/dataset.h"

#include <fmt/format.h>

#include <fstream>

#include "core/interrupt.h"
#include "core/output_file.h"
#include "core/random.h"
#include "weather/labels.h"
#include "weather/random_sky.h"

namespace welkin {
namespace {

void save_text(const std::filesystem::path& path, const std::string& text) {
  OutputFile file(path);
  file.write(text);
  file.close();
  file.commit();
}

class DatasetWriter {
 public:
  DatasetWriter(const Dataset& dataset, const BatchOptions& options, const Listener& listener)
      : dataset_(dataset), options_(options), listener_(listener) {
    for (const std::string& pass : dataset.passes) {
      if (std::ranges::count(PassOutput::kNames, pass) == 0) {
        throw Error(fmt::format(R"(pass: expected one of {}; got "{}")",
                                fmt::join(PassOutput::kNames, ", "), printable(pass)));
      }
    }
    // Bad settings are refused before any folder is made.
    const Scene first = scene_of(0);
    for (const std::string& warning : first.warnings()) listener.on_warning(warning);
    // The first scene stands for the overrides, however they were spelled.
    settings_digest_ =
        std::to_string(digest_of(fmt::format("{} {} {} {}", version(), first.to_json(),
                                             dataset.format, fmt::join(dataset.passes, ","))));
    std::vector<std::string> folders{"images", "scenes", "reports", "rows"};
    folders.insert(folders.end(), dataset.passes.begin(), dataset.passes.end());
    for (const std::string& name : folders) {
      std::error_code error;
      std::filesystem::create_directories(dataset.folder / name, error);
      if (error)
        throw Error(fmt::format("{}: cannot make the folder: {}", (dataset.folder / name).string(),
                                error.message()));
    }
  }

  /// Returns false if it was kept.
  bool write_sky(int index, const std::function<void(double)>& on_progress) {
    const Scene scene = scene_of(index);
    LabelRow row;
    row.add("index", std::to_string(index));
    row.add("image", file_of("images", index, dataset_.format));
    Sequence sequence{{dataset_.folder / file_of("images", index, dataset_.format)}};
    sequence.frames = FrameRange();  // As frames of a film, the files get the stamp for resuming.
    for (const std::string& pass : dataset_.passes) {
      const bool is_mask = pass == "layer" || pass == "opacity" || pass == "shadow";
      const std::string file = file_of(pass, index,
                                       is_mask           ? "png"
                                       : pass == "clear" ? dataset_.format
                                                         : "exr");
      sequence.passes.push_back({pass, dataset_.folder / file});
      row.add(pass, file);
    }
    const std::filesystem::path row_path = dataset_.folder / file_of("rows", index, "txt");
    const std::filesystem::path scene_path = dataset_.folder / file_of("scenes", index, "json");
    const std::filesystem::path report_path = dataset_.folder / file_of("reports", index, "json");
    std::error_code ignored;
    const bool may_keep = options_.resume && read_row(index) &&
                          std::filesystem::exists(scene_path, ignored) &&
                          std::filesystem::exists(report_path, ignored);
    if (!may_keep) std::filesystem::remove(row_path, ignored);
    std::string report;
    renderer_.write(scene, sequence,
                    {.threads = options_.threads, .resume = may_keep, .report = "-"},
                    {.on_progress = on_progress,
                     .on_result = [&](const std::string& text) { report += text; },
                     .on_warning = listener_.on_warning});
    if (may_keep && report.find(R"("skipped")") != std::string::npos) return false;
    add_labels(scene.to_json(), report, row);
    for (const auto& path : {scene_path, report_path, row_path}) leftovers_.remove_those_of(path);
    save_text(scene_path, scene.to_json() + "\n");
    save_text(report_path, report);
    save_text(row_path, fmt::format("{}\n{}\n{}\n", digest_for(index), row.header, row.values));
    return true;
  }

  /// Of all shards so far. Returns how many rows it has.
  int write_table() {
    int written = -1;
    // Another shard may end meanwhile, and its table must not be replaced by a shorter one.
    while (true) {
      std::string table;
      int rows = 0;
      for (int index = 0; index < dataset_.count; ++index) {
        throw_if_interrupted();
        if (const std::optional<LabelRow> row = read_row(index))
          table += (rows++ == 0 ? row->header + "\n" : "") + row->values + "\n";
      }
      if (rows == written) return rows;
      save_text(dataset_.folder / "labels.csv", table);
      written = rows;
    }
  }

 private:
  static std::string file_of(const std::string& folder, int index, const std::string& extension) {
    return fmt::format("{}/{:06}.{}", folder, index, extension);
  }

  [[nodiscard]] std::string text_of(int index) const {
    return random_scene(derive_seed(dataset_.seed, index), dataset_.ranges);
  }

  [[nodiscard]] Scene scene_of(int index) const {
    return Scene::parse(text_of(index), dataset_.overrides, dataset_.framing);
  }

  /// Of all that a sky's row depends on.
  [[nodiscard]] std::string digest_for(int index) const {
    return fmt::format("{:016x}", digest_of(settings_digest_ + text_of(index)));
  }

  /// Empty if there is none of these settings.
  [[nodiscard]] std::optional<LabelRow> read_row(int index) const {
    std::ifstream file(dataset_.folder / file_of("rows", index, "txt"));
    std::string digest;
    LabelRow row;
    for (std::string* line : {&digest, &row.header, &row.values}) std::getline(file, *line);
    return file.good() && digest == digest_for(index) ? std::optional(row) : std::nullopt;
  }

  const Dataset& dataset_;
  const BatchOptions& options_;
  const Listener& listener_;
  std::string settings_digest_;
  Renderer renderer_;
  Leftovers leftovers_;
};

}  // namespace

std::string random_scene(uint32_t seed, const SkyRanges& ranges) {
  return random_sky(seed, ranges).text();
}

void write_dataset(const Dataset& dataset, const BatchOptions& options, const Listener& listener) {
  constexpr std::array kFormats{"png", "jpg", "exr", "hdr"};
  if (dataset.count < 1 || dataset.count > Dataset::kMostSkies)
    throw Error(fmt::format("count: expected 1 to {}, got {}", Dataset::kMostSkies, dataset.count));
  if (std::ranges::count(kFormats, dataset.format) == 0)
    throw Error(fmt::format(R"(format: expected one of {}; got "{}")", fmt::join(kFormats, ", "),
                            printable(dataset.format)));
  if (!options.shard.is_valid())
    throw Error(fmt::format("shard: expected I/N with I from 1 to N, got {}/{}",
                            options.shard.number, options.shard.count));
  DatasetWriter writer(dataset, options, listener);
  std::vector<int> own;
  for (int index = 0; index < dataset.count; ++index) {
    if (options.shard.has(index)) own.push_back(index);
  }
  int rendered = 0;
  for (size_t i = 0; i < own.size(); ++i) {
    const auto on_progress = [&](double fraction) {
      listener.on_progress((static_cast<double>(i) + fraction) / static_cast<double>(own.size()));
    };
    if (writer.write_sky(own[i], on_progress)) ++rendered;
  }
  const int rows = writer.write_table();
  listener.on_note(fmt::format("wrote {} skies and kept {}; {} lists {} of {}", rendered,
                               std::ssize(own) - rendered, (dataset.folder / "labels.csv").string(),
                               rows, dataset.count));
}

}  // namespace welkin
