#include "welkin/pixel_files.h"

#include <fmt/format.h>

#include <cstring>

#include "core/parallel.h"
#include "image/exr_writer.h"
#include "image/stb_writers.h"

namespace welkin {
namespace {

/// Takes as many of each pixel's samples as fit, from `first` on.
template <class Picture, class Sample>
Picture raster_from(const Pixels<Sample>& pixels, size_t first = 0) {
  if (pixels.width < 1 || pixels.height < 1 || (pixels.channels != 3 && pixels.channels != 4) ||
      std::ssize(pixels.samples) != int64_t{pixels.width} * pixels.height * pixels.channels) {
    throw Error(
        fmt::format("pixels: expected a picture of 3 or 4 channels, got {} samples as {}x{}x{}",
                    pixels.samples.size(), pixels.width, pixels.height, pixels.channels));
  }
  Picture picture(pixels.width, pixels.height);
  for (auto& pixel : picture.pixels()) {
    std::memcpy(static_cast<void*>(&pixel), &pixels.samples[first], sizeof pixel);
    first += pixels.channels;
  }
  return picture;
}

}  // namespace

void save_exr(const Pixels<float>& pixels, const std::filesystem::path& path) {
  const auto image = raster_from<Image>(pixels);
  ExrOptions options;
  Raster<float> alpha;
  if (pixels.channels == 4) {
    alpha = raster_from<Raster<float>>(pixels, 3);
    options.alpha = alpha.pixels().data();
  }
  OutputFile file(path);
  with_threads(0, [&] { write_exr(image, options, file); });
  file.close();
  file.commit();
}

void save_png(const Pixels<uint8_t>& pixels, const std::filesystem::path& path) {
  OutputFile file(path);
  with_threads(0, [&] {
    pixels.channels == 4 ? write_png(raster_from<ImageRgba8>(pixels), file)
                         : write_png(raster_from<Image8>(pixels), file);
  });
  file.close();
  file.commit();
}

}  // namespace welkin
