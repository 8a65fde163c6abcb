#include "media/grids/volume.h"

#include "media/grids/converter_process.h"
#include "welkin/error.h"

namespace welkin {
namespace {

float usual_value(const Leaves& leaves) {
  constexpr int kStride = 7;  // A sample will do.
  double sum = 0;
  double squares = 0;
  for (const Leaves::Leaf& leaf : leaves.all()) {
    for (int i = 0; i<kLeafVoxels; i += leaves.all().size()> 1000 ? kStride : 1) {
      const double value = leaf.most * (leaf.codes != nullptr ? leaf.codes[i] / 65535.0 : 1);
      sum += value;
      squares += value * value;
    }
  }
  return static_cast<float>(sum > 0 ? squares / sum : leaves.all()[0].most);
}

Leaves receive_leaves(ConverterProcess& converter, int64_t count) {
  Leaves leaves(count);
  for (; count > 0; --count) {
    const auto next = converter.get<LeafHeader>();
    leaves.add(next.is_even() ? Leaves::Leaf{next.leaf, next.even_value}
                              : leaves.encode(next.leaf, converter.get<LeafValues>()));
  }
  return leaves;
}

}  // namespace

GridPyramid::GridPyramid(const GridHeader& of, Leaves leaves)
    : header(of),
      most(std::ranges::max(leaves.all(), {}, &Leaves::Leaf::most).most),
      usual(usual_value(leaves)) {
  int across = 1;
  for (int axis = 0; axis < 3; ++axis)
    across = std::max(across, header.high[axis] - header.low[axis] + 1);
  fine.emplace_back(leaves, most);
  do {
    leaves = leaves.halved();
    fine.emplace_back(leaves, most);
    soft.emplace_back(leaves.blurred(), most);
  } while ((across /= 2) > kLeafSide);
}

GridFile::GridFile(std::filesystem::path file, std::string grid_name)
    : path(std::move(file)), name(std::move(grid_name)) {
  std::error_code left_to_the_reader;
  written = std::filesystem::last_write_time(path, left_to_the_reader);
  bytes = std::filesystem::file_size(path, left_to_the_reader);
  if (auto real = std::filesystem::canonical(path, left_to_the_reader); !real.empty())
    path = std::move(real);
}

void check_grid_file(const std::filesystem::path& path, const std::string& name) {
  open_input(path);
  ConverterProcess(path, {"check", path, name}).finish();
}

GridVolume read_grid_file(const std::filesystem::path& path, const std::string& name) {
  open_input(path);
  ConverterProcess converter(path, {"read", path, name});
  std::vector<std::pair<GridHeader, Leaves>> grids;
  while (converter.has_more()) {
    const auto header = converter.get<GridHeader>();
    grids.emplace_back(header, receive_leaves(converter, header.leaves));
  }
  // Its memory is free before the bricks take theirs.
  converter.finish();
  GridVolume volume;
  try {
    for (auto& [header, leaves] : grids) {
      if (!leaves.all().empty()) volume.emplace_back(header, std::move(leaves));
    }
  } catch (const Error& error) {
    fail_to_read(path, error.what());
  }
  return volume;
}

}  // namespace welkin
