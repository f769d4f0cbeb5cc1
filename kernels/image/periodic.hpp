// Images that tile. A filter runs on a copy that repeats beyond its edges, which is then cut back.
#pragma once

#include <cstdint>
#include <utility>

#include "kernels/geometry.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// Whether what leaves an image by one edge comes in at the opposite one.
enum class Edges : uint8_t { kClosed, kWrapped };

/// The cell that a place beyond the edges stands for. Closed ones leave it outside.
inline std::pair<int, int> wrapped(int x, int y, int width, int height, Edges edges) {
  if (edges == Edges::kClosed) return {x, y};
  return {(x % width + width) % width, (y % height + height) % height};
}

/// Cells added on each side.
struct Margin {
  int x = 0;
  int y = 0;
};

Plane pad_periodically(const Plane& plane, Margin margin);
Plane crop(const Plane& padded, Margin margin);

/// Returns filter(values, wet). On an image that wraps, the filter sees `reach` cells of the neighbouring tiles.
template <typename Filter>
Plane across_edges(bool wrap, Point reach, const Plane& values, const Plane& wet, const Filter& filter) {
  if (!wrap) return filter(values, wet);
  const Margin margin{static_cast<int>(reach.x) + 3, static_cast<int>(reach.y) + 3};
  return crop(filter(pad_periodically(values, margin), pad_periodically(wet, margin)), margin);
}

}  // namespace flowbake
