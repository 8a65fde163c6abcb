#include <fmt/format.h>

#include "api/data.h"
#include "core/parallel.h"
#include "output/output_set.h"
#include "output/pass_values.h"
#include "output/save.h"

namespace welkin {
namespace {

std::span<const float> samples_of(const Image& image) {
  return {&image.pixels().front().r, 3 * image.pixels().size()};
}

}  // namespace

Pass Frame::Data::rendered_pass(const std::string& name) const {
  const Pass pass = pass_named(name);
  if (passes.contains(pass)) return pass;
  throw Error(fmt::format(R"(expected one of the passes that were rendered, got "{}")", name));
}

void Frame::Data::check_exposed(const std::string& place) const {
  if (linear_only)
    throw Error(place + ": expected a frame with an exposure, got a linear_only one");
}

std::vector<std::string> Frame::Data::save(const std::vector<PictureFile>& files) const {
  Claims claims = inputs;
  for (const PictureFile& file : files) {
    if (file.is_exposed()) check_exposed(file.path);
    claims.claim(file.path);
  }
  std::vector<std::string> warnings;
  with_threads(0, [&] {
    OutputSet outputs;
    for (const PictureFile& file : files) {
      std::ranges::move(
          save_rendering(*this, scene_json, outputs.add(file.path), {}, file.contents),
          std::back_inserter(warnings));
    }
    outputs.commit();
  });
  return warnings;
}

Frame::Frame(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

int Frame::width() const { return data_->image.width(); }
int Frame::height() const { return data_->image.height(); }

std::span<const float> Frame::pixels() const { return samples_of(data_->image); }

std::vector<float> Frame::alpha() const {
  std::vector<float> alpha;
  if (!data_->scene.is_transparent()) return alpha;
  for (const Matte matte : data_->matte.pixels()) alpha.push_back(matte.opacity);
  return alpha;
}

Pixels<uint8_t> Frame::codes() const {
  data_->check_exposed("codes");
  Pixels<uint8_t> result{width(), height(), data_->scene.is_transparent() ? 4 : 3, {}};
  with_threads(0, [&] { result.samples = develop_codes(*data_); });
  return result;
}

Pixels<float> Frame::pass(const std::string& name) const {
  const Pass pass = data_->rendered_pass(name);
  if (const Image* colors = colors_of(*data_, pass)) {
    const std::span<const float> samples = samples_of(*colors);
    return {width(), height(), 3, {samples.begin(), samples.end()}};
  }
  const Raster<float> values = values_of(*data_, pass);
  return {values.width(), values.height(), 1, {values.pixels().begin(), values.pixels().end()}};
}

std::optional<Light> Frame::light() const {
  if (!data_->light || !data_->report) return std::nullopt;
  const Vec3 direction = data_->scene.target_axes().from_world(data_->sun_direction);
  const Rgb color = data_->light->sun_color();
  return Light{{direction.x, direction.y, direction.z},
               {color.r, color.g, color.b},
               luminance(data_->light->sun_lux),
               data_->light->sky_lux};
}

std::string Frame::report() const {
  if (!data_->report)
    throw Error("report: expected a frame whose sky was measured, got a pixels_only one");
  return *data_->report;
}

std::vector<std::string> Frame::save(const std::filesystem::path& path) const {
  return data_->save(plan_files(data_->scene, {path.string()}));
}

std::vector<std::string> Frame::save_pass(const std::string& name,
                                          const std::filesystem::path& path) const {
  return data_->save(plan_files(data_->scene, {}, {{data_->rendered_pass(name), path.string()}}));
}

}  // namespace welkin
