#include "weather/sky_gauge.h"

#include "context/heavens.h"
#include "context/resolve.h"
#include "render/cloud_matte.h"
#include "scene/scene_file.h"

namespace welkin {
namespace {

SceneSettings smallest_scene(const SkyDraft& draft, const std::string& quality) {
  return load_scene({draft.text(), "weather", {}}, {"camera.type=fisheye", "image.width=8",
                                                    "image.height=8", "quality=" + quality})
      .settings;
}

}  // namespace

double SkyGauge::cloud_cover(const SkyDraft& draft) {
  // A world that is to be path traced has no tables of the air to build.
  const World world = resolve_world(place_lights(smallest_scene(draft, "reference")), shapes_);
  shapes_.drop_unused();
  return measure_cloud_cover(world, true).total;
}

RenderedFrame SkyGauge::render(const SkyDraft& draft, const char* quality) {
  context_.drop_unused();
  return context_.render(smallest_scene(draft, quality));
}

double fit_rising(const std::function<double(double)>& miss, double first, double low, double high,
                  double slope, double tolerance) {
  constexpr int kMostTries = 7;
  struct Try {
    double x, miss;
  };
  Try last{first, miss(first)};
  Try best = last;
  std::optional<Try> under, over;
  for (int tries = 1; tries < kMostTries && std::abs(last.miss) > tolerance; ++tries) {
    (last.miss < 0 ? under : over) = last;
    double x = std::clamp(last.x - last.miss / slope, low, high);
    if (under && over)
      x = std::lerp(under->x, over->x,
                    std::clamp(under->miss / (under->miss - over->miss), 0.15, 0.85));
    if (x == last.x) break;
    const Try next{x, miss(x)};
    // Noise may hide the slope, and a level stretch asks for longer steps.
    slope = std::max((next.miss - last.miss) / (next.x - last.x), slope / 4);
    last = next;
    if (std::abs(last.miss) < std::abs(best.miss)) best = last;
  }
  return best.x;
}

}  // namespace welkin
