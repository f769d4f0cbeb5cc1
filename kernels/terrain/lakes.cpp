#include "kernels/terrain/lakes.hpp"

#include <atomic>
#include <unordered_map>

#include "kernels/image/outline.hpp"
#include "kernels/parallel.hpp"
#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/smooth_along.hpp"
#include "kernels/terrain/flood_fill.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/tidy_shore.hpp"

namespace flowbake {
namespace {

constexpr double kNearestShore = 0.1;                               // cells from a cell's centre
constexpr double kOwnShoreSmoothing = 2, kLevelShoreSmoothing = 5;  // in points
constexpr double kLeastRadiiInShore = 5;
constexpr size_t kOpenSidesAtEdge = 3;
constexpr size_t kRimPerLowRim = 12;  // at least, round a hollow
// What makes a lake, in cells and in the sizes of the river that runs through it.
constexpr size_t kLeastDeepCells = 16, kLeastFlatCells = 50, kLeastShallowCells = 400;
constexpr double kLeastDepths = 0.25, kLeastShallowSquares = 12;
constexpr double kPoolWidths = 1.5, kFedPoolWidths = 4;
constexpr double kShoreEarthworks = 2.5;  // in the depths of the least bed
constexpr double kDipFreeboard = 0.15;    // a share of its depth

// Rounds off the staircase of cells. Points on the ground's edge stay.
Polyline smooth_shore(const Polyline& ring, double radius, const Relief& ground) {
  const size_t count = ring.size();
  const size_t lap = std::min<size_t>(count, static_cast<size_t>(radius) + 1);
  Polyline points(ring.end() - static_cast<ptrdiff_t>(lap), ring.end());
  points.insert(points.end(), ring.begin(), ring.end());
  points.insert(points.end(), ring.begin(), ring.begin() + static_cast<ptrdiff_t>(lap));
  points = smooth_along(points,
                        std::vector(points.size(), std::min(radius, static_cast<double>(count) / kLeastRadiiInShore)),
                        Ends::kPinned);
  Polyline shore;
  for (size_t i = 0; i < count; ++i) {
    const Point at = ring[i];
    const bool on_edge = at.x == 0 || at.y == 0 || at.x == ground.heights.width() || at.y == ground.heights.height();
    const Point cell = on_edge ? at : points[lap + i];
    shore.push_back({cell.x * ground.spacing.x, cell.y * ground.spacing.y});
  }
  return shore;
}

// A lake with a floor ends where the ground meets its level. Any other has only its cells to go by.
std::vector<Polygon> shores_of(std::span<const uint32_t> cells, const Lake& lake, const Relief& ground) {
  const Grid<float>& heights = ground.heights;
  std::vector<Polyline> rings = trace_outlines(cells, heights.width(), heights.height(), [&](size_t in, size_t out) {
    const double share = (lake.level - heights[in]) / (heights[out] - heights[in]);
    const bool crosses = lake.own_bed && heights[in] <= lake.level && heights[out] > lake.level;
    return crosses ? std::clamp(share, kNearestShore, 1 - kNearestShore) : 0.5;
  });
  for (Polyline& ring : rings)
    ring = smooth_shore(ring, lake.own_bed ? kOwnShoreSmoothing : kLevelShoreSmoothing, ground);
  return polygons_of(std::move(rings));
}

struct Hollow {
  std::vector<uint32_t> cells;
  double level_share = 0;  // of the cells, those whose ground lies at the surface
  double depth = 0;        // the mean of the others
};

class LakeFinder {
 public:
  LakeFinder(const Grid<float>& surface, const Relief& ground, const Grid<Exit>& exits)
      : surface_(surface), heights_(ground.heights), ground_(ground), exits_(exits), seen_(surface.size()) {}

  // Upstream, and parents first, so that a lake is met at its outlet with all its discharge.
  void search(const Reach& reach) {
    for (size_t n = reach.cells.size(); n-- > 1;) {
      const uint32_t cell = reach.cells[n - 1];
      const float level = surface_[cell];
      if (exits_[cell] == Exit::kSea || level != surface_[reach.cells[n]] || heights_[cell] > level) continue;
      const ChannelSize river(reach.discharge[n - 1]);
      if (!seen_[cell]) {
        size_t first = n - 1;
        while (first > 0 && surface_[reach.cells[first - 1]] == level) --first;
        judge_level_area(cell, river, static_cast<double>(n - first), n > reach.first_fed);
      } else if (!seen_in_plains_.empty() && in_plain_[cell] && !seen_in_plains_[cell] && heights_[cell] < level) {
        judge_dip(cell, river);
      }
    }
  }

  Lakes finish(const std::vector<Reach>& reaches) {
    std::vector<bool> on_a_reach(surface_.size());
    for (const Reach& reach : reaches) {
      for (const uint32_t cell : reach.cells) on_a_reach[cell] = true;
    }
    std::unordered_map<uint32_t, int> lake_at;
    for (int lake = 0; lake < std::ssize(lakes_); ++lake) {
      for (const uint32_t cell : cells_[lake]) {
        if (on_a_reach[cell]) lake_at[cell] = lake;
      }
    }
    draw_outlines();
    Lakes found{std::move(lakes_), {}};
    for (const Reach& reach : reaches) {
      std::vector<int>& numbers = found.on_reach.emplace_back();
      for (const uint32_t cell : reach.cells) numbers.push_back(lake_at.contains(cell) ? lake_at[cell] : -1);
    }
    return found;
  }

 private:
  // A lake that is left in several parts keeps its number for the largest. One with none left has no outline.
  void draw_outlines() {
    const double earthworks = kShoreEarthworks * least_bed_depth(kLeastBedCells * ground_.cell());
    std::vector<std::vector<Polygon>> parts(lakes_.size());
    parallel_for(static_cast<int>(lakes_.size()), [&](int i) {
      std::erase_if(cells_[i], [&](uint32_t cell) { return heights_[cell] > lakes_[i].level; });
      parts[i] = shores_of(tidy_shore(cells_[i], heights_, lakes_[i].level, earthworks), lakes_[i], ground_);
    });
    for (size_t i = 0; i < parts.size(); ++i) {
      const Lake lake = lakes_[i];
      for (Polygon& part : parts[i]) {
        if (&part == parts[i].data()) {
          lakes_[i].outline = std::move(part);
        } else if (signed_area(part[0]) > kLeastFlatCells * ground_.spacing.area()) {
          lakes_.emplace_back(lake).outline = std::move(part);
        }
      }
    }
  }

  [[nodiscard]] Hollow measure(std::vector<uint32_t> cells) const {
    double volume = 0;
    double level_cells = 0;
    const float level = surface_[cells[0]];
    for (const uint32_t i : cells) {
      volume += level - heights_[i];
      level_cells += level == heights_[i];
    }
    const auto count = static_cast<double>(cells.size());
    return {std::move(cells), level_cells / count, volume / std::max(1.0, count - level_cells)};
  }

  // Whether it lies in a hollow, as a lake does and a terrace does not.
  [[nodiscard]] bool is_enclosed(const Hollow& hollow) const {
    std::atomic<size_t> rim = 0;
    std::atomic<size_t> low_rim = 0;
    parallel_blocks(0, hollow.cells.size(), [&](size_t begin, size_t end) {
      size_t sides = 0;
      size_t low_sides = 0;
      for (const uint32_t cell : std::span(hollow.cells).subspan(begin, end - begin)) {
        const size_t open_sides = exits_[cell] == Exit::kEdge ? kOpenSidesAtEdge : 0;
        sides += open_sides;
        low_sides += open_sides;
        for_each_neighbour(surface_, cell, [&](int, size_t i) {
          sides += std::islessgreater(surface_[i], surface_[cell]);
          low_sides += surface_[i] < surface_[cell];
        });
      }
      rim += sides;
      low_rim += low_sides;
    });
    return kRimPerLowRim * low_rim < rim;
  }

  // A small shallow dip is only a rough bed.
  static bool is_deep(const Hollow& hollow, const ChannelSize& river) {
    return hollow.cells.size() >= kLeastDeepCells && hollow.depth > kLeastDepths * river.depth;
  }

  void judge_level_area(uint32_t start, const ChannelSize& river, double cells_crossed, bool is_fed) {
    const float level = surface_[start];
    Hollow hollow = measure(flood_fill(surface_, start, seen_, [&](size_t i) {
      // It reaches under obstacles, where there is no surface.
      return !std::islessgreater(surface_[i], level) && heights_[i] <= level && exits_[i] != Exit::kSea;
    }));
    const double area = static_cast<double>(hollow.cells.size()) * ground_.spacing.area();
    const bool is_flat = hollow.level_share > 0.5;
    const bool is_pool = area < (is_fed ? kFedPoolWidths : kPoolWidths) * river.width * cells_crossed * ground_.cell();
    if (is_pool && hollow.depth < river.depth && (!is_flat || is_enclosed(hollow))) return;
    // Surveys record a lake's surface, so it shows as exactly level ground.
    const bool is_wide =
        is_flat ? hollow.cells.size() >= kLeastFlatCells
                : hollow.cells.size() >= kLeastShallowCells && area > kLeastShallowSquares * river.width * river.width;
    const bool has_floor = !is_flat && is_deep(hollow, river);
    if (has_floor || (is_wide && is_enclosed(hollow))) {
      add({{}, level, river.depth, has_floor}, std::move(hollow));
    } else if (is_flat && hollow.depth > 0) {
      if (in_plain_.empty()) in_plain_ = seen_in_plains_ = std::vector<bool>(surface_.size());
      for (const uint32_t i : hollow.cells) in_plain_[i] = true;
      if (heights_[start] < level) judge_dip(start, river);
    }
  }

  // A hollow in level ground. Filled to the brim, it would have no shore.
  void judge_dip(uint32_t start, const ChannelSize& river) {
    const float brim = surface_[start];
    Hollow hollow = measure(flood_fill(surface_, start, seen_in_plains_,
                                       [&](size_t i) { return surface_[i] == brim && heights_[i] < brim; }));
    if (!is_deep(hollow, river)) return;
    const double level =
        brim - std::min(kDipFreeboard * hollow.depth, least_bed_depth(kLeastBedCells * ground_.cell()));
    add({{}, level, river.depth, true}, std::move(hollow));
  }

  void add(Lake lake, Hollow hollow) {
    lakes_.push_back(std::move(lake));
    cells_.push_back(std::move(hollow.cells));
  }

  const Grid<float>& surface_;
  const Grid<float>& heights_;
  const Relief& ground_;
  const Grid<Exit>& exits_;
  std::vector<bool> seen_;
  std::vector<bool> in_plain_;  // these two are empty until a plain with dips is met
  std::vector<bool> seen_in_plains_;
  std::vector<Lake> lakes_;
  std::vector<std::vector<uint32_t>> cells_;  // of each lake
};

}  // namespace

Lakes find_lakes(const std::vector<Reach>& reaches, const Grid<float>& surface, const Relief& ground,
                 const Grid<Exit>& exits) {
  LakeFinder finder(surface, ground, exits);
  for (const Reach& reach : reaches) finder.search(reach);
  return finder.finish(reaches);
}

std::vector<Lake> find_seas(const Relief& ground, float sea_level) {
  std::vector<uint32_t> cells;
  size_t level_cells = 0;
  for (uint32_t i = 0; i < ground.heights.size(); ++i) {
    if (ground.heights[i] <= sea_level) cells.push_back(i);
    level_cells += ground.heights[i] == sea_level;
  }
  const Lake sea{{}, sea_level, least_bed_depth(kLeastBedCells * ground.cell()), 2 * level_cells < cells.size(), true};
  std::vector<Lake> seas;
  for (Polygon& shore : shores_of(cells, sea, ground)) seas.emplace_back(sea).outline = std::move(shore);
  return seas;
}

}  // namespace flowbake
