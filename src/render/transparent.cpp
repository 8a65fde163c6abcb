#include "render/transparent.h"

#include "image/alpha.h"
#include "render/cloud_matte.h"

namespace welkin {

Image render_straight(const World& world, const ShadeFunction& shade, const Sampling& sampling,
                      const ProgressCallback& on_progress) {
  Raster<Matte> sampled(world.camera.width, world.camera.height);
  const Image picture = render_tiles(shade, world.camera, sampling, on_progress, &sampled);
  Raster<float> alpha(sampled.width(), sampled.height());
  std::ranges::transform(sampled.pixels(), alpha.pixels().begin(), &Matte::opacity);
  return straighten(picture, alpha);
}

Image render_transparent(const World& world, const ShadeFunction& shade, const Sampling& sampling,
                         const Raster<Matte>& matte, const ProgressCallback& on_progress) {
  const Rgb ambient = world.lights[0].painted_sky.value_or(PaintedSky()).radiance(1);
  // The fast light lets through what droplets only nudge forward. Alpha stops that light, so it
  // becomes part of the cloud's colour.
  const auto shade_whole = [&](const RayBatch& rays, RgbBatch& color, MatteBatch* whole) {
    MatteBatch lit;
    shade(rays, color, &lit);
    *whole = trace_matte(world, rays);
    for (int i = 0; i < kBatchSize; ++i)
      color.set(i, clip_negative(color.at(i) + ambient * ((*whole)[i].opacity - lit[i].opacity)));
  };
  // A card will lie over any sky, where that light would draw a grey fringe round it.
  Image image = render_straight(world, world.camera.is_parallel() ? shade : shade_whole, sampling,
                                on_progress);
  // The picture and the matte take their further samples at different edges.
  std::ranges::transform(image.pixels(), matte.pixels(), image.pixels().begin(),
                         [](Rgb color, Matte cover) { return color * cover.opacity; });
  return image;
}

}  // namespace welkin
