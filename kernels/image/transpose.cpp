#include "kernels/image/transpose.hpp"

#include "kernels/parallel.hpp"

namespace flowbake {

Grid<float> transposed(const Grid<float>& values, Window part) {
  constexpr int kRows = 16;  // a cache line of the source
  Grid<float> result(part.height, part.width);
  parallel_for((result.height() + kRows - 1) / kRows, [&](int block) {
    const int end = std::min(result.height(), (block + 1) * kRows);
    for (int x = 0; x < result.width(); ++x) {
      for (int y = block * kRows; y < end; ++y) result(x, y) = values(part.x + y, part.y + x);
    }
  });
  return result;
}

}  // namespace flowbake
