#include "bake/write/preview/rescale.hpp"

#include <cmath>
#include <vector>

#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

struct Tap {
  int index = 0;
  float weight = 0;
};

/// The cubic B-spline, whose slope is smooth too: shading shows no creases between cells.
double spline(double distance) {
  const auto cube = [](double x) { return x > 0 ? x * x * x : 0; };
  return cube(2 - distance) - 4 * cube(1 - distance);
}

std::vector<std::vector<Tap>> taps_for(int from, int to) {
  const double step = static_cast<double>(from) / to;
  const double spread = std::max(1.0, step / 2);
  std::vector<std::vector<Tap>> taps(to);
  for (int i = 0; i < to; ++i) {
    const double centre = (i + 0.5) * step - 0.5;
    const auto weight = [&](int index) { return spline(std::abs(index - centre) / spread); };
    const auto first = static_cast<int>(std::floor(centre - 2 * spread)) + 1;
    const auto last = static_cast<int>(std::ceil(centre + 2 * spread)) - 1;
    double total = 0;
    for (int index = first; index <= last; ++index) total += weight(index);
    for (int index = first; index <= last; ++index) {
      taps[i].push_back({std::clamp(index, 0, from - 1), static_cast<float>(weight(index) / total)});
    }
  }
  return taps;
}

}  // namespace

Grid<float> rescale(Size from, Size to, const AddRow& add_row) {
  const auto across = taps_for(from.width, to.width);
  const auto down = taps_for(from.height, to.height);
  Grid<float> result(to.width, to.height);
  parallel_for(to.height, [&](int y) {
    std::vector<float> sums(from.width);
    for (const Tap tap : down[y]) add_row(tap.index, tap.weight, sums.data());
    for (int x = 0; x < to.width; ++x) {
      float sum = 0;
      for (const Tap tap : across[x]) sum += sums[tap.index] * tap.weight;
      result(x, y) = sum;
    }
  });
  return result;
}

}  // namespace flowbake
