#include "media/grids/grid_field.h"

namespace welkin {
namespace {

constexpr std::array kVoxelAxes{&Vec3::x, &Vec3::y, &Vec3::z};

/// From a grid's indices to the file's world, stood upright.
struct Lattice {
  Lattice(const GridHeader& header, UpAxis up) {
    const auto upright = [&](int row) {
      const auto [x, y, z] = header.world_from_index[row];
      return up == UpAxis::kY ? Vec3{x, -z, y} : Vec3{x, y, z};
    };
    steps = {upright(0), upright(1), upright(2)};
    origin = upright(3);
  }

  std::array<Vec3, 3> steps;
  Vec3 origin;
};

constexpr Box kNoBox{{1e300, 1e300, 1e300}, {-1e300, -1e300, -1e300}};

void grow_box(Box& box, Vec3 point) {
  for (const auto axis : kVoxelAxes) {
    box.low_m.*axis = std::min(box.low_m.*axis, point.*axis);
    box.high_m.*axis = std::max(box.high_m.*axis, point.*axis);
  }
}

Vec3 corner_of(const Box& box, int corner) {
  return {(corner & 1) != 0 ? box.high_m.x : box.low_m.x,
          (corner & 2) != 0 ? box.high_m.y : box.low_m.y,
          (corner & 4) != 0 ? box.high_m.z : box.low_m.z};
}

/// Round the active voxels' middles, and `margin` voxels further. It is in the file's units.
Box box_round(std::span<const GridPyramid> grids, UpAxis up, double margin) {
  Box box = kNoBox;
  for (const GridPyramid& grid : grids) {
    const Lattice lattice(grid.header, up);
    const auto moved = [](Index3 v, double by) { return Vec3{v[0] + by, v[1] + by, v[2] + by}; };
    const Box indices{moved(grid.header.low, -margin), moved(grid.header.high, margin)};
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 i = corner_of(indices, corner);
      grow_box(box, lattice.origin + lattice.steps[0] * i.x + lattice.steps[1] * i.y +
                        lattice.steps[2] * i.z);
    }
  }
  return box;
}

/// No sum of the grids' values exceeds this.
double most_of_sum(const GridVolume& volume) {
  double most = 0;
  for (const GridPyramid& grid : volume) {
    const Box own = box_round({&grid, 1}, UpAxis::kZ, 1);
    double sum = 0;
    for (const GridPyramid& other : volume) {
      const Box box = box_round({&other, 1}, UpAxis::kZ, 1);
      const auto overlaps = [&](double Vec3::*axis) {
        return box.low_m.*axis < own.high_m.*axis && own.low_m.*axis < box.high_m.*axis;
      };
      if (std::ranges::all_of(kVoxelAxes, overlaps)) sum += other.most;
    }
    most = std::max(most, sum);
  }
  return most;
}

PlacedPyramid place_pyramid(const GridPyramid& grid, UpAxis up, double scale, Vec3 middle,
                            double most) {
  const Lattice lattice(grid.header, up);
  const auto& [a, b, c] = lattice.steps;
  const double per_volume = 1 / (dot(a, cross(b, c)) * scale);
  const std::array rows{cross(b, c) * per_volume, cross(c, a) * per_volume,
                        cross(a, b) * per_volume};
  const Vec3 offset_m = (middle - lattice.origin) * scale;
  return {&grid,
          rows,
          {dot(rows[0], offset_m), dot(rows[1], offset_m), dot(rows[2], offset_m)},
          static_cast<float>(1 / std::max({length(rows[0]), length(rows[1]), length(rows[2])})),
          static_cast<float>(scale * std::max({length(a), length(b), length(c)})),
          static_cast<float>(grid.most / most)};
}

}  // namespace

std::optional<PlannedGrid> place_grid(const GridLayer& layer,
                                      std::shared_ptr<const GridVolume> volume,
                                      const NoiseSource& noise, uint32_t seed) {
  // A cloud that is blurred over more than this grows, and its light changes.
  constexpr double kWidestFreePaths = 1;
  constexpr float kDetailCellVoxels = 6;
  if (volume->empty() || layer.extinction_per_m == 0) return {};
  const Box active = box_round(*volume, layer.up, 0.5);
  const Vec3 size = active.high_m - active.low_m;
  const Vec3 middle = active.low_m + size * 0.5;
  const double scale = layer.width_m ? *layer.width_m / std::max(size.x, size.y) : layer.scale;
  const Frame3 turned = look_toward(radians(layer.turn_deg), 0);
  const auto on_map = [&](Vec3 offset) {
    return (turned.right * offset.x + turned.forward * offset.y + Vec3{0, 0, offset.z}) * scale;
  };
  const Vec3 middle_m = layer.at ? Vec3{layer.at->position_m().x, layer.at->position_m().y,
                                        layer.base_m + size.z / 2 * scale}
                                 : layer.position_m + on_map(middle);
  const Box support = box_round(*volume, layer.up, 1);
  Box box_m = kNoBox;
  for (int corner = 0; corner < 8; ++corner)
    grow_box(box_m, middle_m + on_map(corner_of(support, corner) - middle));
  if (box_m.high_m.z <= 0) return {};

  const double most = most_of_sum(*volume);
  const double usual = std::ranges::max_element(*volume, {}, &GridPyramid::usual)->usual;
  const auto field = std::make_shared<GridField>();
  for (const GridPyramid& grid : *volume)
    field->grids.push_back(place_pyramid(grid, layer.up, scale, middle, most));
  field->volume = std::move(volume);
  field->middle_m = middle_m;
  field->east = {turned.right.x, turned.right.y};
  if (layer.repeat) field->period_m = {size.x * scale, size.y * scale};
  field->usual_density = static_cast<float>(usual / most);
  // Paths mostly ask for the widest, and a whole level takes one lookup where a blend takes two.
  const double voxel_m = field->grids[0].longest_voxel_m;
  const double widest_m = kWidestFreePaths / (usual * layer.extinction_per_m);
  field->widest_voxel_m =
      static_cast<float>(voxel_m * std::exp2(std::floor(std::log2(widest_m / voxel_m))));
  field->detail = static_cast<float>(layer.detail);
  field->detail_cell_m = kDetailCellVoxels * field->grids[0].shortest_voxel_m;
  if (layer.detail > 0) field->noise = noise();
  field->seed = seed;
  const auto field_at = [field](const Moment& /*moment*/) -> Field {
    return
        [field](const FieldPoints& points, FieldValues& values) { field->sample(points, values); };
  };
  PlannedGrid planned;
  planned.plan.wind = layer.wind.value_or(Wind{0, 0});
  planned.plan.extinction_per_m = layer.extinction_per_m * most;
  planned.plan.albedo = layer.albedo;
  planned.plan.phase = layer.phase;
  planned.shape = {field_at, box_m.low_m.z, box_m.high_m.z};
  if (!layer.repeat) planned.shape.box = box_m;
  return planned;
}

}  // namespace welkin
