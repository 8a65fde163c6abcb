// The quick part of `scripts/bench accuracy`: whole skies, in blocks that are large enough for a
// short run of the reference. The limits are that command's.
#include "render/traced.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

constexpr const char* kSky = R"({
  "seed": 41, "image": {"width": 256, "height": 128}, "sun": {"disc": false},
  "camera": {"azimuth_deg": 0, "elevation_deg": 20, "fov_deg": 60},
  "clouds": [{"type": "volumetric", "phase": {"type": "hg"}}]})";

/// The luminance of 4x2 blocks, in the middle `share` of each side.
std::vector<double> block_luminances(const Image& image, double share = 1) {
  const auto edge = [&](int side, double place) {
    return static_cast<int>(side * (0.5 + share * (place - 0.5)));
  };
  std::vector<double> blocks;
  for (const double top : {0.0, 0.5}) {
    for (const double left : {0.0, 0.25, 0.5, 0.75}) {
      blocks.push_back(
          luminance(mean_color(image, edge(image.width(), left), edge(image.height(), top),
                               edge(image.width(), left + 0.25), edge(image.height(), top + 0.5))));
    }
  }
  return blocks;
}

struct Errors {
  double mean = 0;
  double rms = 0;
};

Errors errors_of(const std::vector<double>& ours, const std::vector<double>& truth) {
  const auto count = static_cast<double>(ours.size());
  Errors errors;
  for (size_t i = 0; i < ours.size(); ++i) {
    errors.mean += (ours[i] / truth[i] - 1) / count;
    errors.rms += square(ours[i] / truth[i] - 1) / count;
  }
  errors.rms = std::sqrt(errors.rms);
  return errors;
}

TEST_CASE("whole skies match the reference block by block") {
  using Changes = std::vector<std::string>;
  Changes changes = GENERATE(
      Changes{"clouds.0.genus=cumulus", "sun.elevation_deg=60", "sky.aerosol.optical_depth=0.3"},
      Changes{"clouds.0.genus=stratocumulus", "sun.elevation_deg=25"},
      Changes{"clouds.0.genus=altocumulus", "sun.elevation_deg=8", "sun.azimuth_deg=60"},
      Changes{"clouds.0.genus=cirrus", "sun.elevation_deg=40"},
      Changes{"clouds.0.genus=stratocumulus", "clouds.0.cover=0.5", "clouds.0.rain_mm_per_h=8",
              "sun.elevation_deg=20", "sun.azimuth_deg=50", "ground.type=sea"});
  CAPTURE(changes);
  const Image ours = render_again(kSky, changes).image;
  changes.insert(changes.end(),
                 {"quality=reference", R"(image={"width": 64, "height": 32, "samples": 256})"});
  const Image truth = trace_image(world_of(settings_of(kSky, changes)), {});
  const Errors errors = errors_of(block_luminances(ours), block_luminances(truth));
  CHECK(errors.mean == within(0, 0.03));
  CHECK(errors.rms < 0.07);
}

TEST_CASE("two cameras agree on the same directions") {
  const Image narrow = render_again(kSky).image;
  // Twice as wide on the image plane, and with the same pixels in its middle.
  const Image wide =
      render_again(kSky, {"camera.fov_deg=98.213", R"(image={"width": 512, "height": 256})"}).image;
  CHECK(errors_of(block_luminances(narrow), block_luminances(wide, 0.5)).rms < 0.02);
}

}  // namespace
}  // namespace welkin::test
