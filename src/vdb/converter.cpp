// OpenVDB files to and from media/grids/voxel_stream.h. This is a program of its own because the
// library takes 40 ms to load, and trusts what it reads: a damaged file can crash it.
//
//   vdb-converter check|read FILE NAME
//   vdb-converter write FILE

// Debian 12's Boost names the value before an enum's first, which Clang 20 and later refuse.
#include <boost/mpl/aux_/static_cast.hpp>
#include <type_traits>
#undef BOOST_MPL_AUX_STATIC_CAST
#define BOOST_MPL_AUX_STATIC_CAST(T, value) static_cast<T>(std::is_enum_v<T> ? 0 : (value))

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>
#include <openvdb/openvdb.h>
#include <sys/resource.h>
#include <tbb/global_control.h>

#include <filesystem>
#include <fstream>

#include "core/random.h"
#include "media/grids/voxel_stream.h"
#include "welkin/error.h"

namespace welkin {
namespace {

namespace io = openvdb::io;
using openvdb::FloatGrid;
using openvdb::GridBase;

struct Entry {
  io::GridDescriptor descriptor;
  GridBase::Ptr grid;  ///< Only its metadata, until it is loaded.
  bool is_loaded = false;

  [[nodiscard]] const std::string& name() const { return descriptor.gridName(); }
  [[nodiscard]] bool is_volume() const {
    return grid->type() == FloatGrid::gridType() && grid->getGridClass() != openvdb::GRID_LEVEL_SET;
  }
  [[nodiscard]] std::string kind() const {
    if (is_volume()) return "a fog volume";
    if (grid->getGridClass() == openvdb::GRID_LEVEL_SET) return "a level set";
    if (grid->valueType().starts_with("pt")) return "a point grid";
    return "a grid of " + grid->valueType();
  }
};

/// `io::File` reads on past the end of a file that was cut short, and cannot tell grids of one name
/// apart in the order of the file.
class Reader : private io::Archive {
 public:
  explicit Reader(const std::string& path) : in_(path, std::ios::binary) {
    int64_t magic = 0;
    in_.read(reinterpret_cast<char*>(&magic), sizeof(magic));
    if (magic != openvdb::OPENVDB_MAGIC) throw Error("expected an OpenVDB file");
    in_.exceptions(std::ios::failbit | std::ios::badbit);
    in_.seekg(0);
    readHeader(in_);
    io::setStreamMetadataPtr(in_, stream_metadata_, false);
    setFormatVersion(in_);
    setLibraryVersion(in_);
    setDataCompression(in_);
    openvdb::MetaMap().readMeta(in_);
    const auto size = static_cast<int64_t>(std::filesystem::file_size(path));
    for (int32_t left = readGridCount(in_); left > 0; --left) list_next(size);
  }

  [[nodiscard]] std::vector<Entry>& entries() { return entries_; }

  const FloatGrid& load(Entry& entry) {
    read_whole(entry);
    if (entry.descriptor.isInstance()) {
      const auto parent = std::ranges::find_if(entries_, [&](const Entry& other) {
        return other.descriptor.uniqueName() == entry.descriptor.instanceParentName();
      });
      if (parent == entries_.end()) throw std::runtime_error("an instance of no grid");
      read_whole(*parent);
      entry.grid->setTree(parent->grid->baseTreePtr());
    }
    return static_cast<const FloatGrid&>(*entry.grid);
  }

 private:
  void list_next(int64_t file_size) {
    Entry& entry = entries_.emplace_back();
    entry.grid = entry.descriptor.read(in_);
    // A file that was written to a pipe has no offsets to skip by.
    if (!inputHasGridOffsets()) return read_whole(entry);
    const int64_t end = entry.descriptor.getEndPos();
    if (end > file_size || end <= in_.tellg()) throw std::ios::failure("no such offset");
    entry.descriptor.seekToGrid(in_);
    if (fileVersion() >= openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION)
      readGridCompression(in_);
    entry.grid->readMeta(in_);
    entry.descriptor.seekToEnd(in_);
  }

  void read_whole(Entry& entry) {
    if (std::exchange(entry.is_loaded, true)) return;
    if (inputHasGridOffsets()) entry.descriptor.seekToGrid(in_);
    readGrid(entry.grid, entry.descriptor, in_);
  }

  io::StreamMetadata::Ptr stream_metadata_ = std::make_shared<io::StreamMetadata>();
  std::ifstream in_;
  std::vector<Entry> entries_;
};

/// Names are the file's text, and go to a terminal.
std::string quoted(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return fmt::format("\"{:.80}\"", name);
}

/// `density[1]` is the second grid of that name.
std::string numbered_name(const std::vector<Entry>& entries, const Entry& entry) {
  return fmt::format("{}[{}]", entry.name(),
                     std::ranges::count(entries.data(), &entry, entry.name(), &Entry::name));
}

std::string contents_of(const std::vector<Entry>& entries) {
  constexpr size_t kMostListed = 30;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(entries.size(), kMostListed); ++i) {
    const Entry& entry = entries[i];
    const bool is_shared = std::ranges::count(entries, entry.name(), &Entry::name) > 1;
    names.push_back(fmt::format(
        "{} ({})", quoted(is_shared ? numbered_name(entries, entry) : entry.name()), entry.kind()));
  }
  if (entries.size() > kMostListed) names.emplace_back("and more");
  return names.empty() ? "no grids" : fmt::format("{}", fmt::join(names, ", "));
}

void check_limit(int64_t count, int64_t most, std::string_view what) {
  if (count > most) throw Error(fmt::format("expected at most {} {}, got {}", most, what, count));
}

std::vector<Entry*> choose(std::vector<Entry>& entries, const std::string& name) {
  std::vector<Entry*> chosen;
  const auto unless_chosen = [&](const auto& fits) {
    if (!chosen.empty()) return;
    for (Entry& entry : entries) {
      if (fits(entry)) chosen.push_back(&entry);
    }
  };
  unless_chosen([&](const Entry& entry) { return entry.name() == name && entry.is_volume(); });
  unless_chosen([&](const Entry& entry) {
    return name.starts_with(entry.name() + '[') && numbered_name(entries, entry) == name;
  });
  if (chosen.empty() && name == kUsualGridName) {
    unless_chosen([](const Entry& entry) {
      return entry.is_volume() && entry.grid->getGridClass() == openvdb::GRID_FOG_VOLUME;
    });
    unless_chosen([](const Entry& entry) { return entry.is_volume(); });
    if (!std::ranges::all_of(chosen, [&](Entry* e) { return e->name() == chosen[0]->name(); }))
      chosen.clear();
  }
  if (chosen.empty() || !chosen[0]->is_volume()) {
    throw Error(fmt::format("expected a fog volume of floats named {}, but the file holds {}",
                            quoted(name), contents_of(entries)));
  }
  check_limit(std::ssize(chosen), kMostGridsOfOneName, "grids of one name");
  // What the file claims lets a huge one be refused before it is read.
  for (const Entry* entry : chosen) {
    if (const auto count =
            entry->grid->getMetadata<openvdb::Int64Metadata>(GridBase::META_FILE_VOXEL_COUNT))
      check_limit(count->value(), kMostActiveVoxels, "active voxels");
  }
  return chosen;
}

class Channel {
 public:
  explicit Channel(const char* mode) : file_(fdopen(kVoxelStreamDescriptor, mode), &std::fclose) {
    if (!file_) throw Error("expected to be started by welkin");
  }

  template <class T>
  void put(const T& value) {
    if (std::fwrite(&value, sizeof(T), 1, file_.get()) != 1) throw Error("welkin has gone");
  }

  /// False at the end.
  template <class T>
  bool get(T& value) {
    return std::fread(&value, sizeof(T), 1, file_.get()) == 1;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

Index3 leaf_at(openvdb::Coord voxel) { return {voxel.x() >> 3, voxel.y() >> 3, voxel.z() >> 3}; }

float density_of(float value, openvdb::Coord voxel) {
  if (std::isfinite(value)) return std::max(value, 0.0F);
  throw Error(fmt::format("expected finite values, got {} in the voxel {}, {}, {}", value,
                          voxel.x(), voxel.y(), voxel.z()));
}

FloatGrid::ValueOnCIter active_tiles(const FloatGrid& grid) {
  FloatGrid::ValueOnCIter tile = grid.cbeginValueOn();
  tile.setMaxDepth(FloatGrid::ValueOnCIter::LEAF_DEPTH - 1);
  return tile;
}

GridHeader header_of(const FloatGrid& grid) {
  if (!grid.transform().isLinear()) {
    throw Error(fmt::format("expected a linear transform, got a {}; resample the grid",
                            grid.transform().mapType()));
  }
  GridHeader header;
  const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
  if (!std::isnormal(matrix.getMat3().det()) || !matrix.getTranslation().isFinite())
    throw Error("expected a transform that gives the voxels a size and a place");
  for (int i = 0; i < 12; ++i) header.world_from_index[i / 3][i % 3] = matrix(i / 3, i % 3);
  const openvdb::CoordBBox box = grid.evalActiveVoxelBoundingBox();
  for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
    header.low[axis] = box.min()[axis];
    header.high[axis] = box.max()[axis];
    check_limit(int64_t{header.high[axis]} - header.low[axis] + 1, kMostVoxelsAcross,
                "voxels from side to side");
    check_limit(std::abs(int64_t{header.low[axis]}), 1 << 30, "voxels from the grid's origin");
  }
  for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) header.leaves += leaf->isEmpty() ? 0 : 1;
  for (auto tile = active_tiles(grid); tile; ++tile)
    header.leaves += static_cast<int64_t>(tile.getVoxelCount() / kLeafVoxels);
  return header;
}

/// Inactive voxels are clear air, whatever they hold.
void send_leaves(const FloatGrid& grid, Channel& channel) {
  for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
    if (leaf->isEmpty()) continue;
    LeafValues values{};
    for (auto voxel = leaf->cbeginValueOn(); voxel; ++voxel)
      values[voxel.pos()] = density_of(*voxel, voxel.getCoord());
    channel.put(LeafHeader{leaf_at(leaf->origin())});
    channel.put(values);
  }
  for (auto tile = active_tiles(grid); tile; ++tile) {
    const Index3 first = leaf_at(tile.getCoord());
    const float value = density_of(*tile, tile.getCoord());
    const int side = tile.getBoundingBox().dim().x() / kLeafSide;
    for (int i = 0; i < side * side * side; ++i) {
      channel.put(LeafHeader{
          {first[0] + i / side / side, first[1] + i / side % side, first[2] + i % side}, value});
    }
  }
}

/// A damaged length would ask for gigabytes. No sound file unpacks to more than this.
void limit_memory([[maybe_unused]] uintmax_t file_bytes) {
#ifndef WELKIN_SANITIZED
  constexpr rlim_t kFloorBytes = rlim_t{1} << 30U;
  constexpr rlim_t kMostExpansion = 64;
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, kFloorBytes + kMostExpansion * file_bytes);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

void read_file(const std::string& path, const std::string& name, bool with_voxels) try {
  limit_memory(std::filesystem::file_size(path));
  Reader reader(path);
  const std::vector<Entry*> chosen = choose(reader.entries(), name);
  if (!with_voxels) return;
  Channel channel("w");
  int64_t voxels = 0;
  int64_t leaves = 0;
  for (Entry* entry : chosen) {
    const FloatGrid& grid = reader.load(*entry);
    check_limit(voxels += static_cast<int64_t>(grid.activeVoxelCount()), kMostActiveVoxels,
                "active voxels");
    const GridHeader header = header_of(grid);
    check_limit(leaves += header.leaves, kMostLeaves, "blocks of 8x8x8 with active voxels");
    channel.put(header);
    send_leaves(grid, channel);
  }
} catch (const Error&) {
  throw;
} catch (const std::ios::failure&) {
  throw Error("the file is damaged or cut short");
} catch (const std::bad_alloc&) {
  throw Error("the file is damaged, or too large for this machine's memory");
} catch (const std::exception& error) {
  throw Error("the file is damaged, or too new for this OpenVDB: " + quoted(error.what()));
}

/// `io::File` does not notice a full disk.
class Writer : private io::Archive {
 public:
  void save(const std::string& path, const FloatGrid::ConstPtr& grid, uint64_t digest) const {
    constexpr int kTagOffset = 21;
    std::ofstream out(path, std::ios::binary);
    openvdb::MetaMap about;
    about.insertMeta("creator", openvdb::StringMetadata("welkin"));
    write(out, openvdb::GridCPtrVec{grid}, true, about);
    // The file's UUID is random. One that follows from the voxels makes equal scenes equal files.
    const uint64_t more = mix_bits(digest);
    out.seekp(kTagOffset) << fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", digest >> 32U,
                                         digest >> 16U & 0xffffU, digest & 0xffffU, more >> 48U,
                                         more & 0xffffffffffffU);
    out.close();
    if (!out) throw Error("cannot write: " + std::generic_category().message(errno));
  }
};

template <class T>
uint64_t add_to_digest(uint64_t digest, const T& value) {
  return mix_bits(
      digest ^ std::hash<std::string_view>()({reinterpret_cast<const char*>(&value), sizeof(T)}));
}

/// Takes one grid of cubic voxels, and leaves until the stream ends.
void write_file(const std::string& path) {
  Channel channel("r");
  GridHeader header;
  if (!channel.get(header)) throw Error("welkin has gone");
  // Made by name, so that the library's code is used and none is compiled here.
  const auto grid =
      std::static_pointer_cast<FloatGrid>(GridBase::createGrid(FloatGrid::gridType()));
  grid->setName(kUsualGridName);
  grid->setGridClass(openvdb::GRID_FOG_VOLUME);
  grid->setTransform(
      openvdb::math::Transform::createLinearTransform(header.world_from_index[0][0]));
  grid->transform().postTranslate(openvdb::Vec3d(header.world_from_index[3].data()));
  uint64_t digest = add_to_digest(0, header);
  LeafValues values;
  for (LeafHeader next; channel.get(next) && channel.get(values);) {
    digest = add_to_digest(add_to_digest(digest, next), values);
    const openvdb::Coord corner(next.leaf[0] * kLeafSide, next.leaf[1] * kLeafSide,
                                next.leaf[2] * kLeafSide);
    if (std::ranges::count(values, values[0]) == kLeafVoxels) {
      grid->tree().addTile(1, corner, values[0], true);
      continue;
    }
    auto& leaf = *grid->tree().touchLeaf(corner);
    for (openvdb::Index i = 0; i < kLeafVoxels; ++i) {
      if (values[i] > 0) leaf.setValueOn(i, values[i]);
    }
  }
  Writer().save(path, grid, digest);
}

}  // namespace
}  // namespace welkin

int main(int count, char** arguments) try {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  const tbb::global_control alone(tbb::global_control::max_allowed_parallelism, 1);
  const rlimit no_core_dumps{};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  openvdb::initialize();
  if (words.size() == 3) {
    welkin::read_file(words[1], words[2], words[0] == "read");
  } else if (words.size() == 2) {
    welkin::write_file(words[1]);
  } else {
    throw welkin::Error("expected to be started by welkin");
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return welkin::kConverterRefused;
}
