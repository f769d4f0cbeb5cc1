#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "kernels/parallel.hpp"

namespace flowbake {

inline constexpr int kTileSide = 32;
inline constexpr int kTileCells = kTileSide * kTileSide;

/// A rectangle of cells.
struct Window {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  [[nodiscard]] Window grown(int by_x, int by_y) const {
    return {x - by_x, y - by_y, width + 2 * by_x, height + 2 * by_y};
  }
};

/// A sparse image in square tiles, whose row 0 is the northern edge. A missing tile holds no memory and reads as 0;
/// cells of an edge tile that lie beyond the image stay 0. Different threads may write different tiles.
template <typename T>
class Tiled {
 public:
  Tiled() = default;
  Tiled(int width, int height)
      : width_(width),
        height_(height),
        columns_((width + kTileSide - 1) / kTileSide),
        rows_((height + kTileSide - 1) / kTileSide),
        tiles_(static_cast<size_t>(columns_) * rows_) {}

  /// An image of the same size with no tiles.
  [[nodiscard]] Tiled blank() const { return {width_, height_}; }
  [[nodiscard]] Tiled clone() const {
    Tiled copy = blank();
    for_each_tile([&](int t) { std::copy_n(tile(t), kTileCells, copy.touch(t)); });
    return copy;
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] int tile_columns() const { return columns_; }
  [[nodiscard]] int tile_rows() const { return rows_; }
  [[nodiscard]] int tile_count() const { return columns_ * rows_; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  [[nodiscard]] bool has_tiles() const {
    return std::any_of(tiles_.begin(), tiles_.end(), [](const auto& cells) { return cells != nullptr; });
  }

  [[nodiscard]] int tile_at(int x, int y) const { return y / kTileSide * columns_ + x / kTileSide; }
  static int offset_at(int x, int y) { return y % kTileSide * kTileSide + x % kTileSide; }
  /// The part of the image that a tile covers.
  [[nodiscard]] Window window(int t) const {
    const int x = t % columns_ * kTileSide;
    const int y = t / columns_ * kTileSide;
    return {x, y, std::min(kTileSide, width_ - x), std::min(kTileSide, height_ - y)};
  }

  /// A tile's cells, row by row, or null.
  T* tile(int t) { return tiles_[t] ? tiles_[t]->data() : nullptr; }
  [[nodiscard]] const T* tile(int t) const { return tiles_[t] ? tiles_[t]->data() : nullptr; }
  /// A tile's cells, or zeros.
  [[nodiscard]] const T* view(int t) const { return tiles_[t] ? tiles_[t]->data() : kZeros.data(); }
  /// A tile's cells, made if they are missing.
  T* touch(int t) {
    if (!tiles_[t]) tiles_[t] = std::make_unique<Cells>();
    return tiles_[t]->data();
  }
  void drop(int t) { tiles_[t].reset(); }
  void swap_tile(int t, Tiled& other, int its) { tiles_[t].swap(other.tiles_[its]); }

  /// 0 outside the image.
  T operator()(int x, int y) const { return contains(x, y) ? view(tile_at(x, y))[offset_at(x, y)] : T{}; }
  T& touch(int x, int y) { return touch(tile_at(x, y))[offset_at(x, y)]; }

  /// Copies any rectangle, row by row, to `out`.
  void read(Window area, T* out) const {
    std::fill_n(out, static_cast<size_t>(area.width) * area.height, T{});
    const int right = std::min(width_, area.x + area.width);
    const int bottom = std::min(height_, area.y + area.height);
    for (int y = std::max(0, area.y); y < bottom; y += kTileSide - y % kTileSide) {
      for (int x = std::max(0, area.x); x < right; x += kTileSide - x % kTileSide) {
        const T* from = tile(tile_at(x, y));
        if (!from) continue;
        const int count = std::min(kTileSide - x % kTileSide, right - x);
        const int lines = std::min(kTileSide - y % kTileSide, bottom - y);
        T* to = out + static_cast<size_t>(y - area.y) * area.width + (x - area.x);
        for (int line = 0; line < lines; ++line) {
          std::copy_n(from + offset_at(x, y + line), count, to + static_cast<size_t>(line) * area.width);
        }
      }
    }
  }

  /// Calls body(t), in parallel, for each tile that exists.
  template <typename Body>
  void for_each_tile(const Body& body) const {
    parallel_for(tile_count(), [&](int t) {
      if (tiles_[t]) body(t);
    });
  }

  /// Calls body(x, y, offset in the tile) for each cell of the image in tile t.
  template <typename Body>
  void for_each_cell(int t, const Body& body) const {
    const Window area = window(t);
    for (int y = 0; y < area.height; ++y) {
      for (int x = 0; x < area.width; ++x) body(area.x + x, area.y + y, y * kTileSide + x);
    }
  }

 private:
  using Cells = std::array<T, kTileCells>;
  static constexpr Cells kZeros{};

  int width_ = 0;
  int height_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<std::unique_ptr<Cells>> tiles_;
};

using Plane = Tiled<float>;

}  // namespace flowbake
