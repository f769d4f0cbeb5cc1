#include "kernels/terrain/faint_terraces.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "kernels/image/extremes.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

constexpr int kSamples = 1 << 15;
constexpr float kNear = 0.15F;  // of a step, so smooth ground is near a level for 30% of its area
constexpr double kCrowdedShare = 0.5;
constexpr int kLeastSamplesOfLevel = 40;
constexpr int kLeastCrowdedLevels = 6;
constexpr double kMostLevels = 1 << 14;
constexpr int kRiserCells = 4;

/// A cell's height, and those of its neighbours on one side each way.
using Sample = std::array<float, 3>;

/// At random, or a regular terrain could be met at the same heights each time. Ground that is exactly level says
/// nothing.
std::vector<Sample> sample_uneven_ground(const Grid<float>& heights, float sea_level) {
  std::vector<Sample> samples;
  const int count = static_cast<int>(std::min<size_t>(kSamples, heights.size()));
  for (int i = 0; i < count; ++i) {
    const auto pick = [&](int side, int k) {
      return std::min(side - 1, 1 + static_cast<int>(hash_to_unit(i, k, 0) * static_cast<float>(side - 1)));
    };
    const int x = pick(heights.width(), 0);
    const int y = pick(heights.height(), 1);
    const Sample sample{heights(x, y), heights(x - 1, y), heights(x, y - 1)};
    if (sample[0] > sea_level && (sample[0] != sample[1] || sample[0] != sample[2])) samples.push_back(sample);
  }
  return samples;
}

/// The samples on the treads of crowded levels; 0 unless those are a good part of all levels.
int samples_on_treads(const std::vector<Sample>& samples, double zero, double step) {
  struct Count {
    int all = 0;
    int on_tread = 0;
  };
  std::unordered_map<double, Count> levels;
  for (const Sample& sample : samples) {
    const double number = std::round((sample[0] - zero) / step);
    const auto is_near = [&](float height) { return std::abs((height - zero) / step - number) < kNear; };
    Count& count = levels[number];
    ++count.all;
    count.on_tread += std::ranges::all_of(sample, is_near) ? 1 : 0;
  }
  int judged = 0;
  int crowded = 0;
  int on_treads = 0;
  for (const auto& [number, count] : levels) {
    if (count.all < kLeastSamplesOfLevel) continue;
    ++judged;
    if (count.on_tread < kCrowdedShare * count.all) continue;
    ++crowded;
    on_treads += count.on_tread;
  }
  return crowded >= kLeastCrowdedLevels && 4 * crowded >= judged ? on_treads : 0;
}

std::vector<TerraceLevel> levels_spanning(const Grid<float>& heights, double zero, double step) {
  const auto [lowest, highest] = extremes_of(heights.cells());
  const double first = std::round((lowest - zero) / step);
  const double steps = std::round((highest - zero) / step) - first;
  std::vector<TerraceLevel> levels;
  for (int i = 0; i <= steps && steps < kMostLevels; ++i) {
    levels.push_back(
        {static_cast<float>(zero + (first + i) * step), static_cast<float>(step), static_cast<float>(step)});
  }
  return levels;
}

}  // namespace

Terraces find_faint_terraces(const Grid<float>& heights, float sea_level, StoredUnit unit) {
  if (unit.metres == 0 || heights.width() < 2 || heights.height() < 2) return {};
  const std::vector<Sample> samples = sample_uneven_ground(heights, sea_level);
  constexpr std::array kUnits{257.0, 256.0, 1.0, 1.0 / 255};  // in a step
  std::array<int, kUnits.size()> on_treads{};
  const auto step_of = [&](size_t i) { return kUnits.at(i) * std::abs(unit.metres); };
  parallel_for(kUnits.size(), [&](int i) { on_treads.at(i) = samples_on_treads(samples, unit.zero, step_of(i)); });
  const size_t best = std::ranges::max_element(on_treads) - on_treads.begin();
  if (on_treads.at(best) == 0) return {};
  const double step = step_of(best);
  std::vector<TerraceLevel> levels = levels_spanning(heights, unit.zero, step);
  if (levels.empty()) return {};
  return {std::move(levels), static_cast<float>(step), kRiserCells, kNear};
}

}  // namespace flowbake
