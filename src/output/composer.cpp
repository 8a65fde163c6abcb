#include "output/composer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/overloaded.h"
#include "output/picture_file.h"
#include "output/report.h"
#include "welkin/error.h"

namespace welkin {
namespace {

const Variation* variation_in(const PictureLayout& layout) {
  if (const auto* sheet = std::get_if<ContactSheet>(&layout)) return sheet;
  return std::get_if<CardAtlas>(&layout);
}

}  // namespace

std::string key_of(const PictureLayout& layout) {
  if (const auto* region = std::get_if<PictureRegion>(&layout))
    return fmt::format("{},{},{},{}", region->x, region->y, region->width, region->height);
  const Variation* variation = variation_in(layout);
  if (variation == nullptr) return {};
  return fmt::format("{} {} {}={}", layout.index(), variation->columns, variation->path,
                     fmt::join(variation->values, "\n"));
}

Composer::Composer(const SceneSettings& scene, const PictureLayout& layout, const SceneLoader& load,
                   RenderContext& context)
    : scene_(scene), layout_(layout) {
  match(
      layout, [](std::monostate /*whole*/) {},
      [&](const PictureRegion& region) { plan_crop(region); },
      [&](const auto& variation) { grid_ = CellGrid::of(variation, scene.image); });
  if (const Variation* variation = variation_in(layout)) {
    plan_cells(*variation, load, context);
  } else {
    films_.emplace_back(scene, context);
  }
}

void Composer::plan_crop(const PictureRegion& region) {
  if (scene_.has_separate_faces())
    throw Error(R"(--region: expected a camera.layout of one file, got "faces")");
  const ImageSettings& image = scene_.image;
  if (region.x < 0 || region.y < 0 || region.width < 1 || region.height < 1 ||
      region.width > image.width - region.x || region.height > image.height - region.y) {
    throw Error(
        fmt::format("--region: expected X,Y,WIDTH,HEIGHT within the picture of {}x{}, got {}",
                    image.width, image.height, key()));
  }
  crop_ = {region.x, region.y, region.width, region.height};
}

void Composer::plan_cells(const Variation& variation, const SceneLoader& load,
                          RenderContext& context) {
  const std::string_view flag = is_sheet() ? "--sheet" : "--atlas";
  const auto check = [&](const SceneSettings& scene) {
    if (std::holds_alternative<Cubemap>(scene.camera))
      throw Error(fmt::format(R"({}: expected a camera with one view, got "cubemap")", flag));
    if (is_sheet()) return;
    if (scene.has_real_units() || scene.is_transparent() != scene_.is_transparent())
      throw Error(
          R"(--atlas: expected one sky.type for all cells, and not "physical"; --sheet shows any)");
  };
  check(scene_);
  const std::vector<std::string> known = load({}).warnings;
  for (const std::string& value : variation.values) {
    LoadedScene cell = load({variation.path + "=" + value});
    check(cell.settings);
    cell.settings.image.width = grid_.cell_width;
    cell.settings.image.height = grid_.cell_height;
    films_.emplace_back(cell.settings, context);
    for (const std::string& warning : cell.warnings) {
      if (std::ranges::count(known, warning) + std::ranges::count(warnings_, warning) == 0)
        warnings_.push_back(warning);
    }
  }
  scene_.image.width = grid_.width();
  scene_.image.height = grid_.height();
  if (!is_sheet()) return;
  // Its values are as they will be shown.
  scene_.sky = ColorSky();
  scene_.output = {};
}

void Composer::check_passes(const Passes& passes) const {
  for (const Pass pass : passes) {
    if (is_sheet())
      throw Error(fmt::format(R"(--sheet: expected no passes, got "{}")", name_of(pass)));
    if (variation_in(layout_) != nullptr && (pass == Pass::kShadow || pass == Pass::kClear))
      throw Error(fmt::format(R"(--atlas: expected passes of the clouds themselves, got "{}")",
                              name_of(pass)));
    for (const Film& film : films_) check_pass(film.scene(), pass, "passes");
  }
}

Camera Composer::camera() const {
  return crop_ ? scene_.make_camera().cropped(*crop_) : scene_.make_camera();
}

RenderedFrame Composer::render(FrameRequest request) {
  request.scope.crop = crop_;
  const Variation* variation = variation_in(layout_);
  return variation != nullptr ? render_cells(*variation, request) : films_.front().render(request);
}

RenderedFrame Composer::render_cells(const Variation& variation, const FrameRequest& request) {
  RenderedFrame whole{{camera(), {}, {}}, scene_};
  const auto count = static_cast<double>(films_.size());
  for (size_t i = 0; i < films_.size(); ++i) {
    const auto done = static_cast<double>(i);
    const RenderedFrame picture = films_[i].render(
        {request.frame, request.passes, is_sheet(),
         part_of(request.on_progress, done / count, (done + 1) / count), request.scope});
    is_sheet() ? add_to_sheet(picture, grid_, i, variation, whole)
               : add_to_atlas(picture, grid_.cell(i), whole);
    whole.cells.push_back({variation.values[i], grid_.cell(i),
                           request.scope.report ? frame_report(&picture, {}) : ""});
  }
  return whole;
}

}  // namespace welkin
