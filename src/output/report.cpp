#include "output/report.h"

#include "atmosphere/broadband.h"
#include "core/parallel.h"
#include "core/simd_targets.h"
#include "render/sunlight.h"
#include "scene/value_codecs.h"

namespace welkin {
namespace {

std::string report_of(const std::string& name, const OrderedJson& entries) {
  const OrderedJson report{
      {"version", 1}, {"threads", thread_count()}, {"simd", simd_target_name()}, {name, entries}};
  return report.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

OrderedJson describe_sky(const MeasuredLight& light) {
  OrderedJson harmonics = OrderedJson::array();
  for (const Rgb color : light.ambient.harmonics) harmonics.push_back(Codec<Rgb>::write(color));
  return {{"illuminance_lux", light.sky_lux},
          {"cloud_cover", light.cloud_cover},
          {"fog_color", Codec<Rgb>::write(light.ambient.fog_color)},
          {"harmonics", harmonics}};
}

OrderedJson describe_irradiance(const BroadbandIrradiance& light) {
  return {{"direct_normal_w_per_m2", light.direct_normal},
          {"direct_horizontal_w_per_m2", light.direct_horizontal},
          {"diffuse_horizontal_w_per_m2", light.diffuse_horizontal},
          {"global_horizontal_w_per_m2", light.direct_horizontal + light.diffuse_horizontal},
          {"band_nm", kBroadbandNm},
          {"method",
           "rendered illuminance over the luminous efficacy of the scene's air, with 1.42 cm of "
           "water vapour"}};
}

OrderedJson describe_layers(std::vector<double> covers, size_t count) {
  covers.resize(count);
  OrderedJson layers = OrderedJson::array();
  for (const double cover : covers) layers.push_back({{"cover", cover}});
  return layers;
}

OrderedJson describe_card(const Orthographic& view, const Camera& camera, const Axes& axes) {
  return {{"width_m", camera.pixel_size.x * camera.width},
          {"height_m", camera.pixel_size.y * camera.height},
          {"center_m", Codec<Vec3>::write(axes.from_world(view.center_m.value_or(Vec3())))}};
}

OrderedJson describe_cells(const std::vector<FrameCell>& cells) {
  OrderedJson entries = OrderedJson::array();
  for (const auto& [value, place, report] : cells) {
    OrderedJson entry{{"value", value},
                      {"region", {place.left, place.top, place.width, place.height}}};
    OrderedJson own = OrderedJson::parse(report);
    for (const char* key : {"frame", "outputs", "seconds", "render_seconds"}) own.erase(key);
    entry.update(own);
    entries.push_back(entry);
  }
  return entries;
}

/// For engines that clamp a light's colour at 1. The product of the two is the same light.
void add_clamped_form(Rgb lux, OrderedJson& light) {
  const Rgb color = MeasuredLight{lux}.sun_color();
  const float peak = max_channel(color);
  light["normalized_color"] = Codec<Rgb>::write({color.r / peak, color.g / peak, color.b / peak});
  light["intensity_lux"] = luminance(lux) * peak;
}

OrderedJson describe_axes(const Axes& axes) {
  const auto write = [&](Vec3 v) {
    return Codec<Vec3>::write(axes.from_world(v) + Vec3());
  };  // No -0.
  return {{"east", write({1, 0, 0})}, {"north", write({0, 1, 0})}, {"up", write({0, 0, 1})}};
}

OrderedJson describe_shadow_map(const RenderedFrame& rendering, const Axes& axes) {
  const ShadowMapSettings& map = rendering.scene.output.shadow_map;
  const Vec3 center_m = shadow_map_center_m(map, rendering.camera.altitude_m);
  return {{"size", map.size},
          {"width_m", map.width_m},
          {"center_m", Codec<Vec3>::write(axes.from_world(center_m))}};
}

OrderedJson describe_frame(const RenderedFrame& rendering, const FrameRecord& record) {
  const SceneSettings& scene = rendering.scene;
  const Axes axes = scene.target_axes();
  const Vec3 direction = axes.from_world(rendering.sun_direction);
  OrderedJson frame{{"frame", record.frame},
                    {"outputs", record.outputs},
                    {"seconds", record.seconds},
                    {"render_seconds", record.render_seconds}};
  if (!rendering.cells.empty()) {
    frame["cells"] = describe_cells(rendering.cells);
    return frame;
  }
  const std::optional<Vec2> pixel = rendering.camera.point_toward(rendering.sun_direction);
  frame["nits_per_unit"] = scene.output.nits_per_unit;
  frame["axes"] = describe_axes(axes);
  frame["sun"] = {{"azimuth_deg", scene.sun.azimuth_deg},
                  {"elevation_deg", scene.sun.elevation_deg},
                  {"direction", {direction.x, direction.y, direction.z}},
                  {"pixel", pixel ? Codec<Vec2>::write(*pixel) : OrderedJson()}};
  if (const auto* view = std::get_if<Orthographic>(&scene.camera))
    frame["card"] = describe_card(*view, rendering.camera, axes);
  if (const auto& light = rendering.light) {
    frame["sun"]["color"] = Codec<Rgb>::write(light->sun_color());
    frame["sun"]["illuminance_lux"] = luminance(light->sun_lux);
    frame["sun"]["transmittance"] = light->sun_transmittance;
    add_clamped_form(light->sun_lux, frame["sun"]);
    frame["sky"] = describe_sky(*light);
    frame["clouds"] = describe_layers(light->layer_covers, scene.clouds.size());
    if (scene.is_physical()) frame["irradiance"] = describe_irradiance(light->irradiance);
  }
  if (const auto& moon = rendering.moon) {
    frame["moon"] = {{"azimuth_deg", scene.moon.azimuth_deg.value_or(0)},
                     {"elevation_deg", scene.moon.elevation_deg.value_or(0)},
                     {"direction", Codec<Vec3>::write(axes.from_world(moon->direction))},
                     {"color", Codec<Rgb>::write(MeasuredLight{moon->lux}.sun_color())},
                     {"illuminance_lux", luminance(moon->lux)},
                     {"transmittance", moon->transmittance},
                     {"phase", moon->phase}};
  }
  if (rendering.moon) add_clamped_form(rendering.moon->lux, frame["moon"]);
  if (scene.sun.time) frame["sun"]["distance_au"] = scene.sun.distance_au;
  if (rendering.shadow.width() > 0) frame["shadow_map"] = describe_shadow_map(rendering, axes);
  return frame;
}

}  // namespace

std::string frame_report(const RenderedFrame* rendering, const FrameRecord& record) {
  const OrderedJson skipped{
      {"frame", record.frame}, {"outputs", record.outputs}, {"skipped", true}};
  return (rendering != nullptr ? describe_frame(*rendering, record) : skipped)
      .dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

std::string render_report(const std::vector<std::string>& entries) {
  OrderedJson frames = OrderedJson::array();
  for (const std::string& entry : entries) frames.push_back(OrderedJson::parse(entry));
  return report_of("frames", frames);
}

std::string bake_report(const std::vector<TableRecord>& records) {
  OrderedJson tables = OrderedJson::array();
  for (const TableRecord& record : records) {
    tables.push_back({{"job", record.job},
                      {"outputs", record.outputs},
                      {"skipped", record.skipped},
                      {"seconds", record.seconds},
                      {"photons", record.photons},
                      {"collisions", record.collisions},
                      {"error", std::ranges::max(record.row_errors)},
                      {"row_errors", record.row_errors}});
  }
  return report_of("luts", tables);
}

}  // namespace welkin
