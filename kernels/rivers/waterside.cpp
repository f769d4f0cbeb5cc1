#include "kernels/rivers/waterside.hpp"

#include <limits>
#include <utility>

#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/ribbons.hpp"

namespace flowbake {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr double kBlendCells = 2;  // over which one water's level gives way to another's
constexpr double kOnEdgeCells = 0.01;

// The columns, in cells, where the lake's outline crosses the middle of each row.
std::vector<std::pair<int, double>> crossings_of(const Lake& lake, const Frame& frame) {
  std::vector<std::pair<int, double>> crossings;
  const auto to_cells = [&](Point at) {
    return Point{(at.x - frame.origin.x) / frame.spacing.x - 0.5, (at.y - frame.origin.y) / frame.spacing.y - 0.5};
  };
  const auto row = [&](double y) { return static_cast<int>(std::clamp<double>(std::ceil(y), 0, frame.height)); };
  for (const Polyline& ring : lake.outline) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Point a = to_cells(ring[i]);
      const Point b = to_cells(ring[(i + 1) % ring.size()]);
      for (int y = row(std::min(a.y, b.y)); y < row(std::max(a.y, b.y)); ++y) {
        crossings.emplace_back(y, a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
      }
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

// The lake that each cell lies in, from 1.
Tiled<int> number_lakes(const std::vector<Lake>& lakes, const Frame& frame) {
  Tiled<int> numbers(frame.width, frame.height);
  const auto column = [&](double x) { return static_cast<int>(std::clamp<double>(std::ceil(x), 0, frame.width)); };
  std::vector<std::vector<std::pair<int, double>>> all(lakes.size());
  parallel_for(static_cast<int>(lakes.size()), [&](int lake) { all[lake] = crossings_of(lakes[lake], frame); });
  for (int lake = 0; lake < std::ssize(lakes); ++lake) {
    const auto& crossings = all[lake];
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
      const int end = column(crossings[i + 1].second);
      for (int x = column(crossings[i].second), run = 0; x < end; x += run) {
        run = std::min(end - x, kTileSide - x % kTileSide);
        std::fill_n(&numbers.touch(x, crossings[i].first), run, lake + 1);
      }
    }
  }
  return numbers;
}

class Finder {
 public:
  Finder(const Network& network, const Relief& ground, const Frame& frame,
         const std::vector<std::vector<double>>& verges)
      : network_(network), frame_(frame), cell_(ground.cell()), lake_numbers_(number_lakes(network.lakes, frame)) {
    for (size_t link = 0; link < network.links.size(); ++link) {
      Ribbon& ribbon = ribbons_.emplace_back();
      for (const Station& station : network.links[link].course) {
        const double further = verges.empty() ? 0 : verges[link][ribbon.points.size()];
        ribbon.points.push_back(station.at - frame.origin);
        ribbon.reach.push_back(station.width / 2 + station.own_bed * own_bed_margin(station.width, cell_) +
                               std::max(further, (kBlendCells + 0.5) * cell_));
      }
      tangents_.push_back(tangents_of(ribbon.points));
    }
    for (int lake = 0; lake < std::ssize(network.lakes); ++lake) {
      for (const Polyline& ring : network.lakes[lake].outline) add_shore(ring, lake, ground.size());
    }
  }

  void run(const std::function<void(const Waterside&)>& visit, const std::function<void(int)>& done) const {
    std::vector<uint8_t> visited(lake_numbers_.tile_count());
    const auto visit_tile = [&](int t, std::span<const RibbonCell> cells) {
      visited[t] = 1;
      Waterside side{t, {}};
      side.touches.reserve(cells.size() + kTileCells);
      auto cell = cells.begin();
      for (; cell != cells.end() && cell->ribbon < std::ssize(network_.links); ++cell) {
        touch_river(*cell, side.touches.emplace_back());
      }
      add_lakes({cell, cells.end()}, side);
      blend(side);
      visit(side);
    };
    paint_ribbons(ribbons_, Plane(frame_.width, frame_.height), frame_.spacing, visit_tile, [&](int first, int end) {
      parallel_for(end - first, [&](int i) {
        if (const int t = first + i; lake_numbers_.tile(t) && !visited[t]) visit_tile(t, {});
      });
      if (done) done(end);
    });
  }

 private:
  // The ground's edge is no shore.
  void add_shore(const Polyline& ring, int lake, Point size) {
    const auto on_edge = [&](Point at) {
      return std::min({at.x, at.y, size.x - at.x, size.y - at.y}) < kOnEdgeCells * cell_;
    };
    bool broken = true;
    for (size_t i = 0; i < ring.size(); ++i) {
      const Point next = ring[(i + 1) % ring.size()];
      if (on_edge(ring[i]) && on_edge(next)) {
        broken = true;
        continue;
      }
      if (std::exchange(broken, false)) {
        ribbons_.push_back({{ring[i] - frame_.origin}, {}});
        shore_lakes_.push_back(lake);
      }
      ribbons_.back().points.push_back(next - frame_.origin);
      ribbons_.back().reach.resize(ribbons_.back().points.size(), (kLakeShoreCells + 1) * cell_);
    }
  }

  // By the normals at the stations, which turn steadily. The nearest point jumps at each corner of the line, and on a
  // steep river the level would jump with it.
  void place_along(Touch& touch, Point at) const {
    const Course& course = network_.links[touch.link].course;
    const std::vector<Point>& tangents = tangents_[touch.link];
    const auto past = [&](int i) { return dot(at - course[i].at, tangents[i]); };
    int i = touch.segment;
    if (i > 0 && past(i) < 0) {
      --i;
    } else if (i + 2 < std::ssize(course) && past(i + 1) > 0) {
      ++i;
    }
    if (const double from = past(i), to = past(i + 1); from >= 0 && to < 0) {
      touch.segment = i;
      touch.fraction = static_cast<float>(from / (from - to));
    }
    touch.across = static_cast<float>(cross(touch.of(tangents), at - course[touch.segment].at));
  }

  // In place, since a copy would wait for each member to be stored.
  void touch_river(const RibbonCell& cell, Touch& touch) const {
    const Course& course = network_.links[cell.ribbon].course;
    touch = {Plane::offset_at(cell.x, cell.y), cell.ribbon, -1, cell.segment, cell.fraction};
    place_along(touch, frame_.centre(cell.x, cell.y));
    const double width = touch.of(course, &Station::width);
    touch.outside = static_cast<float>(cell.distance - width / 2);
    touch.beyond =
        static_cast<float>(touch.outside - touch.of(course, &Station::own_bed) * own_bed_margin(width, cell_));
    touch.level = static_cast<float>(touch.of(course, &Station::level));
  }

  [[nodiscard]] Touch touch_of_lake(int offset, int lake, float outside) const {
    return {offset, -1, lake, 0, 0, 0, outside, outside, static_cast<float>(network_.lakes[lake].level), 0};
  }

  void add_lakes(std::span<const RibbonCell> cells, Waterside& side) const {
    const int* numbers = lake_numbers_.view(side.tile);
    std::array<float, kTileCells> inward;
    inward.fill(static_cast<float>(kLakeShoreCells * cell_));
    std::array<size_t, kTileCells> latest{};  // the cell's last touch of a shore, from 1
    for (const RibbonCell& cell : cells) {
      const int lake = shore_lakes_[cell.ribbon - network_.links.size()];
      const int i = Plane::offset_at(cell.x, cell.y);
      if (numbers[i] == lake + 1) {
        inward[i] = std::min(inward[i], cell.distance);
      } else if (latest[i] == 0 || side.touches[latest[i] - 1].lake != lake) {
        side.touches.push_back(touch_of_lake(i, lake, cell.distance));
        latest[i] = side.touches.size();
      } else if (Touch& touch = side.touches[latest[i] - 1]; cell.distance < touch.outside) {
        touch = touch_of_lake(i, lake, cell.distance);  // a lake counts once, however many pieces its shore has
      }
    }
    for (int i = 0; lake_numbers_.tile(side.tile) && i < kTileCells; ++i) {
      if (numbers[i] > 0) side.touches.emplace_back() = touch_of_lake(i, numbers[i] - 1, -inward[i]);
    }
  }

  // The water that a cell is furthest within leads. Levels are summed as differences, so that still water stays level.
  void blend(Waterside& side) const {
    side.beyond.fill(kFar);
    for (const Touch& touch : side.touches) {
      if (touch.beyond >= side.beyond[touch.offset]) continue;
      side.beyond[touch.offset] = touch.beyond;
      side.level[touch.offset] = touch.level;
    }
    const auto per_metre = static_cast<float>(1 / (kBlendCells * cell_));
    std::array<float, kTileCells> weights{};
    for (Touch& touch : side.touches) {
      const float nearness = std::max(0.0F, 1 - (touch.beyond - side.beyond[touch.offset]) * per_metre);
      touch.weight = nearness * nearness;
      weights[touch.offset] += touch.weight;
    }
    std::array<float, kTileCells> change{};
    for (Touch& touch : side.touches) {
      touch.weight /= weights[touch.offset];
      change[touch.offset] += touch.weight * (touch.level - side.level[touch.offset]);
    }
    for (int i = 0; i < kTileCells; ++i) side.level[i] += change[i];
  }

  const Network& network_;
  const Frame& frame_;
  double cell_;
  Tiled<int> lake_numbers_;
  std::vector<Ribbon> ribbons_;               // the links, and then the shores
  std::vector<std::vector<Point>> tangents_;  // of each link
  std::vector<int> shore_lakes_;              // of each shore
};

}  // namespace

void visit_waterside(const Network& network, const Relief& ground, const Frame& frame,
                     const std::vector<std::vector<double>>& verges, const std::function<void(const Waterside&)>& visit,
                     const std::function<void(int)>& done) {
  Finder(network, ground, frame, verges).run(visit, done);
}

}  // namespace flowbake
