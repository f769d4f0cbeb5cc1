#include "kernels/image/parts.hpp"

#include <utility>

namespace flowbake {

Tiled<uint32_t> label_parts(const Plane& cells) {
  Tiled<uint32_t> parts(cells.width(), cells.height());
  uint32_t count = 0;
  std::vector<std::pair<int, int>> front;
  const auto reach = [&](int x, int y, uint32_t part) {
    if (!(cells(x, y) > 0) || parts(x, y) != 0) return false;
    parts.touch(x, y) = part;
    front.emplace_back(x, y);
    return true;
  };
  for (int t = 0; t < cells.tile_count(); ++t) {
    if (!cells.tile(t)) continue;
    cells.for_each_cell(t, [&](int first_x, int first_y, int) {
      count += reach(first_x, first_y, count + 1);
      while (!front.empty()) {
        for (const auto& [x, y] : std::exchange(front, {})) {
          for (const int step : {-1, 1}) {
            reach(x + step, y, count);
            reach(x, y + step, count);
          }
        }
      }
    });
  }
  return parts;
}

}  // namespace flowbake
