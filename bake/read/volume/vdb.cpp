// The only file of the program that includes OpenVDB.
#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>
#include <openvdb/openvdb.h>
#include <openvdb/points/PointDataGrid.h>

#include <fstream>
#include <mutex>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/read/volume/volume_file.hpp"
#include "kernels/image/extremes.hpp"

namespace flowbake {
namespace {

namespace vdb = openvdb;

void start_openvdb() {
  vdb::initialize();
  // Blender stores its particles' flags in this type, which OpenVDB does not register.
  using Flags = vdb::points::TypedAttributeArray<int32_t, vdb::points::TruncateCodec>;
  if (!Flags::isRegistered()) Flags::registerType();
}

/// A line of the file's table of contents.
struct Entry {
  std::string unique_name;
  std::string type;
  std::string parent;  // the grid whose voxels this one shares
  bool half = false;
  int64_t start = 0;
  int64_t end = 0;
};

GridKind kind_of(const std::string& type) {
  if (type == "Tree_float_5_4_3" || type == "Tree_double_5_4_3") return GridKind::kScalar;
  if (type == "Tree_vec3s_5_4_3" || type == "Tree_vec3d_5_4_3") return GridKind::kVector;
  return type == "Tree_ptdataidx32_5_4_3" ? GridKind::kPoints : GridKind::kOther;
}

std::optional<Affine3> affine_of(const vdb::math::Transform& transform) {
  if (!transform.isLinear()) return {};
  const vdb::Mat4d matrix = transform.baseMap()->getAffineMap()->getMat4();
  Affine3 map;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) map.rows[i][j] = matrix(j, i);
    map.shift[i] = matrix(3, i);
  }
  return map;
}

std::optional<Index3> stated_index(const vdb::GridBase& grid, const char* key) {
  const auto stated = grid.getMetadata<vdb::Vec3IMetadata>(key);
  if (!stated) return {};
  return Index3{stated->value().x(), stated->value().y(), stated->value().z()};
}

GridInfo describe(const Entry& entry, const vdb::GridBase& header) {
  GridInfo info;
  info.name = vdb::io::GridDescriptor::stripSuffix(entry.unique_name);
  const size_t type_start = entry.type.find('_') + 1;
  info.kind = kind_of(entry.type);
  info.type = info.kind == GridKind::kPoints
                  ? "points"
                  : entry.type.substr(type_start, entry.type.find('_', type_start) - type_start);
  if (entry.half && info.kind != GridKind::kPoints) info.type += ", half";
  info.staggered = header.getGridClass() == vdb::GRID_STAGGERED;
  info.level_set = header.getGridClass() == vdb::GRID_LEVEL_SET;
  info.local_vectors = !header.isInWorldSpace();
  info.to_world = affine_of(header.transform());
  const auto low = stated_index(header, "file_bbox_min");
  const auto high = stated_index(header, "file_bbox_max");
  const auto to_vector = [](Index3 index) { return Vector3{1.0 * index[0], 1.0 * index[1], 1.0 * index[2]}; };
  if (low && high) info.active = Box{to_vector(*low), to_vector(*high)};
  if (header["file_voxel_size"]) info.blender_resolution = stated_index(header, "file_base_resolution");
  return info;
}

void number_repeated_names(std::vector<GridInfo>& grids) {
  std::map<std::string, int> counts;
  std::map<std::string, int> seen;
  for (const GridInfo& grid : grids) ++counts[grid.name];
  for (GridInfo& grid : grids) {
    if (counts[grid.name] > 1 || grid.name.empty()) grid.name += fmt::format("[{}]", seen[grid.name]++);
  }
}

/// Looks at each leaf as it is read, while it is in the cache. A pass of its own would wait for memory.
class CheckedVectors : public vdb::Vec3SGrid {
 public:
  [[nodiscard]] bool is_finite() const { return is_finite_; }

  using vdb::Vec3SGrid::readBuffers;
  void readBuffers(std::istream& stream) override {
    is_finite_ = true;
    for (auto leaf = tree().beginLeaf(); leaf; ++leaf) {
      leaf->readBuffers(stream, saveFloatAsHalf());
      is_finite_ = is_finite_ && all_finite({leaf->buffer().data()->asPointer(), size_t{3} * kBlockVoxels});
    }
  }

 private:
  bool is_finite_ = false;
};

/// Floats are lent as they lie; doubles are copied.
template <typename Tree>
void add_leaves(const Tree& tree, bool as_level_set, Volume& volume) {
  using Scalar = typename vdb::VecTraits<typename Tree::ValueType>::ElementType;
  for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
    const vdb::Coord origin = leaf->origin();
    Block& block = volume.blocks[Block::holding({origin.x(), origin.y(), origin.z()})];
    const auto* values = reinterpret_cast<const Scalar*>(leaf->buffer().data());
    if constexpr (std::is_same_v<Scalar, float>) {
      block.values = values;
    } else {
      float* copy = volume.allocate();
      std::transform(values, values + kBlockVoxels * volume.components, copy,
                     [](Scalar value) { return static_cast<float>(value); });
      block.values = copy;
    }
    // With no background to tell inside from outside, an inactive voxel says nothing.
    const bool all_count = as_level_set && tree.background() != vdb::zeroVal<typename Tree::ValueType>();
    for (int x = 0; x < kBlockSide; ++x) {
      block.active[x] = all_count ? ~uint64_t{0} : leaf->getValueMask().template getWord<vdb::Index64>(x);
    }
  }
}

template <typename Tree, typename Visit>
void for_each_tile(const Tree& tree, bool as_level_set, const Visit& visit) {
  using Value = typename Tree::ValueType;
  const auto walk = [&](auto tile) {
    for (tile.setMaxDepth(Tree::ValueAllCIter::LEAF_DEPTH - 1); tile; ++tile) {
      const Value value = *tile;
      const auto* parts = reinterpret_cast<const typename vdb::VecTraits<Value>::ElementType*>(&value);
      if (tile.isValueOn() || parts[0] < 0) visit(tile.getBoundingBox(), parts);
    }
  };
  as_level_set ? walk(tree.cbeginValueAll()) : walk(tree.cbeginValueOn());
}

template <typename Tree>
void add_tiles(const Tree& tree, bool as_level_set, const std::string& name, Volume& volume) {
  uint64_t voxels = volume.blocks.size() * kBlockVoxels;
  for_each_tile(tree, as_level_set, [&](const vdb::CoordBBox& box, const auto* /*parts*/) { voxels += box.volume(); });
  if (voxels > limits::kVolumeVoxels) {
    fail("{}: a grid has more than {} voxels. Crop it or resample it coarser.", name, limits::kVolumeVoxels);
  }
  std::map<std::array<uint32_t, 3>, Block> filled;  // by the value's bits, so that equal tiles share their memory
  for_each_tile(tree, as_level_set, [&](const vdb::CoordBBox& box, const auto* parts) {
    std::array<uint32_t, 3> bits{};
    for (int c = 0; c < volume.components; ++c) bits[c] = std::bit_cast<uint32_t>(static_cast<float>(parts[c]));
    Block& block = filled[bits];
    if (block.values == nullptr) {
      float* values = volume.allocate();
      for (int i = 0; i < kBlockVoxels * volume.components; ++i) {
        values[i] = std::bit_cast<float>(bits[i % volume.components]);
      }
      block.values = values;
      block.active.fill(~uint64_t{0});
      volume.is_finite = volume.is_finite && all_finite({values, static_cast<size_t>(volume.components)});
    }
    for (const vdb::Coord& index : vdb::CoordBBox(box.min() >> 3, box.max() >> 3)) {
      volume.blocks[{index.x(), index.y(), index.z()}] = block;
    }
  });
}

/// OpenVDB's own File reads a cut file without complaint, and gives up on all grids if it does not know one's type.
/// So the table of contents is read here, from a stream that throws.
class VdbFile : public VolumeFile, private vdb::io::Archive {
 public:
  explicit VdbFile(const std::filesystem::path& path) : name_(to_utf8(path)), buffer_(kBufferBytes) {
    stream_.rdbuf()->pubsetbuf(buffer_.data(), kBufferBytes);
    stream_.open(path, std::ios::binary);
    if (!stream_) fail("{}: cannot be opened. Check that it is an ordinary file and that you may read it.", name_);
    stream_.exceptions(std::ios::failbit | std::ios::badbit);
    guarded([&] {
      size_ = static_cast<int64_t>(std::filesystem::file_size(path));
      read_contents();
    });
    number_repeated_names(grids_);
  }

  [[nodiscard]] const std::vector<GridInfo>& grids() const override { return grids_; }

  Volume read_volume(size_t grid, bool as_level_set) override {
    Volume volume;
    volume.components = grids_[grid].kind == GridKind::kVector ? 3 : 1;
    guarded([&] {
      const vdb::GridBase::Ptr loaded = load(owner_of(entries_[grid]));
      const auto* checked = dynamic_cast<const CheckedVectors*>(loaded.get());
      volume.is_finite = checked != nullptr && checked->is_finite();
      loaded->apply<vdb::TypeList<vdb::FloatGrid, vdb::DoubleGrid, vdb::Vec3SGrid, vdb::Vec3DGrid>>([&](auto& typed) {
        volume.blocks.reserve(typed.tree().leafCount());
        add_leaves(typed.tree(), as_level_set, volume);
        add_tiles(typed.tree(), as_level_set, name_, volume);
      });
      volume.lender = loaded;
    });
    return volume;
  }

  std::vector<Particle> read_particles(size_t grid) override {
    std::vector<Particle> particles;
    guarded([&] {
      const auto points = vdb::gridPtrCast<vdb::points::PointDataGrid>(load(owner_of(entries_[grid])));
      if (!points) damaged("a grid is not of the type that it states");
      for (auto leaf = points->constTree().cbeginLeaf(); leaf; ++leaf) {
        const vdb::points::AttributeHandle<vdb::Vec3f> offsets(leaf->constAttributeArray("P"));
        for (auto point = leaf->beginIndexOn(); point; ++point) {
          const vdb::Vec3f at = offsets.get(*point) + point.getCoord().asVec3s();
          particles.push_back({at.x(), at.y(), at.z()});
        }
      }
    });
    return particles;
  }

 private:
  static constexpr int kBufferBytes = 1 << 16;

  [[noreturn]] void damaged(std::string_view cause) const {
    fail("{}: the file is damaged or cut short ({}). Bake or copy it again.", name_, cause);
  }

  template <typename Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& error) {
      constexpr size_t kLongestCause = 120;  // some quote the damaged bytes
      damaged(stream_.fail() ? "it ends too soon" : std::string_view(error.what()).substr(0, kLongestCause));
    }
  }

  template <typename Number>
  Number read_number() {
    Number number{};
    stream_.read(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  uint32_t read_length() {
    const auto length = read_number<uint32_t>();
    if (length > size_) damaged("it states a length greater than its own");
    return length;
  }

  std::string read_text() {
    std::string text(read_length(), '\0');
    stream_.read(text.data(), std::ssize(text));
    return text;
  }

  /// OpenVDB takes as much memory as a length states, so the lengths are checked before it reads them.
  void check_metadata(bool then_transform) {
    const std::streampos start = stream_.tellg();
    for (uint32_t left = read_length(); left > 0; --left) {
      read_text();
      const bool lists_leaves = read_text() == "__delayedload";
      const uint32_t length = read_length();
      const std::streampos value = stream_.tellg();
      if (lists_leaves && length > 0) read_length();
      stream_.seekg(value + std::streamoff{length});
    }
    if (then_transform) read_text();
    stream_.seekg(start);
  }

  Entry read_entry() {
    constexpr std::string_view kHalf = "_HalfFloat";
    Entry entry{.unique_name = read_text(), .type = read_text(), .parent = read_text()};
    entry.half = entry.type.ends_with(kHalf);
    if (entry.half) entry.type.resize(entry.type.size() - kHalf.size());
    read_number<std::array<int64_t, 2>>();  // where its header and its voxels start
    entry.end = read_number<int64_t>();
    entry.start = stream_.tellg();
    if (inputHasGridOffsets() && (entry.end > size_ || entry.end < entry.start)) {
      damaged(fmt::format("it has {} bytes, and a grid ends at {}", size_, entry.end));
    }
    return entry;
  }

  void read_contents() {
    if (size_ >= 8 && read_number<int64_t>() != vdb::OPENVDB_MAGIC) {
      fail("{}: is not an OpenVDB file, whatever its name says. Export it as .vdb, and do not zip it.", name_);
    }
    stream_.seekg(0);
    readHeader(stream_);
    // Told that it may, OpenVDB seeks past 64 bytes at every leaf, and each seek throws the buffer away.
    stream_state_->setSeekable(false);
    vdb::io::setStreamMetadataPtr(stream_, stream_state_, false);
    setFormatVersion(stream_);
    setLibraryVersion(stream_);
    setDataCompression(stream_);
    check_metadata(false);
    vdb::MetaMap().readMeta(stream_);
    for (int32_t left = readGridCount(stream_); left > 0; --left) {
      const Entry& entry = entries_.emplace_back(read_entry());
      vdb::FloatGrid header;
      readGridCompression(stream_);
      check_metadata(true);
      header.readMeta(stream_);
      header.readTransform(stream_);
      grids_.push_back(describe(entry, header));
      if (inputHasGridOffsets()) {
        stream_.seekg(entry.end);
      } else if (entry.parent.empty()) {
        load(entry);  // a file that was written as a stream does not say where a grid ends
      }
    }
  }

  [[nodiscard]] Entry owner_of(const Entry& entry) const {
    if (entry.parent.empty()) return entry;
    const auto parent = std::ranges::find(entries_, entry.parent, &Entry::unique_name);
    if (parent == entries_.end() || parent->type != entry.type) damaged("a grid shares the voxels of a missing one");
    return *parent;
  }

  vdb::GridBase::Ptr load(const Entry& entry) {
    vdb::GridBase::Ptr grid = entry.type == vdb::Vec3SGrid::gridType() ? std::make_shared<CheckedVectors>()
                                                                       : vdb::GridBase::createGrid(entry.type);
    grid->setSaveFloatAsHalf(entry.half);
    stream_.seekg(entry.start);
    readGrid(grid, vdb::io::GridDescriptor(entry.unique_name, entry.type, entry.half), stream_);
    if (inputHasGridOffsets() && stream_.tellg() != entry.end) damaged("a grid does not end where it should");
    return grid;
  }

  std::string name_;
  std::vector<char> buffer_;
  vdb::io::StreamMetadata::Ptr stream_state_ = std::make_shared<vdb::io::StreamMetadata>();
  std::ifstream stream_;
  int64_t size_ = 0;
  std::vector<Entry> entries_;
  std::vector<GridInfo> grids_;
};

}  // namespace

VolumeFile* flowbake_open_vdb(const std::filesystem::path& path) {
  static std::once_flag started;
  std::call_once(started, start_openvdb);
  return new VdbFile(path);
}

}  // namespace flowbake
