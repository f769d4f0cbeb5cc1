// The cells of a sparse image as the numbered nodes of a graph.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/image/periodic.hpp"

namespace flowbake {

/// A value for each node. Its memory is first touched, and zeroed, by all threads.
template <typename T>
class NodeValues {
 public:
  NodeValues() = default;
  explicit NodeValues(size_t size) : values_(new T[room_for(size)]) {
    parallel_blocks(0, size, [&](size_t begin, size_t end) { std::fill(data() + begin, data() + end, T{}); });
  }
  T* data() { return values_.get(); }
  [[nodiscard]] const T* data() const { return values_.get(); }
  T& operator[](size_t i) { return values_[i]; }
  const T& operator[](size_t i) const { return values_[i]; }

 private:
  // Under 32 MiB, glibc keeps what is freed, and a solve's arrays would leave holes. Untouched room costs no memory.
  static size_t room_for(size_t size) {
    constexpr size_t kLarge = (8 << 20) / sizeof(T);
    constexpr size_t kAlwaysReturned = (33 << 20) / sizeof(T);
    return size < kLarge ? size : std::max(size, kAlwaysReturned);
  }

  std::unique_ptr<T[]> values_;
};

/// Nodes are worked on in packs of this many.
inline constexpr uint32_t kPackNodes = 8;

/// Nodes on a grid, numbered row by row: first the red ones, whose x + y is even, then the black. Unused numbers fill
/// each colour up to whole packs, and one pack more.
struct NodeRows {
  NodeRows() = default;
  /// From each row's count of each colour. Leaves the columns to be filled in.
  NodeRows(const std::vector<std::array<uint32_t, 2>>& counts, int grid_width, Edges grid_edges);

  static int colour(int x, int y) { return (x + y) & 1; }
  [[nodiscard]] int height() const { return static_cast<int>(first.size()) - 1; }
  [[nodiscard]] uint32_t reds() const { return first.front()[1]; }
  /// An unused number, which stands for the value 0.
  [[nodiscard]] uint32_t ground() const { return size - 1; }

  int width = 0;
  Edges edges = Edges::kClosed;
  uint32_t size = 0;
  std::vector<std::array<uint32_t, 2>> first;  // of each colour in each row, and in one more
  NodeValues<uint16_t> columns;
};

struct CellNode {
  uint32_t number = 0;
  int x = 0;
  int y = 0;
  std::array<uint32_t, 4> around{};  // to the east, west, north and south; its own number where there is none
};

/// A node for each cell above 0. Red and black cannot take turns round a side of odd length, so there a spare node
/// stands between each two that meet across the edge, in a column or row beyond the image.
class CellNodes {
 public:
  explicit CellNodes(const Plane& cells, Edges edges = Edges::kClosed);

  [[nodiscard]] const NodeRows& rows() const { return rows_; }
  [[nodiscard]] size_t size() const { return rows_.size; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool is_spare(const CellNode& node) const { return node.x == width_ || node.y == height_; }
  /// The node at a place, a spare one too, or else `otherwise`.
  [[nodiscard]] uint32_t number_at(int x, int y, uint32_t otherwise) const;
  /// There must be one. Its neighbours are never spare.
  [[nodiscard]] CellNode at(int x, int y) const;

  /// Calls body(node), in order, for the numbers in [begin, end), spare nodes too.
  template <typename Body>
  void walk(uint32_t begin, uint32_t end, const Body& body) const {
    for (const int colour : {0, 1}) {
      const auto after = std::ranges::upper_bound(rows_.first, begin, {}, [&](const auto& row) { return row[colour]; });
      int y = std::max(0, static_cast<int>(after - rows_.first.begin()) - 1);
      for (; y < rows_.height() && rows_.first[y][colour] < end; ++y) {
        Walker walker = walker_of(y, colour, begin, end);
        walk_west_of(rows_.width, walker, body);
      }
    }
  }

  [[nodiscard]] int tile_rows() const { return (height_ + kTileSide - 1) / kTileSide; }

  /// Calls body(node) for each cell in a row of tiles. It goes a few tiles at a time, so that they stay in the cache.
  template <typename Body>
  void walk_tile_row(int row, const Body& body) const {
    constexpr int kColumnsAtOnce = 4 * kTileSide;
    std::vector<Walker> walkers;
    for (int y = row * kTileSide; y < std::min(height_, (row + 1) * kTileSide); ++y) {
      for (const int colour : {0, 1}) walkers.push_back(walker_of(y, colour, 0, rows_.size));
    }
    for (int x = 0; x < width_; x += kColumnsAtOnce) {
      for (Walker& walker : walkers) walk_west_of(std::min(width_, x + kColumnsAtOnce), walker, body);
    }
  }

  /// Calls body(node) for each cell, in parallel for rows of tiles.
  template <typename Body>
  void for_each(const Body& body) const {
    parallel_for(tile_rows(), [&](int row) { walk_tile_row(row, body); });
  }

 private:
  // Moves only east along one colour of one row.
  struct Cursor {
    uint32_t next = 0;
    uint32_t end = 0;

    uint32_t find(const uint16_t* columns, int x, uint32_t otherwise) {
      while (next < end && columns[next] < x) ++next;
      return next < end && columns[next] == x ? next : otherwise;
    }
  };
  struct Walker {
    int y = 0;
    Cursor own;
    Cursor level;  // these three are of the other colour
    Cursor above;
    Cursor below;
  };
  [[nodiscard]] Cursor cursor(int x, int y, int colour) const;
  [[nodiscard]] Walker walker_of(int y, int colour, uint32_t begin, uint32_t end) const;

  template <typename Body>
  void walk_west_of(int east, Walker& walker, const Body& body) const {
    const uint16_t* columns = rows_.columns.data();
    auto [y, own, level, above, below] = walker;
    for (; own.next < own.end && columns[own.next] < east; ++own.next) {
      const uint32_t i = own.next;
      const int x = columns[i];
      const uint32_t west = level.find(columns, x - 1, i);
      const bool on_edge = x == 0 || y == 0 || x >= width_ - 1 || y >= height_ - 1;
      body(on_edge
               ? at(x, y)
               : CellNode{i,
                          x,
                          y,
                          {level.find(columns, x + 1, i), west, above.find(columns, x, i), below.find(columns, x, i)}});
    }
    walker = {y, own, level, above, below};
  }

  int width_;
  int height_;
  NodeRows rows_;
};

}  // namespace flowbake
