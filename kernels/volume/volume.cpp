#include "kernels/volume/volume.hpp"

#include <algorithm>

#include "kernels/image/extremes.hpp"

namespace flowbake {
namespace {

double cofactor(const Affine3& map, int row, int column) {
  const Vector3& a = map.rows[(row + 1) % 3];
  const Vector3& b = map.rows[(row + 2) % 3];
  return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

}  // namespace

Affine3 Affine3::scaling(Vector3 by, Vector3 then_shift) {
  return {{{{by[0], 0, 0}, {0, by[1], 0}, {0, 0, by[2]}}}, then_shift};
}

Vector3 Affine3::operator()(Vector3 point) const {
  Vector3 image{};
  for (int i = 0; i < 3; ++i) {
    image[i] = rows[i][0] * point[0] + rows[i][1] * point[1] + rows[i][2] * point[2] + shift[i];
  }
  return image;
}

Affine3 Affine3::operator*(const Affine3& first) const {
  Affine3 both{{}, (*this)(first.shift)};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      for (int k = 0; k < 3; ++k) both.rows[i][j] += rows[i][k] * first.rows[k][j];
    }
  }
  return both;
}

double Affine3::determinant() const {
  return rows[0][0] * cofactor(*this, 0, 0) + rows[0][1] * cofactor(*this, 0, 1) + rows[0][2] * cofactor(*this, 0, 2);
}

Affine3 Affine3::inverse() const {
  Affine3 back;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) back.rows[i][j] = cofactor(*this, j, i) / determinant();
  }
  back.shift = back({-shift[0], -shift[1], -shift[2]});
  return back;
}

double Affine3::step(int axis) const {
  return std::sqrt(rows[0][axis] * rows[0][axis] + rows[1][axis] * rows[1][axis] + rows[2][axis] * rows[2][axis]);
}

bool Affine3::keeps_axes() const {
  constexpr double kCrumb = 1e-6;  // of a quarter turn made in floats
  for (int axis = 0; axis < 3; ++axis) {
    const auto has_share = [&](const Vector3& row) { return std::abs(row[axis]) > kCrumb * step(axis); };
    if (std::ranges::count_if(rows, has_share) != 1) return false;
  }
  return true;
}

void Box::add(const Box& other) {
  for (int i = 0; i < 3; ++i) {
    low[i] = std::min(low[i], other.low[i]);
    high[i] = std::max(high[i], other.high[i]);
  }
}

Box Box::grown(double by) const {
  return {{low[0] - by, low[1] - by, low[2] - by}, {high[0] + by, high[1] + by, high[2] + by}};
}

Box Box::within(const Box& other) const {
  Box part;
  for (int i = 0; i < 3; ++i) {
    part.low[i] = std::max(low[i], other.low[i]);
    part.high[i] = std::min(high[i], other.high[i]);
  }
  return part.empty() ? Box{} : part;
}

Box Box::through(const Affine3& map) const {
  if (empty()) return {};
  Box image{map.shift, map.shift};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      image.low[i] += std::min(map.rows[i][j] * low[j], map.rows[i][j] * high[j]);
      image.high[i] += std::max(map.rows[i][j] * low[j], map.rows[i][j] * high[j]);
    }
  }
  return image;
}

float* Volume::allocate() { return owned.emplace_back(std::make_unique<float[]>(kBlockVoxels * components)).get(); }

float* Volume::touch(Index3 voxel) {
  Block& block = blocks[Block::holding(voxel)];
  if (block.values == nullptr) block.values = allocate();
  block.activate(Block::offset_of(voxel));
  return const_cast<float*>(block.values) + Block::offset_of(voxel) * components;
}

int64_t Volume::drop_non_finite() {
  if (is_finite) return 0;
  const auto count = static_cast<size_t>(components);
  int64_t dropped = 0;
  for (auto& [index, block] : blocks) {
    if (all_finite({block.values, kBlockVoxels * count})) continue;
    for (int i = 0; i < kBlockVoxels; ++i) {
      if (!block.is_active(i) || all_finite({block.values + i * count, count})) continue;
      block.active[i >> 6] ^= uint64_t{1} << (i & 63);
      ++dropped;
    }
  }
  return dropped;
}

Box Volume::active_box() const {
  Box box;
  for (const auto& [index, block] : blocks) {
    for (int i = 0; i < kBlockVoxels; ++i) {
      if (!block.is_active(i)) continue;
      const Vector3 centre{8.0 * index[0] + (i >> 6), 8.0 * index[1] + (i >> 3 & 7), 8.0 * index[2] + (i & 7)};
      box.add({centre, centre});
    }
  }
  return box;
}

float Volume::maximum() const {
  float greatest = 0;
  for (const auto& [index, block] : blocks) {
    for (int i = 0; i < kBlockVoxels; ++i) {
      if (block.values[i * components] > greatest && block.is_active(i)) greatest = block.values[i * components];
    }
  }
  return greatest;
}

}  // namespace flowbake
