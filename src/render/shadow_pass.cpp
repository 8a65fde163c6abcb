// The shadow map. Texels first take a few parts of the sun's disc, and more only in a penumbra.
#include "core/check.h"
#include "core/parallel.h"
#include "render/sunlight.h"

namespace welkin {
namespace {

constexpr int kWholeDiscNodes = 64;

struct ShadowTexel {
  int x;
  int y;
};

class ShadowMapper {
 public:
  ShadowMapper(const World& world, const ShadowMapSettings& map)
      : world_(world),
        size_(map.size),
        texel_m_(map.width_m / map.size * world.terrain.scale),
        altitude_m_(map.altitude_m ? *map.altitude_m * world.terrain.scale
                                   : world.terrain.altitude_m) {}

  /// The texels that `wanted` picks, patch by patch, so that a batch's rays lie close together.
  template <class Wanted>
  [[nodiscard]] std::vector<ShadowTexel> texels(const Wanted& wanted) const {
    std::vector<ShadowTexel> picked;
    for (int top = 0; top < size_; top += kPatchSide) {
      for (int left = 0; left < size_; left += kPatchSide) {
        for (int i = 0; i < kBatchSize; ++i) {
          const ShadowTexel texel{left + i % kPatchSide, top + i / kPatchSide};
          if (texel.x < size_ && texel.y < size_ && wanted(texel)) picked.push_back(texel);
        }
      }
    }
    return picked;
  }

  void shade(const std::vector<ShadowTexel>& texels, int node_count, Raster<float>& shadows,
             const ProgressCallback& on_progress) const {
    const std::vector<DiscNode> nodes = sun_rule(world_, node_count);
    const auto count = static_cast<int>(texels.size());
    Progress progress(on_progress, divide_up(count, kBatchSize));
    parallel_for(divide_up(count, kBatchSize), [&](int batch) {
      const int first = batch * kBatchSize;
      std::vector<Vec3> points_m;
      for (int i = first; i < std::min(first + kBatchSize, count); ++i)
        points_m.push_back(place_m(texels[i]));
      FloatBatch sum{};
      float total = 0;
      for (const DiscNode& node : nodes) {
        const FloatBatch passed =
            pass_clouds(world_, points_m, altitude_m_, world_.terrain.bend.traced(node.direction));
        for (int i = 0; i < kBatchSize; ++i) sum[i] += node.weight * passed[i];
        total += node.weight;
      }
      for (int i = 0; i < std::ssize(points_m); ++i)
        shadows.at(texels[first + i].x, texels[first + i].y) = nodes.empty() ? 0 : sum[i] / total;
      progress.finish_task();
    });
  }

  /// Half the width of the penumbra that the highest cloud casts, in texels and at least 1.
  [[nodiscard]] int penumbra_texels() const {
    constexpr double kLowestSine = 0.2;
    double top_m = 0;
    for (const CloudBody& body : world_.bodies) top_m = std::max(top_m, body.medium.bounds.high_m);
    for (const LayeredCloud& sheet : world_.lights[0].sheets)
      top_m = std::max(top_m, sheet.altitude_m());
    // A low sun lengthens the way to the cloud, and stretches the shadow too.
    const double reach_m = kSunRadiusRad * (top_m - altitude_m_) /
                           square(std::max(world_.lights[0].direction.z, kLowestSine));
    return static_cast<int>(std::clamp(reach_m / texel_m_, 1.0, 1.0 * size_));
  }

 private:
  /// The map follows the planet's curve, so that all of it is at one altitude.
  [[nodiscard]] Vec3 place_m(ShadowTexel texel) const {
    const double planet_m = world_.terrain.radius_m;
    const int middle = size_ / 2;
    const Vec3 up =
        normalize({(texel.x - middle) * texel_m_, (middle - texel.y) * texel_m_, planet_m});
    return up * (planet_m + altitude_m_) - Vec3{0, 0, planet_m};
  }

  const World& world_;
  int size_;
  double texel_m_;
  double altitude_m_;
};

/// Where a shadow is linear, the disc's middle gives its mean.
bool is_curved(const Raster<float>& shadows, ShadowTexel texel, int reach) {
  constexpr float kTolerance = 0.06F;  // The disc's mean is off by about an eighth of this.
  const auto at = [&](int dx, int dy) {
    return shadows.at(std::clamp(texel.x + dx, 0, shadows.width() - 1),
                      std::clamp(texel.y + dy, 0, shadows.height() - 1));
  };
  const auto curve = [&](int dx, int dy) {
    return std::abs(at(-dx, -dy) + at(dx, dy) - 2 * at(0, 0));
  };
  return std::max(curve(reach, 0) + curve(0, reach),
                  (curve(reach, reach) + curve(reach, -reach)) / 2) > kTolerance;
}

}  // namespace

Vec3 shadow_map_center_m(const ShadowMapSettings& map, double camera_altitude_m) {
  const double shift_m = map.size % 2 == 0 ? map.width_m / map.size / 2 : 0;
  return {-shift_m, shift_m, map.altitude_m.value_or(camera_altitude_m)};
}

Raster<float> map_shadows(const World& world, const ShadowMapSettings& map,
                          const ProgressCallback& on_progress, bool is_draft) {
  constexpr int kDraftNodes = 8;
  constexpr int kFirstRays = 512 * 512;  // Over the map: a small one has no neighbours to go by.
  check_invariant(map.size > 0, "a shadow map has texels");
  const ShadowMapper mapper(world, map);
  const int most_nodes = is_draft ? kDraftNodes : kWholeDiscNodes;
  // One node cannot stand for a disc that the horizon cuts.
  const bool is_cut = std::ssize(sun_rule(world, kWholeDiscNodes)) < kWholeDiscNodes;
  const int first_nodes =
      is_cut ? kWholeDiscNodes : std::clamp(kFirstRays / map.size / map.size, 1, most_nodes);
  Raster<float> shadows(map.size, map.size);
  mapper.shade(mapper.texels([](ShadowTexel) { return true; }), first_nodes, shadows,
               part_of(on_progress, 0, 0.3));
  if (first_nodes < most_nodes) {
    const int reach = mapper.penumbra_texels();
    mapper.shade(mapper.texels([&](ShadowTexel texel) {
      return is_curved(shadows, texel, 1) || is_curved(shadows, texel, reach);
    }),
                 most_nodes, shadows, part_of(on_progress, 0.3, 1));
  }
  // Engines light the camera by this texel or by the report, so it takes the whole disc too.
  mapper.shade({{map.size / 2, map.size / 2}}, kBatchSize, shadows, {});
  return shadows;
}

}  // namespace welkin
