#include "kernels/image/mips.hpp"

#include <cmath>

#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

using Texel = std::array<uint8_t, 3>;
using Sum = std::array<float, 3>;

/// Calls body(i, share) for the texels of `from` that lie under texel `index` of `to`.
template <typename Body>
void for_each_under(int index, int to, int from, const Body& body) {
  const int64_t begin = int64_t{index} * from;
  const int64_t end = begin + from;
  for (int64_t i = begin / to; i * to < end; ++i) {
    const int64_t overlap = std::min(end, (i + 1) * to) - std::max(begin, i * to);
    body(static_cast<int>(i), static_cast<float>(overlap) / static_cast<float>(from));
  }
}

void add_row(const Texel* row, float share, bool unit_direction, std::vector<Sum>& sums) {
  for (size_t x = 0; x < sums.size(); ++x) {
    const auto blue = static_cast<float>(row[x][2]);
    const float weight = unit_direction ? share * blue : share;
    sums[x][0] += weight * static_cast<float>(row[x][0] - 128);
    sums[x][1] += weight * static_cast<float>(row[x][1] - 128);
    sums[x][2] += share * blue;
  }
}

/// Halves go to the even code, which favours no direction and does not speed the flow up level by level.
Texel to_texel(Sum mean, bool unit_direction) {
  if (unit_direction) {
    const float speed = std::sqrt(mean[0] * mean[0] + mean[1] * mean[1]) / 127;
    mean = speed < 0.5F ? Sum{} : Sum{mean[0] / speed, mean[1] / speed, std::min(speed, 255.0F)};
  }
  return {static_cast<uint8_t>(128 + std::lrint(mean[0])), static_cast<uint8_t>(128 + std::lrint(mean[1])),
          static_cast<uint8_t>(std::lrint(mean[2]))};
}

FlowImage shrink(const FlowImage& from, int width, int height, bool unit_direction) {
  FlowImage to(width, height);
  parallel_for(height, [&](int y) {
    std::vector<Sum> columns(from.width());
    for_each_under(y, height, from.height(),
                   [&](int row, float share) { add_row(from.row(row), share, unit_direction, columns); });
    for (int x = 0; x < width; ++x) {
      Sum mean{};
      for_each_under(x, width, from.width(), [&](int column, float share) {
        for (int c = 0; c < 3; ++c) mean[c] += share * columns[column][c];
      });
      to(x, y) = to_texel(mean, unit_direction);
    }
  });
  return to;
}

/// The common case of shrink, in integers.
FlowImage halve_velocity(const FlowImage& from) {
  FlowImage to(from.width() / 2, from.height() / 2);
  parallel_for(to.height(), [&](int y) {
    const Texel* upper = from.row(2 * y);
    const Texel* lower = from.row(2 * y + 1);
    Texel* out = to.row(y);
    const size_t width = to.width();
    for (size_t x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) {
        const int sum = upper[2 * x][c] + upper[2 * x + 1][c] + lower[2 * x][c] + lower[2 * x + 1][c];
        out[x][c] = static_cast<uint8_t>((sum + 1 + (sum >> 2 & 1)) >> 2);
      }
    }
  });
  return to;
}

}  // namespace

std::vector<FlowImage> flow_mips(const FlowImage& top, bool unit_direction) {
  std::vector<FlowImage> levels;
  const auto level = [&](size_t i) -> const FlowImage& { return i == 0 ? top : levels[i - 1]; };
  while (level(levels.size()).size() > 1) {
    const int width = std::max(1, level(levels.size()).width() / 2);
    const int height = std::max(1, level(levels.size()).height() / 2);
    // A level whose texels straddle the new ones' edges would carry flow into land, so one that does not is used.
    size_t source = levels.size();
    while (source > 0 && (level(source).width() % width != 0 || level(source).height() % height != 0)) --source;
    const FlowImage& from = level(source);
    const bool halves = !unit_direction && from.width() == 2 * width && from.height() == 2 * height;
    levels.push_back(halves ? halve_velocity(from) : shrink(from, width, height, unit_direction));
  }
  return levels;
}

}  // namespace flowbake
