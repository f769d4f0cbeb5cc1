// A chamfer distance, swept over blocks until it falls no more. The result does not depend on the order of the sweeps.
#include "kernels/terrain/treads.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>
#include <vector>

#include "kernels/terrain/neighbours.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr float kDiagonal = std::numbers::sqrt2_v<float>;
constexpr float kLeastRise = 0.7F;  // of the slack, at an edge
constexpr int kSide = 64;
constexpr int kStride = kSide + 2;

/// `value` if the condition holds, or else kFar, in a form that compilers vectorise.
float far_unless(bool condition, float value) {
  const uint32_t mask = 0U - uint32_t{condition};
  return std::bit_cast<float>((std::bit_cast<uint32_t>(value) & mask) | (std::bit_cast<uint32_t>(kFar) & ~mask));
}

void mark_edges(const Treads& treads, float sign, int y, float* distance) {
  const int width = treads.heights.width();
  const float* row = treads.heights.row(y);
  const float* slack = treads.slack.row(y);
  std::fill_n(distance, width, kFar);
  for (int k = 0; k < 8; ++k) {
    if (!treads.heights.contains(0, y + kNeighbourY[k])) continue;
    const float* beside = treads.heights.row(y + kNeighbourY[k]);
    const int dx = kNeighbourX[k];
    const float half_way = k < 4 ? 0.5F : kDiagonal / 2;
    for (int x = std::max(0, -dx), end = std::min(width, width - dx); x < end; ++x) {
      const bool is_edge = sign * (beside[x + dx] - row[x]) > far_unless(slack[x] > 0, kLeastRise * slack[x]);
      distance[x] = std::min(distance[x], far_unless(is_edge, half_way));
    }
  }
}

/// A copy of a square of the grid, with a frame of one cell.
class Block {
 public:
  Block(const Treads& treads, const Grid<float>& distance, Window area) : area_(area) {
    levels_.fill(NAN);
    distance_.fill(kFar);
    const int left = std::max(0, area.x - 1);
    const int count = std::min(distance.width(), area.x + area.width + 1) - left;
    for (int y = std::max(0, area.y - 1); y < std::min(distance.height(), area.y + area.height + 1); ++y) {
      const int first = cell(left - area.x, y - area.y);
      std::copy_n(&distance(left, y), count, &distance_[first]);
      std::transform(&treads.heights(left, y), &treads.heights(left, y) + count, &treads.slack(left, y),
                     &levels_[first], [](float level, float slack) { return slack > 0 ? level : NAN; });
    }
  }

  /// One pass, forward (1) or backward (-1), that takes distances from the cells already passed. True if any fell.
  template <int kWay>
  bool sweep() {
    int fell = 0;
    for (int row = 0; row < area_.height; ++row) {
      const int first = cell(0, kWay > 0 ? row : area_.height - 1 - row);
      std::array<float, kSide> nearest;
      std::array<float, kSide> step_along;
      int fell_here = 0;
      for (int x = 0; x < kSide; ++x) {
        const int i = first + x;
        const auto from = [&](int j, float step) { return distance_[j] + far_unless(levels_[j] == levels_[i], step); };
        const int behind = i - kWay * kStride;
        step_along[x] = far_unless(levels_[i - kWay] == levels_[i], 1);
        nearest[x] = std::min(std::min(from(behind - 1, kDiagonal), from(behind + 1, kDiagonal)),
                              std::min(from(behind, 1), distance_[i - kWay] + step_along[x]));
        fell_here |= int{nearest[x] < distance_[i]};
        nearest[x] = std::min(nearest[x], distance_[i]);
      }
      if (fell_here == 0) continue;
      fell = 1;
      float passed = kFar;
      for (int n = 0, x = kWay > 0 ? 0 : kSide - 1; n < kSide; ++n, x += kWay) {
        distance_[first + x] = passed = std::min(nearest[x], passed + step_along[x]);
      }
    }
    return fell != 0;
  }

  /// Returns a bit for each neighbouring block that borders on a change.
  uint8_t store(Grid<float>& distance) const {
    uint8_t changed = 0;
    for (int k = 0; k < 8; ++k) {
      const auto [left, right] = facing(kNeighbourX[k], area_.width);
      const auto [top, bottom] = facing(kNeighbourY[k], area_.height);
      for (int y = top; y < bottom; ++y) {
        const float* row = &distance_[cell(0, y)];
        if (!std::equal(row + left, row + right, &distance(area_.x + left, area_.y + y))) changed |= 1 << k;
      }
    }
    for (int y = 0; y < area_.height; ++y) {
      std::copy_n(&distance_[cell(0, y)], area_.width, &distance(area_.x, area_.y + y));
    }
    return changed;
  }

 private:
  static int cell(int x, int y) { return (y + 1) * kStride + x + 1; }
  static std::pair<int, int> facing(int way, int cells) { return {way > 0 ? cells - 1 : 0, way < 0 ? 1 : cells}; }

  Window area_;
  std::array<float, size_t{kStride} * kStride> levels_;  // NaN off the treads
  std::array<float, size_t{kStride} * kStride> distance_;
};

uint8_t settle(const Treads& treads, Grid<float>& distance, int x, int y) {
  Block block(treads, distance, {x, y, std::min(kSide, distance.width() - x), std::min(kSide, distance.height() - y)});
  bool fell = block.sweep<1>();
  while (block.sweep<-1>()) {
    fell = true;
    if (!block.sweep<1>()) break;
  }
  return fell ? block.store(distance) : 0;
}

}  // namespace

Grid<float> distance_to_edge(const Treads& treads, float sign) {
  Grid<float> distance(treads.heights.width(), treads.heights.height());
  parallel_for(distance.height(), [&](int y) { mark_edges(treads, sign, y, distance.row(y)); });
  Grid<bool> waiting((distance.width() + kSide - 1) / kSide, (distance.height() + kSide - 1) / kSide, true);
  // Blocks that are swept together do not touch.
  for (int turn = 0; std::ranges::count(waiting.cells(), true) > 0; ++turn) {
    std::vector<std::pair<int, int>> blocks;
    for (int row = turn / 2 % 2; row < waiting.height(); row += 2) {
      for (int column = turn % 2; column < waiting.width(); column += 2) {
        if (std::exchange(waiting(column, row), false)) blocks.emplace_back(column, row);
      }
    }
    std::vector<uint8_t> changed(blocks.size());
    parallel_for(static_cast<int>(blocks.size()), [&](int i) {
      changed[i] = settle(treads, distance, blocks[i].first * kSide, blocks[i].second * kSide);
    });
    for (size_t i = 0; i < blocks.size(); ++i) {
      for_each_neighbour(waiting, waiting.index(blocks[i].first, blocks[i].second),
                         [&](int k, size_t block) { waiting[block] |= (changed[i] >> k & 1) != 0; });
    }
  }
  return distance;
}

}  // namespace flowbake
