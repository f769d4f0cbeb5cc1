#include "kernels/terrain/terrace_levels.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <tuple>
#include <unordered_map>

#include "kernels/image/extremes.hpp"
#include "kernels/image/pieces.hpp"
#include "kernels/image/transpose.hpp"
#include "kernels/parallel.hpp"
#include "kernels/terrain/faint_terraces.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr double kLeastLevelShare = 0.005;  // of the map, for terraces to be looked for
constexpr int kWidestRiser = 32;            // cells
constexpr int kLeastCrossings = 6;          // rows and columns that must cross a contour
constexpr int kLeastLikeSteps = 5;
constexpr int kMostLevels = 1 << 17;
constexpr int kLinesPerTask = 64;
constexpr int kRecentBits = 11;

/// The way from a tread to the next one along a row or column, and how many lines take it.
struct Riser {
  float low = 0;
  float high = 0;
  int cells = 0;  // the fewest between the two
  int crossings = 1;

  [[nodiscard]] float rise() const { return high - low; }
};

/// A narrow tread is any run of equal cells. It shows rounding only where it touches the next.
enum class Tread : uint8_t { kWide, kNarrow };

struct Survey {
  std::vector<Riser> risers;
  std::unordered_map<float, double> areas;  // of the treads at each height, counted along rows and again along columns
  std::vector<uint32_t> recent = std::vector<uint32_t>(1 << kRecentBits);  // of the risers, by a hash

  /// Most are met again and again, and are merged at once.
  void add(Riser riser) {
    const uint32_t hash =
        std::bit_cast<uint32_t>(riser.low) * 0x9E3779B1U + std::bit_cast<uint32_t>(riser.high) * 0x85EBCA77U;
    uint32_t& slot = recent[hash >> (32 - kRecentBits)];
    if (slot < risers.size() && risers[slot].low == riser.low && risers[slot].high == riser.high) {
      risers[slot].cells = std::min(risers[slot].cells, riser.cells);
      ++risers[slot].crossings;
    } else {
      slot = static_cast<uint32_t>(risers.size());
      risers.push_back(riser);
    }
  }

  void merge_risers() {
    std::ranges::sort(risers, {}, [](const Riser& riser) { return std::tuple(riser.low, riser.high, riser.cells); });
    std::vector<Riser> merged;
    for (const Riser& riser : risers) {
      if (!merged.empty() && merged.back().low == riser.low && merged.back().high == riser.high) {
        merged.back().crossings += riser.crossings;
      } else {
        merged.push_back(riser);
      }
    }
    risers = std::move(merged);
  }
};

double level_share(const Grid<float>& heights, float sea_level) {
  const auto width = static_cast<size_t>(heights.width());
  const double level = parallel_sum(width, heights.size(), [&](size_t begin, size_t end) {
    const float* cells = heights.data();
    int count = 0;
    for (size_t i = begin; i < end; ++i) {
      count += (int{cells[i] == cells[i - 1]} | int{cells[i] == cells[i - width]}) & int{cells[i] > sea_level};
    }
    return count;
  });
  return level / static_cast<double>(heights.size());
}

/// Whether a run of equal cells is two cells wide somewhere, unlike a run along a resampled riser. A short
/// crest or trough is the overshoot of a sharp filter.
bool is_wide_tread(const Grid<float>& heights, int y, int begin, int end) {
  constexpr int kWidestOvershoot = 3;
  const float* row = heights.row(y);
  const float level = row[begin];
  if (end - begin <= kWidestOvershoot && begin > 0 && end < heights.width() &&
      (row[begin - 1] > level) == (row[end] > level)) {
    return false;
  }
  for (const int beside : {y - 1, y + 1}) {
    for (int x = begin + 1; x < end && heights.contains(x, beside); ++x) {
      if (heights(x - 1, beside) == level && heights(x, beside) == level) return true;
    }
  }
  return false;
}

void survey_row(const Grid<float>& heights, int y, float sea_level, Tread tread, Survey& survey) {
  const int widest_riser = tread == Tread::kWide ? kWidestRiser : 0;
  const float* row = heights.row(y);
  int last_end = 0;  // of the tread before
  for (int begin = 0, end = 1; begin < heights.width(); begin = end++) {
    const float level = row[begin];
    while (end < heights.width() && row[end] == level) ++end;
    if (end - begin < 2 || level <= sea_level) continue;
    if (tread == Tread::kWide && !is_wide_tread(heights, y, begin, end)) continue;
    survey.areas[level] += end - begin;
    if (last_end > 0 && begin - last_end <= widest_riser && row[last_end - 1] != level) {
      const auto [low, high] = std::minmax(level, row[last_end - 1]);
      survey.add({low, high, begin - last_end});
    }
    last_end = end;
  }
}

void survey_rows(const Grid<float>& heights, float sea_level, Tread tread, Survey& whole) {
  std::vector<Survey> parts((heights.height() + kLinesPerTask - 1) / kLinesPerTask);
  parallel_for(static_cast<int>(parts.size()), [&](int task) {
    for (int y = task * kLinesPerTask; y < std::min(heights.height(), (task + 1) * kLinesPerTask); ++y) {
      survey_row(heights, y, sea_level, tread, parts[task]);
    }
    parts[task].merge_risers();
  });
  for (const Survey& part : parts) {
    whole.risers.insert(whole.risers.end(), part.risers.begin(), part.risers.end());
    for (const auto& [level, area] : part.areas) whole.areas[level] += area;
  }
  whole.merge_risers();
}

/// Of the risers that share an end, keeps the lowest common one. The others skip a level, or lead to a chance flat.
std::vector<Riser> lowest_at_each(float Riser::* end, const std::vector<Riser>& risers) {
  std::map<float, int> most;
  for (const Riser& riser : risers) most[riser.*end] = std::max(most[riser.*end], riser.crossings);
  std::map<float, Riser> lowest;
  for (const Riser& riser : risers) {
    if (4 * riser.crossings < most[riser.*end]) continue;
    Riser& kept = lowest.try_emplace(riser.*end, riser).first->second;
    if (riser.rise() < kept.rise()) kept = riser;
  }
  std::vector<Riser> kept;
  kept.reserve(lowest.size());
  for (const auto& [level, riser] : lowest) kept.push_back(riser);
  return kept;
}

/// The risers that are one step of a rounding, by their rise. Steps need not all be equal, since a curve may have been
/// applied, or two maps joined.
std::vector<Riser> single_steps(std::vector<Riser> risers) {
  std::erase_if(risers, [](const Riser& riser) { return riser.crossings < kLeastCrossings; });
  const std::vector<Riser> downward = lowest_at_each(&Riser::high, risers);
  std::vector<Riser> mutual = lowest_at_each(&Riser::low, risers);
  std::erase_if(mutual, [&](const Riser& riser) {
    const auto back = std::ranges::lower_bound(downward, riser.high, {}, &Riser::high);
    return back->low != riser.low;
  });
  std::ranges::stable_sort(mutual, {}, &Riser::rise);
  std::vector<Riser> steps;
  for (const Riser& riser : mutual) {
    const auto alike = std::ranges::upper_bound(mutual, riser.rise() * 1.1F, {}, &Riser::rise) -
                       std::ranges::lower_bound(mutual, riser.rise() / 1.1F, {}, &Riser::rise);
    if (alike >= kLeastLikeSteps) steps.push_back(riser);
  }
  return steps;
}

std::vector<TerraceLevel> levels_of(const std::vector<Riser>& steps, const Survey& survey, size_t map_cells) {
  std::map<float, TerraceLevel> levels;
  std::map<float, double> area_beside;
  for (const Riser& step : steps) {
    levels[step.low].step_up = levels[step.high].step_down = step.rise();
    area_beside[step.low] = std::max(area_beside[step.low], survey.areas.at(step.high));
    area_beside[step.high] = std::max(area_beside[step.high], survey.areas.at(step.low));
  }
  std::vector<TerraceLevel> rising;
  for (const auto& [height, level] : levels) {
    // Beside a step that skipped levels, the smaller one is the truth.
    const auto settled = [](float own, float other) {
      return own == 0 || (other > 0 && own > 2.5F * other) ? other : own;
    };
    const double area = survey.areas.at(height);
    const bool is_broad = area / 2 > 0.1 * static_cast<double>(map_cells) && area > 4 * area_beside[height];
    rising.push_back(
        {height, settled(level.step_down, level.step_up), settled(level.step_up, level.step_down), is_broad});
  }
  return rising;
}

/// Steep ground has too few treads to show its levels, so those of the others are carried on through it.
std::vector<TerraceLevel> with_steep_levels(const std::vector<TerraceLevel>& found, const Grid<float>& heights) {
  const auto [lowest, highest] = extremes_of(heights.cells());
  std::vector<TerraceLevel> levels;
  const auto fill = [&](float low, float high, float step) {
    const double count = std::round((high - low) / step);
    if (count + static_cast<double>(levels.size()) > kMostLevels) return;
    for (int i = 1; i < count; ++i)
      levels.push_back({static_cast<float>(low + (high - low) * (i / count)), step, step});
  };
  const auto beyond = [](float from, float to, float step) {
    return from + step * (std::round((to - from) / step) + 1);
  };
  fill(beyond(found.front().height, lowest, -found.front().step_up), found.front().height, found.front().step_up);
  for (size_t i = 0; i < found.size(); ++i) {
    const TerraceLevel& level = found[i];
    levels.push_back(level);
    const float next = i + 1 < found.size() ? found[i + 1].height : beyond(level.height, highest, level.step_up);
    fill(level.height, next, level.step_up);
  }
  return levels;
}

/// Beside a tread with sharp risers, rounded ground lies whole steps away, and a levelled river's banks do not.
bool lie_between_smooth_banks(const Terraces& terraces, const Grid<float>& heights) {
  const double votes = parallel_sum(0, heights.size(), [&](size_t begin, size_t end) {
    int vote = 0;
    const TerraceLevel* level = nullptr;
    for (size_t i = begin; i < end; ++i) {
      if (i == begin || heights[i] != heights[i - 1]) level = terraces.level_near(heights[i]);
      if (level == nullptr || !terraces.lies_on(*level, heights[i])) continue;
      std::array<float, 8> rises;
      size_t uneven = 0;
      int equals = 0;
      for_each_neighbour(heights, i, [&](int, size_t j) {
        const float rise = rises[uneven] = heights[j] - heights[i];
        equals += int{rise == 0};
        uneven += int{std::abs(rise) > 0};
      });
      for (const float rise : std::span(rises).first(equals >= 3 ? uneven : 0)) {
        const float steps = std::abs(rise) / (rise > 0 ? level->step_up : level->step_down);
        vote += steps > 0.5F && std::abs(steps - std::floor(steps + 0.5F)) < 0.05F ? -1 : 3;
      }
    }
    return vote;
  });
  return votes > 0;
}

Terraces terraces_with(Tread tread, const Grid<float>& heights, float sea_level) {
  Survey survey;
  survey_rows(heights, sea_level, tread, survey);
  for (const Window& piece : pieces_of(heights, piece_side(heights))) {
    survey_rows(transposed(heights, piece), sea_level, tread, survey);
  }
  std::vector<Riser> steps = single_steps(std::move(survey.risers));
  if (steps.empty()) return {};
  const float step = steps[steps.size() / 2].rise();
  std::ranges::sort(steps, {}, &Riser::cells);
  return {with_steep_levels(levels_of(steps, survey, heights.size()), heights), step, steps[steps.size() / 2].cells};
}

Terraces find_plain_terraces(const Grid<float>& heights, float sea_level) {
  if (heights.height() < 2 || level_share(heights, sea_level) < kLeastLevelShare) return {};
  Terraces terraces = terraces_with(Tread::kWide, heights, sea_level);
  if (terraces.levels.empty()) terraces = terraces_with(Tread::kNarrow, heights, sea_level);
  if (terraces.levels.empty() || (terraces.riser_cells == 0 && lie_between_smooth_banks(terraces, heights))) return {};
  return terraces;
}

}  // namespace

const TerraceLevel* Terraces::level_near(float height) const {
  if (levels.empty()) return nullptr;
  // Most steps are even, and then only a few levels need be searched. `step` is too rough to count thousands by.
  const auto count = std::ssize(levels);
  const float share = (height - levels.front().height) / (levels.back().height - levels.front().height);
  const auto guess = share > 0 && share < 1 ? static_cast<ptrdiff_t>(share * static_cast<float>(count - 1)) : 0;
  auto first = levels.begin() + std::max<ptrdiff_t>(0, guess - 1);
  auto last = levels.begin() + std::min(count, guess + 3);
  if (!(first->height < height && height <= last[-1].height)) {
    first = levels.begin();
    last = levels.end();
  }
  auto level = std::ranges::lower_bound(first, last, height, {}, &TerraceLevel::height);
  if (level == levels.end() || (level != levels.begin() && height - level[-1].height < level->height - height)) --level;
  constexpr float kHalfAndRounding = 0.51F;
  const float rise = height - level->height;
  return std::abs(rise) <= kHalfAndRounding * (rise > 0 ? level->step_up : level->step_down) ? &*level : nullptr;
}

Terraces find_terraces(const Grid<float>& heights, float sea_level, StoredUnit unit) {
  Terraces plain = find_plain_terraces(heights, sea_level);
  Terraces faint = find_faint_terraces(heights, sea_level, unit);
  // Noise in whole numbers has small treads of its own.
  return faint.step > 2 * plain.step ? std::move(faint) : std::move(plain);
}

}  // namespace flowbake
