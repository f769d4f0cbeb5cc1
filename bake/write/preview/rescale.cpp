#include "bake/write/preview/rescale.hpp"

#include <bit>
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

std::vector<Grid<float>> rescale(Size from, Size to, int images, const AddRow& add_row) {
  constexpr int kStretch = 8;  // pixels; most are dry, and have nothing to add up
  const auto across = taps_for(from.width, to.width);
  const auto down = taps_for(from.height, to.height);
  std::vector<Grid<float>> results(images);
  for (Grid<float>& result : results) result = {to.width, to.height};
  parallel_for(to.height, [&](int y) {
    std::vector<float> all_sums(static_cast<size_t>(from.width) * images);
    for (const Tap tap : down[y]) add_row(tap.index, tap.weight, all_sums.data());
    for (int image = 0; image < images; ++image) {
      const float* sums = &all_sums[static_cast<size_t>(from.width) * image];
      float* row = results[image].row(y);
      std::fill_n(row, to.width, 0.0F);
      for (int left = 0; left < to.width; left += kStretch) {
        const int right = std::min(to.width, left + kStretch);
        uint32_t bits = 0;
        for (int i = across[left].front().index, last = across[right - 1].back().index; i <= last; ++i) {
          bits |= std::bit_cast<uint32_t>(sums[i]);
        }
        for (int x = left; bits != 0 && x < right; ++x) {
          float sum = 0;
          for (const Tap tap : across[x]) sum += sums[tap.index] * tap.weight;
          row[x] = sum;
        }
      }
    }
  });
  return results;
}

}  // namespace flowbake
