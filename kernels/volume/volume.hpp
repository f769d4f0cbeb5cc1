// Sparse voxels as plain data, laid out so that a reader can lend its own buffers.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

namespace flowbake {

using Vector3 = std::array<double, 3>;
using Index3 = std::array<int, 3>;

/// A linear map followed by a shift.
struct Affine3 {
  std::array<Vector3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector3 shift{};

  static Affine3 scaling(Vector3 by, Vector3 then_shift = {});
  static Affine3 translation(Vector3 by) { return scaling({1, 1, 1}, by); }

  Vector3 operator()(Vector3 point) const;
  /// Applies `first`, then this.
  Affine3 operator*(const Affine3& first) const;
  [[nodiscard]] double determinant() const;
  [[nodiscard]] Affine3 inverse() const;
  /// How long a unit step along an axis becomes.
  [[nodiscard]] double step(int axis) const;
  /// True if each axis is laid along an axis.
  [[nodiscard]] bool keeps_axes() const;
};

struct Box {
  Vector3 low{INFINITY, INFINITY, INFINITY};
  Vector3 high{-INFINITY, -INFINITY, -INFINITY};

  [[nodiscard]] bool empty() const { return !(low[0] <= high[0] && low[1] <= high[1] && low[2] <= high[2]); }
  void add(const Box& other);
  [[nodiscard]] Box grown(double by) const;
  /// The part of this box that lies in another.
  [[nodiscard]] Box within(const Box& other) const;
  /// The box round this one's image.
  [[nodiscard]] Box through(const Affine3& map) const;
};

inline constexpr int kBlockSide = 8;
inline constexpr int kBlockVoxels = kBlockSide * kBlockSide * kBlockSide;

/// A cube of voxels, with z running fastest and x slowest.
struct Block {
  const float* values = nullptr;              // a voxel's components lie together
  std::array<uint64_t, kBlockSide> active{};  // a word for each x

  static int offset_of(Index3 voxel) { return (voxel[0] & 7) << 6 | (voxel[1] & 7) << 3 | (voxel[2] & 7); }
  /// A block's index is that of its first voxel over the side.
  static Index3 holding(Index3 voxel) { return {voxel[0] >> 3, voxel[1] >> 3, voxel[2] >> 3}; }
  [[nodiscard]] bool is_active(int offset) const { return (active[offset >> 6] >> (offset & 63) & 1) != 0; }
  void activate(int offset) { active[offset >> 6] |= uint64_t{1} << (offset & 63); }
};

struct HashIndex {
  size_t operator()(const Index3& index) const {
    return (static_cast<size_t>(index[0]) * 1000003 + static_cast<size_t>(index[1])) * 1009 +
           static_cast<size_t>(index[2]);
  }
};

/// The arrays' own comparison calls memcmp.
struct SameIndex {
  bool operator()(const Index3& a, const Index3& b) const { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2]; }
};

/// Voxel centres lie at whole indices. Only active voxels have a value.
struct Volume {
  int components = 1;
  std::unordered_map<Index3, Block, HashIndex, SameIndex> blocks;
  std::vector<std::unique_ptr<float[]>> owned;
  bool is_finite = false;              // set by a reader that has looked at every value
  std::shared_ptr<const void> lender;  // keeps alive the values that are not owned

  /// Zeroed room for one block's values, which lives as long as the volume.
  float* allocate();
  /// Activates a voxel, making its block if need be, and gives its components. Only for a volume with no lender.
  float* touch(Index3 voxel);
  /// Switches off the voxels that hold NaN or infinity, and counts them.
  int64_t drop_non_finite();
  /// The centres of the active voxels.
  [[nodiscard]] Box active_box() const;
  /// The greatest active value, or 0 if that is greater.
  [[nodiscard]] float maximum() const;
};

}  // namespace flowbake
