#include "kernels/image/periodic.hpp"

namespace flowbake {
namespace {

// Keeps only the tiles that hold something.
template <typename ValueAt>
Plane generate(int width, int height, const ValueAt& value_at) {
  Plane plane(width, height);
  parallel_for(plane.tile_count(), [&](int t) {
    plane.for_each_cell(t, [&](int x, int y, int i) {
      if (const float value = value_at(x, y); value != 0) plane.touch(t)[i] = value;
    });
  });
  return plane;
}

std::vector<int> repeated_cells(int count, int margin) {
  std::vector<int> cells;
  for (int i = -margin; i < count + margin; ++i) cells.push_back((i % count + count) % count);
  return cells;
}

// A cell's other copy in the padded image, and that copy's share.
struct Twin {
  int cell = 0;
  float share = 0;
};

std::vector<Twin> twins(int count, int margin) {
  std::vector<Twin> result(count);
  const int band = margin / 2;  // the outer half of the margin feels the padded image's own edge
  for (int i = 0; i < band; ++i) {
    const float t = 0.5F - 0.5F * (static_cast<float>(i) + 0.5F) / static_cast<float>(band);
    const float share = t * t * (3 - 2 * t);
    result[i] = {margin + count + i, share};
    result[count - 1 - i] = {margin - 1 - i, share};
  }
  return result;
}

}  // namespace

Plane pad_periodically(const Plane& plane, Margin margin) {
  const std::vector<int> columns = repeated_cells(plane.width(), margin.x);
  const std::vector<int> rows = repeated_cells(plane.height(), margin.y);
  return generate(plane.width() + 2 * margin.x, plane.height() + 2 * margin.y,
                  [&](int x, int y) { return plane(columns[x], rows[y]); });
}

Plane crop(const Plane& padded, Margin margin) {
  return generate(padded.width() - 2 * margin.x, padded.height() - 2 * margin.y,
                  [&](int x, int y) { return padded(x + margin.x, y + margin.y); });
}

Plane fold(const Plane& padded, Margin margin) {
  const int width = padded.width() - 2 * margin.x;
  const int height = padded.height() - 2 * margin.y;
  const std::vector<Twin> across = twins(width, margin.x);
  const std::vector<Twin> down = twins(height, margin.y);
  return generate(width, height, [&](int x, int y) {
    const auto along_row = [&](int row) {
      const float own = padded(x + margin.x, row);
      return own + across[x].share * (padded(across[x].cell, row) - own);
    };
    const float own = along_row(y + margin.y);
    return down[y].share > 0 ? own + down[y].share * (along_row(down[y].cell) - own) : own;
  });
}

}  // namespace flowbake
