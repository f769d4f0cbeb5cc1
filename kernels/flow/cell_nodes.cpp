#include "kernels/flow/cell_nodes.hpp"

#include <utility>

namespace flowbake {
namespace {

uint32_t whole_packs(uint32_t nodes) { return (nodes + kPackNodes - 1) / kPackNodes * kPackNodes; }

int with_spare(int side, Edges edges) { return edges == Edges::kWrapped && side > 1 ? side + side % 2 : side; }

// Calls visit(x) for each node of a row, from the west. The grid may be a column wider than the image.
template <typename Visit>
void scan_row(const Plane& cells, int grid_width, int y, const Visit& visit) {
  const int width = cells.width();
  if (y == cells.height()) {
    for (int x = 0; x < width; ++x) {
      if (cells(x, 0) > 0 && cells(x, y - 1) > 0) visit(x);
    }
    return;
  }
  for (int left = 0, t = cells.tile_at(0, y); left < width; left += kTileSide, ++t) {
    if (cells.tile(t) == nullptr) continue;
    const float* row = cells.tile(t) + Plane::offset_at(0, y);
    for (int i = 0; i < std::min(kTileSide, width - left); ++i) {
      if (row[i] > 0) visit(left + i);
    }
  }
  if (grid_width > width && cells(0, y) > 0 && cells(width - 1, y) > 0) visit(width);
}

}  // namespace

NodeRows::NodeRows(const std::vector<std::array<uint32_t, 2>>& counts, int grid_width, Edges grid_edges)
    : width(grid_width), edges(grid_edges), first(counts.size() + 1) {
  for (const int colour : {0, 1}) {
    for (size_t y = 0; y < counts.size(); ++y) first[y][colour] = std::exchange(size, size + counts[y][colour]);
    first.back()[colour] = size;
    size = whole_packs(size);
  }
  size += kPackNodes;
  columns = NodeValues<uint16_t>(size);
}

CellNodes::CellNodes(const Plane& cells, Edges edges) : width_(cells.width()), height_(cells.height()) {
  const int grid_width = with_spare(width_, edges);
  std::vector<std::array<uint32_t, 2>> counts(with_spare(height_, edges));
  parallel_for(static_cast<int>(counts.size()), [&](int y) {
    uint32_t all = 0;
    uint32_t black = 0;
    scan_row(cells, grid_width, y, [&](int x) {
      ++all;
      black += NodeRows::colour(x, y);
    });
    counts[y] = {all - black, black};
  });
  rows_ = NodeRows(counts, grid_width, edges);
  parallel_for(rows_.height(), [&](int y) {
    std::array next = rows_.first[y];
    scan_row(cells, grid_width, y,
             [&](int x) { rows_.columns[next[NodeRows::colour(x, y)]++] = static_cast<uint16_t>(x); });
  });
}

CellNodes::Cursor CellNodes::cursor(int x, int y, int colour) const {
  if (y < 0 || y >= rows_.height()) return {};
  const uint16_t* columns = rows_.columns.data();
  const uint32_t end = rows_.first[y + 1][colour];
  return {static_cast<uint32_t>(std::lower_bound(columns + rows_.first[y][colour], columns + end, x) - columns), end};
}

CellNodes::Walker CellNodes::walker_of(int y, int colour, uint32_t begin, uint32_t end) const {
  const Cursor own{std::max(begin, rows_.first[y][colour]), std::min(end, rows_.first[y + 1][colour])};
  if (own.next >= own.end) return {};
  const int west = rows_.columns[own.next] - 1;
  return {y, own, cursor(west, y, 1 - colour), cursor(west, y - 1, 1 - colour), cursor(west, y + 1, 1 - colour)};
}

uint32_t CellNodes::number_at(int x, int y, uint32_t otherwise) const {
  return cursor(x, y, NodeRows::colour(x, y)).find(rows_.columns.data(), x, otherwise);
}

CellNode CellNodes::at(int x, int y) const {
  const uint32_t own = number_at(x, y, 0);
  if (is_spare({own, x, y})) return {own, x, y, {own, own, own, own}};
  const auto beside = [&](int right, int down) {
    const auto [column, row] = wrapped(x + right, y + down, width_, height_, rows_.edges);
    return number_at(column, row, own);
  };
  return {own, x, y, {beside(1, 0), beside(-1, 0), beside(0, -1), beside(0, 1)}};
}

}  // namespace flowbake
