#include "kernels/terrain/depressions.hpp"

#include <cmath>
#include <iterator>
#include <limits>
#include <memory>
#include <numbers>

#include "kernels/list_marked.hpp"
#include "kernels/parallel.hpp"
#include "kernels/portable_math.hpp"
#include "kernels/terrain/basins.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr float kLeastDepthToCut = 0.2F;  // m; a river runs over anything lower
constexpr float kCutTolerance = 0.2F;     // the share of a hollow's depth that a cut may leave

struct Ray {
  struct Step {
    int x = 0;
    int y = 0;
  };
  std::vector<Step> cells;  // from the start
  double step_length = 0;
};

std::vector<Ray> make_rays(Spacing spacing, double reach, int most_steps) {
  constexpr int kDirections = 16;
  std::vector<Ray> rays(kDirections);
  for (int k = 0; k < kDirections; ++k) {
    const double angle = 2 * std::numbers::pi * k / kDirections;
    const Point per_metre{portable::cos(angle) / spacing.x, portable::sin(angle) / spacing.y};
    rays[k].step_length = 1 / std::max(std::abs(per_metre.x), std::abs(per_metre.y));
    for (int n = 1; n <= most_steps && (n - 1) * rays[k].step_length <= reach; ++n) {
      const Point at = per_metre * (n * rays[k].step_length);
      rays[k].cells.push_back({static_cast<int>(std::lround(at.x)), static_cast<int>(std::lround(at.y))});
    }
  }
  return rays;
}

// A straight cut from the foot of a hollow to the first low cell beyond a barrier.
struct Cut {
  int x = 0;
  int y = 0;
  std::span<const Ray::Step> cells;
  Pass pass;
};

struct CutSearch {
  const Grid<float>& heights;
  std::span<const uint32_t> basins;
  const std::vector<float>& levels;
  double breach;
  std::vector<Ray> rays;

  // The number of steps to the low cell beyond a barrier that is near and thin enough, or 0.
  [[nodiscard]] size_t cross(int x, int y, const Ray& ray, float low) const {
    double thickness = 0;
    for (size_t n = 0; n < ray.cells.size(); ++n) {
      if (!heights.contains(x + ray.cells[n].x, y + ray.cells[n].y)) return 0;
      const float height = heights(x + ray.cells[n].x, y + ray.cells[n].y);
      if (height <= low) {
        if (thickness > 0) return n + 1;
        if (static_cast<double>(n) * ray.step_length > breach / 2) return 0;
      } else if (thickness += ray.step_length; thickness > breach * 1.000001 || std::isnan(height)) {
        return 0;
      }
    }
    return 0;
  }

  // The shortest cut that leads out of the lake; failing that, to another part of it, which a later cut may drain.
  [[nodiscard]] std::optional<Cut> best_cut(int x, int y) const {
    const uint32_t basin = basins[heights.index(x, y)];
    const float foot = heights(x, y);
    const float depth = levels[basin] - foot;
    if (!(depth > kLeastDepthToCut) || std::isinf(depth)) return {};
    bool at_a_slope = false;
    for_each_neighbour(heights, heights.index(x, y), [&](int, size_t i) { at_a_slope |= heights[i] > foot; });
    if (!at_a_slope) return {};
    std::optional<Cut> best;
    std::tuple<bool, float, float> best_rank;
    for (const Ray& ray : rays) {
      const size_t steps = cross(x, y, ray, foot + kCutTolerance * depth);
      if (steps == 0) continue;
      const size_t end = heights.index(x + ray.cells[steps - 1].x, y + ray.cells[steps - 1].y);
      if (basins[end] == basin) continue;
      const std::tuple rank(levels[basins[end]] >= levels[basin],
                            static_cast<float>(static_cast<double>(steps) * ray.step_length), heights[end]);
      if (best && rank >= best_rank) continue;
      best = Cut{x, y, {ray.cells.data(), steps}, {basin, basins[end], std::max(foot, heights[end])}};
      best_rank = rank;
    }
    return best;
  }

  [[nodiscard]] std::vector<Cut> all_cuts(const Routes& routes) const {
    std::vector<std::vector<Cut>> rows(heights.height());
    parallel_for(heights.height(), [&](int y) {
      std::vector<uint32_t> room;
      for (const uint32_t x : list_marked({routes.row(y), static_cast<size_t>(routes.width())}, kStuck, 0, room)) {
        if (const auto cut = best_cut(static_cast<int>(x), y)) rows[y].push_back(*cut);
      }
    });
    std::vector<Cut> cuts;
    for (const auto& row : rows) cuts.insert(cuts.end(), row.begin(), row.end());
    return cuts;
  }
};

}  // namespace

Grid<float> fill_depressions(const Grid<float>& heights, const Grid<Exit>& exits, Spacing spacing, double breach,
                             Routes& routes) {
  // The surface's memory holds the basins' numbers until their levels are known.
  Grid<float> surface(heights.width(), heights.height());
  const std::span basins(new (surface.data()) uint32_t[surface.size()], surface.size());
  route_downhill(heights, exits, spacing, routes);
  const uint32_t basin_count = label_basins(heights, routes, basins);
  Passes passes = find_passes(heights, basins);
  std::vector<float> levels = spill_levels(basin_count, passes);

  const CutSearch search{heights, basins, levels, breach,
                         make_rays(spacing, 1.5 * breach, std::max(heights.width(), heights.height()))};
  const std::vector<Cut> cuts = breach >= spacing.finest() ? search.all_cuts(routes) : std::vector<Cut>{};
  std::ranges::transform(cuts, std::back_inserter(passes.emplace_back()), &Cut::pass);
  if (!cuts.empty()) levels = spill_levels(basin_count, passes);

  std::ranges::replace(levels, std::numeric_limits<float>::infinity(), -std::numeric_limits<float>::infinity());
  parallel_blocks(0, heights.size(), [&](size_t begin, size_t end) {
    const std::span ground = heights.cells();
    const std::span filled = surface.cells();
    const std::span route = routes.cells();
    const std::span basin = basins;
    const std::span spill = levels;
    for (size_t i = begin; i < end; ++i) {
      const float level = spill[basin[i]];
      std::construct_at(&filled[i], std::max(ground[i], level));
      route[i] = ground[i] <= level ? kStuck : route[i];
    }
  });
  for (const Cut& cut : cuts) {
    const float level = std::max({cut.pass.height, levels[cut.pass.from], levels[cut.pass.to]});
    for (const auto [x, y] : cut.cells) {
      const size_t i = heights.index(cut.x + x, cut.y + y);
      surface[i] = std::min(surface[i], level);
      routes[i] = std::max(routes[i], kStuck);
    }
  }
  return surface;
}

}  // namespace flowbake
