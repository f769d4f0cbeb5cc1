#include "kernels/image/periodic.hpp"

namespace flowbake {
namespace {

// A rectangle of the image, repeated without end. Keeps only the tiles that hold something.
Plane cut_out(const Plane& image, Window area) {
  Plane part(area.width, area.height);
  parallel_for(part.tile_count(), [&](int t) {
    const Window tile = part.window(t);
    std::array<float, kTileCells> cells{};
    for (int row = 0; row < tile.height; ++row) {
      for (int done = 0; done < tile.width;) {
        const auto [x, y] =
            wrapped(area.x + tile.x + done, area.y + tile.y + row, image.width(), image.height(), Edges::kWrapped);
        const int count = std::min(tile.width - done, image.width() - x);
        image.read({x, y, count, 1}, &cells[row * kTileSide + done]);
        done += count;
      }
    }
    if (std::ranges::any_of(cells, [](float cell) { return cell != 0; })) std::ranges::copy(cells, part.touch(t));
  });
  return part;
}

}  // namespace

Plane pad_periodically(const Plane& plane, Margin margin) {
  return cut_out(plane, Window{0, 0, plane.width(), plane.height()}.grown(margin.x, margin.y));
}

Plane crop(const Plane& padded, Margin margin) {
  return cut_out(padded, Window{0, 0, padded.width(), padded.height()}.grown(-margin.x, -margin.y));
}

}  // namespace flowbake
