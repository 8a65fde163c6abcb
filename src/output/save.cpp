#include "output/save.h"

#include <fmt/format.h>

#include <list>

#include "image/alpha.h"
#include "image/exr_writer.h"
#include "image/half.h"
#include "image/stb_writers.h"
#include "output/half_range.h"
#include "output/look.h"
#include "output/pass_values.h"

namespace welkin {
namespace {

bool is_too_dark_for_half(const RenderedFrame& rendering) {
  // The dim side of a sky is some tens of times below its typical level.
  const float typical = rendering.metering.typical;
  return typical > 0 && typical < 32 * kSmallestNormalHalf;
}

bool is_too_bright_for_half(const Image& image) {
  return std::ranges::max(row_peaks(image)) > kLargestHalf;
}

/// For a file that holds more than half floats do.
void warn_of_half_loader(const RenderedFrame& rendering, std::vector<std::string>& warnings) {
  if (rendering.scene.output.target != Engine::kThreeJs) return;
  const bool too_dark = is_too_dark_for_half(rendering);
  if (!too_dark && !is_too_bright_for_half(rendering.image)) return;
  warnings.push_back(
      fmt::format("this sky is too {} for the half floats that three.js loads by default; call "
                  "setDataType(THREE.FloatType) on the loader, or {} output.nits_per_unit",
                  too_dark ? "dark" : "bright", too_dark ? "lower" : "raise"));
}

/// Settles the precision, and what half needs done to the highlights.
void choose_precision(const RenderedFrame& rendering, ExrOptions& options,
                      std::vector<std::string>& warnings) {
  const Precision precision = rendering.scene.output.precision;
  const bool automatic = precision == Precision::kAuto;
  const bool too_dark = is_too_dark_for_half(rendering);
  if (precision == Precision::kFloat || (automatic && too_dark)) return;
  const Camera& camera = rendering.camera;
  // Where the disc is looked at, and not used as a light, it must keep its size.
  const bool is_a_light = std::holds_alternative<Equirectangular>(camera.settings) ||
                          std::holds_alternative<Cubemap>(camera.settings);
  if (automatic && !is_a_light && is_too_bright_for_half(rendering.image)) return;
  const double unnoticed_rad = radians(2) + std::max(camera.pixel_size.x, camera.pixel_size.y);
  std::vector<Vec3> discs{rendering.sun_direction};
  if (rendering.moon) discs.push_back(rendering.moon->direction);
  std::optional<HalfFit> fit = fit_into_half(
      rendering.image, camera, discs, automatic ? std::optional(unnoticed_rad) : std::nullopt);
  if (!fit) return;
  options.half = true;
  options.patches = std::move(fit->patches);

  const char* const cure = "set output.precision to \"float\" or";
  if (fit->lost_share > 0) {
    warnings.push_back(
        fmt::format("half floats lose {:.3g}% of the light; {} raise output.nits_per_unit",
                    100 * fit->lost_share, cure));
  } else if (fit->radius_rad > unnoticed_rad) {
    warnings.push_back(
        fmt::format("the sun or another highlight was spread over {:.3g} degrees to fit half "
                    "floats; {} raise output.nits_per_unit",
                    2 * degrees(fit->radius_rad), cure));
  } else if (too_dark) {
    warnings.push_back(
        fmt::format("this sky is too dark for half floats; {} lower output.nits_per_unit", cure));
  }
}

/// The rows of a picture that go into one file.
struct Rows {
  Rows(int width, int height, std::optional<int> face)
      : top(face.value_or(0) * width), count(face ? width : height) {}

  /// `part` gives what is kept of each pixel.
  template <class Pixel, class Part>
  [[nodiscard]] auto copy(const Raster<Pixel>& from, const Part& part) const {
    Raster<std::decay_t<std::invoke_result_t<Part, const Pixel&>>> to(from.width(), count);
    std::ranges::transform(
        from.pixels().subspan(static_cast<size_t>(top) * from.width(), to.pixels().size()),
        to.pixels().begin(), std::identity(), part);
    return to;
  }

  int top;
  int count;
};

/// A pass that holds numbers, not light: grey, and never exposed or encoded. In a PNG, a
/// value of 1 has the code `one`.
void save_data(const Raster<float>& values, float one, const ExrOptions& options,
               OutputFile& file) {
  const Rows all(values.width(), values.height(), {});
  if (format_of(file.path()) == ImageFormat::kExr)
    return write_exr(all.copy(values,
                              [](float value) {
                                return Rgb{value, value, value};
                              }),
                     options, file);
  const auto to_codes = [one](float value) {
    const auto code = static_cast<uint8_t>(std::lround(std::min(value * one, 255.0F)));
    return std::array{code, code, code};
  };
  write_png(all.copy(values, to_codes), file, PngCodes::kUntagged);
}

void save_exr(const RenderedFrame& rendering, const Image& image, const Rows& rows,
              const Passes& layers, ExrOptions options, OutputFile& file,
              std::vector<std::string>& warnings) {
  if (rendering.scene.has_real_units()) {
    options.white_nits = static_cast<float>(rendering.scene.output.nits_per_unit);
  }
  choose_precision(rendering, options, warnings);
  if (!options.half) warn_of_half_loader(rendering, warnings);
  for (PixelPatch& patch : options.patches) patch.y -= rows.top;
  std::erase_if(options.patches, [](const PixelPatch& patch) { return patch.y < 0; });
  std::list<Raster<float>> planes;
  const auto first_value = [&](Pass pass) {
    return &planes.emplace_back(values_of(rendering, pass)).at(0, rows.top);
  };
  if (rendering.scene.is_transparent()) options.alpha = first_value(Pass::kOpacity);
  for (const Pass pass : layers) {
    const std::string name = name_of(pass);
    if (const Image* colors = colors_of(rendering, pass)) {
      const Rgb& first = colors->at(0, rows.top);
      options.layers.insert(
          options.layers.end(),
          {{name + ".R", &first.r, 3}, {name + ".G", &first.g, 3}, {name + ".B", &first.b, 3}});
    } else {
      options.layers.push_back({name + (pass == Pass::kDistance ? ".Z" : ".Y"), first_value(pass)});
    }
  }
  write_exr(image, options, file);
}

ImageRgba8 with_alpha(const Image8& colors, const Raster<float>& alpha) {
  ImageRgba8 codes(colors.width(), colors.height());
  std::ranges::transform(colors.pixels(), alpha.pixels(), codes.pixels().begin(),
                         [](std::array<uint8_t, 3> color, float opacity) {
                           return std::array{color[0], color[1], color[2],
                                             static_cast<uint8_t>(std::lround(opacity * 255))};
                         });
  return codes;
}

/// The negative map's alpha would be emission to Unity. It is left out, since some readers drop the
/// colour of a clear pixel.
void save_six_way(const RenderedFrame& rendering, Pass pass, ExrOptions options, OutputFile& file) {
  const Image& maps = *colors_of(rendering, pass);
  const Raster<float> alpha = values_of(rendering, Pass::kOpacity);
  const bool has_alpha = pass == Pass::kSixWayPositive;
  if (format_of(file.path()) == ImageFormat::kExr) {
    options.half = true;
    if (has_alpha) options.alpha = alpha.pixels().data();
    return write_exr(maps, options, file);
  }
  const Image8 codes = develop(maps, {});
  has_alpha ? write_png(with_alpha(codes, alpha), file) : write_png(codes, file);
}

/// `image` holds these rows of the rendering.
ImageRgba8 develop_with_alpha(const RenderedFrame& rendering, const Image& image,
                              const Rows& rows) {
  const Raster<float> alpha = rows.copy(rendering.matte, &Matte::opacity);
  return with_alpha(develop(straighten(image, alpha), display_for(rendering)), alpha);
}

void save_picture(const RenderedFrame& rendering, const Rows& rows, const Passes& layers,
                  const ExrOptions& options, OutputFile& file, std::vector<std::string>& warnings) {
  const bool is_face = rows.count < rendering.image.height();
  const Image face = is_face ? rows.copy(rendering.image, std::identity()) : Image();
  const Image& image = is_face ? face : rendering.image;
  switch (format_of(file.path())) {
    case ImageFormat::kExr:
      return save_exr(rendering, image, rows, layers, options, file, warnings);
    case ImageFormat::kHdr:
      warn_of_half_loader(rendering, warnings);
      return write_hdr(image, file);
    case ImageFormat::kJpeg:
      return write_jpeg(develop(image, display_for(rendering, rows.top)), file);
    case ImageFormat::kPng:
      break;
  }
  const bool is_srgb = rendering.scene.output.transfer == Transfer::kSrgb;
  const PngCodes codes = is_srgb ? PngCodes::kSrgb : PngCodes::kUntagged;
  if (rendering.scene.is_transparent())
    return write_png(develop_with_alpha(rendering, image, rows), file, codes);
  write_png(develop(image, display_for(rendering, rows.top)), file, codes);
}

}  // namespace

std::vector<std::string> save_rendering(const RenderedFrame& rendering,
                                        const std::string& scene_json, OutputFile& file,
                                        const ProgressCallback& on_progress,
                                        const Contents& contents) {
  std::vector<std::string> warnings;
  ExrOptions options;
  options.text = {{"welkinScene", scene_json}};
  options.progress = on_progress;
  const Rows rows(rendering.image.width(), rendering.image.height(), contents.face);
  if (const std::optional<Pass> pass = contents.pass; !pass || pass == Pass::kClear) {
    save_picture(pass ? *rendering.clear : rendering, rows, contents.layers, options, file,
                 warnings);
  } else if (is_six_way(*pass)) {
    save_six_way(rendering, *pass, options, file);
  } else {
    Raster<float> values = values_of(rendering, *pass);
    if (contents.face) values = rows.copy(values, std::identity());
    save_data(values, pass == Pass::kLayer ? 1 : 255, options, file);
  }
  if (rows.top > 0) warnings.clear();  // The first face has given them.
  for (std::string& warning : warnings)
    warning = fmt::format("{}: {}", file.path().string(), warning);
  return warnings;
}

Image8 develop_picture(const RenderedFrame& rendering) {
  return develop(rendering.image, display_for(rendering));
}

std::vector<uint8_t> develop_codes(const RenderedFrame& rendering) {
  const auto flatten = [](const auto& codes) {
    const uint8_t* first = codes.pixels().front().data();
    return std::vector(first, first + codes.pixels().size_bytes());
  };
  if (!rendering.scene.is_transparent()) return flatten(develop_picture(rendering));
  const Rows all(rendering.image.width(), rendering.image.height(), {});
  return flatten(develop_with_alpha(rendering, rendering.image, all));
}

}  // namespace welkin
