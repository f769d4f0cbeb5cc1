#include "kernels/terrain/terraces.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/parallel.hpp"
#include "kernels/terrain/level_area.hpp"

namespace flowbake {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr size_t kLeastLakeCells = 100;

// Cells, without leaving the terrace, to its edge with ground that is higher (sign 1) or lower (sign -1).
Grid<float> distance_to_edge(const Grid<float>& heights, float sign) {
  Grid<float> distance(heights.width(), heights.height(), kFar);
  for (int sweep = 0; sweep < 4; ++sweep) {
    for (size_t n = 0; n < heights.size(); ++n) {
      const size_t i = sweep % 2 ? heights.size() - 1 - n : n;
      float nearest = distance[i];
      for_each_neighbour(heights, i, [&](int k, size_t j) {
        const float step = k < 4 ? 1 : std::numbers::sqrt2_v<float>;
        const float rise = sign * (heights[j] - heights[i]);
        nearest = std::min(nearest, rise == 0 ? distance[j] + step : (rise > 0 ? step / 2 : kFar));
      });
      distance[i] = nearest;
    }
  }
  return distance;
}

void close_lake_outlets(const Grid<float>& heights, Grid<float>& to_lower) {
  std::vector<bool> seen(heights.size());
  for (size_t i = 0; i < heights.size(); ++i) {
    if (seen[i] || to_lower[i] < 8 || to_lower[i] == kFar) continue;
    const LevelArea area = level_area(heights, i, seen);
    if (area.cells.size() < kLeastLakeCells || !area.is_enclosed()) continue;
    for (const uint32_t cell : area.cells) to_lower[cell] = kFar;
  }
}

// The mean of opposite neighbours keeps a plane as it is, also along the border.
void relax(const Grid<float>& from, const Grid<float>& stored, float step, float sea_level, Grid<float>& to) {
  parallel_for(from.height(), [&](int y) {
    for (int x = 0; x < from.width(); ++x) {
      float change = 0;
      for (int k = 0; k < 8; k += 2) {
        const int dx = kNeighbourX[k];
        const int dy = kNeighbourY[k];
        if (!from.contains(x + dx, y + dy) || !from.contains(x - dx, y - dy)) continue;
        const float bend = (from(x + dx, y + dy) - from(x, y)) + (from(x - dx, y - dy) - from(x, y));
        if (!std::isnan(bend)) change += bend / 9;
      }
      const float height = stored(x, y);
      to(x, y) = height > sea_level ? std::clamp(from(x, y) + change, height - step / 2, height + step / 2) : height;
    }
  });
}

}  // namespace

float terrace_step(const Grid<float>& heights, float sea_level) {
  const auto width = static_cast<size_t>(heights.width());
  const auto count_pairs = [&](auto matches) {
    return parallel_sum(width, heights.size(), [&](size_t begin, size_t end) {
      int count = 0;
      for (size_t i = begin; i < end; ++i) {
        count += matches(heights[i], heights[i - 1]) + matches(heights[i], heights[i - width]);
      }
      return count;
    });
  };
  const double level = count_pairs([&](float a, float b) { return int{a == b} & int{a > sea_level}; });
  if (level < 0.02 * static_cast<double>(heights.size())) return 0;

  float step = kFar;
  float lowest = kFar;
  float highest = -kFar;
  for (size_t i = width; i < heights.size(); ++i) {
    lowest = std::min(lowest, heights[i]);
    highest = std::max(highest, heights[i]);
    for (const size_t j : {i - 1, i - width}) {
      if (heights[i] != heights[j]) step = std::min(step, std::abs(heights[i] - heights[j]));
    }
  }
  const double uneven = count_pairs([&](float a, float b) { return int{std::abs(a - b) > 0}; });
  const double single = count_pairs([&](float a, float b) { return int{std::abs(std::abs(a - b) - step) < step / 4}; });
  // A few levels are a design, such as a canal between banks, and not a rounded slope.
  return single > 0.05 * uneven && highest - lowest > 5.5F * step ? step : 0;
}

void smooth_terraces(Grid<float>& heights, float step, float sea_level) {
  std::array<Grid<float>, 2> distances;
  parallel_for(2, [&](int side) { distances[side] = distance_to_edge(heights, side ? 1 : -1); });
  Grid<float>& to_lower = distances[0];
  Grid<float>& to_higher = distances[1];
  close_lake_outlets(heights, to_lower);
  constexpr float kLoneEdgeReach = 12;  // stands in for the missing edge of a summit or a floor
  parallel_blocks(0, heights.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const float down = to_lower[i] == kFar ? kLoneEdgeReach : to_lower[i];
      const float up = to_higher[i] == kFar ? kLoneEdgeReach : to_higher[i];
      to_lower[i] = heights[i] + (heights[i] > sea_level ? step * (down / (down + up) - 0.5F) : 0);
    }
  });
  for (int round = 0; round < 4; ++round) {
    relax(distances[0], heights, step, sea_level, distances[1]);
    relax(distances[1], heights, step, sea_level, distances[0]);
  }
  heights = std::move(distances[0]);
}

}  // namespace flowbake
