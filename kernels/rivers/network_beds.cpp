#include "kernels/rivers/network_beds.hpp"

#include <limits>

#include "kernels/rivers/current.hpp"
#include "kernels/rivers/ribbons.hpp"
#include "kernels/rivers/waterways.hpp"

namespace flowbake {
namespace {

// How far apart along the network, in their summed widths, two stretches may be and still share water: further where
// they run the same way, as at a narrow confluence, than across a hairpin.
constexpr double kSideBySide = 10;
constexpr double kHeadOn = 1.25;

struct Track {
  std::vector<double> along;  // metres from the start
  std::vector<double> width;
  std::vector<double> depth;
  std::vector<double> level;
  bool free_start = false;
  bool free_end = false;
};

// The place in the network that a cell belongs to.
struct Owner {
  int link = 0;  // from 1
  float along = 0;
  float width = 0;
  float outward = 0;  // the distance from the middle, in half-widths
  std::array<float, 2> tangent{};
};

class Painter {
 public:
  Painter(const Network& network, Profile profile, int width, int height, Spacing spacing)
      : network_(network),
        profile_(profile),
        spacing_(spacing),
        water_(width, height),
        owners_(width, height),
        ways_(network) {
    const auto nodes = network.nodes();
    for (const Link& link : network.links) {
      Ribbon& ribbon = ribbons_.emplace_back(Ribbon{points_of(link.course), {}});
      Track& track = tracks_.emplace_back();
      for (size_t i = 0; i < link.course.size(); ++i) {
        track.along.push_back(i == 0 ? 0 : track.along.back() + length(ribbon.points[i] - ribbon.points[i - 1]));
        track.width.push_back(link.course[i].width);
        track.depth.push_back(link.course[i].depth);
        track.level.push_back(std::isnan(link.course[i].level) ? 0 : link.course[i].level);
        ribbon.reach.push_back(link.course[i].width / 2 + spacing.coarsest());
      }
      currents_.emplace_back(link.course);
      track.free_start = nodes[link.from].degree() == 1;
      track.free_end = nodes[link.to].degree() == 1;
    }
  }

  Water run() {
    paint_ribbons(ribbons_, water_.wet, spacing_, [&](int t, std::span<const RibbonCell> cells) { paint(t, cells); });
    water_.wet.for_each_tile([&](int t) { raise_banks(t); });
    water_.clear_dry_cells();
    return std::move(water_);
  }

 private:
  [[nodiscard]] bool share_water(const Owner& a, const Owner& b, Waterways::Finder& finder) const {
    const bool same_way = a.tangent[0] * b.tangent[0] + a.tangent[1] * b.tangent[1] > 0.3F;
    const double limit = (same_way ? kSideBySide : kHeadOn) * (a.width + b.width);
    if (a.link == b.link && std::abs(a.along - b.along) < limit) return true;
    const auto ends = [&](const Owner& owner) {
      const Link& link = network_.links[owner.link - 1];
      return std::array{std::pair(link.from, double{owner.along}),
                        std::pair(link.to, tracks_[owner.link - 1].along.back() - owner.along)};
    };
    // Most meet at a node of their own, which takes no search.
    for (const bool by_search : {false, true}) {
      for (const auto& [node, to_node] : ends(a)) {
        for (const auto& [other, to_other] : ends(b)) {
          const double left = limit - to_node - to_other;
          if (left > 0 && (by_search ? finder.is_within(left, node, other) : node == other)) return true;
        }
      }
    }
    return false;
  }

  struct Stroke {
    Owner owner;
    double wet = 0;
    double depth = 0;
    Point velocity;
    double level = 0;
    double foam = 0;
  };

  [[nodiscard]] Stroke stroke(const RibbonCell& cell) const {
    const Track& track = tracks_[cell.ribbon];
    const Polyline& points = ribbons_[cell.ribbon].points;
    const Current& current = currents_[cell.ribbon];
    const Point tangent = unit(cell.of(current.tangents));
    const double width = cell.of(track.width);
    const double along = cell.of(track.along);
    const Point centre{(cell.x + 0.5) * spacing_.x, (cell.y + 0.5) * spacing_.y};
    const double size_across = length({tangent.y * spacing_.x, tangent.x * spacing_.y});
    const double size_along = length({tangent.x * spacing_.x, tangent.y * spacing_.y});
    double wet = std::clamp((width / 2 - cell.distance) / size_across + 0.5, 0.0, 1.0);
    if (track.free_start && along < size_along) {
      wet *= std::clamp(dot(centre - points.front(), tangent) / size_along + 0.5, 0.0, 1.0);
    }
    if (track.free_end && along > track.along.back() - size_along) {
      wet *= std::clamp(dot(points.back() - centre, tangent) / size_along + 0.5, 0.0, 1.0);
    }
    // A cell on the bank takes the values at the middle of its wet part.
    const double inward = std::max(width / 2 - cell.distance, wet * size_across / 2) / (width / 2);
    const double depth = cell.of(track.depth) / cell.of(current.rush);
    const double across = cross(tangent, centre - cell.of(points)) / (width / 2);
    const double bend = profile_.rounded ? skewed(cell.of(current.skew), across) : 1;
    const double speed =
        network_.links[cell.ribbon].discharge / (width * depth) * profile_.speed(inward) * std::sqrt(bend);
    const auto narrow = [](double value) { return static_cast<float>(value); };
    return {{cell.ribbon + 1,
             narrow(along),
             narrow(width),
             narrow(2 * cell.distance / width),
             {narrow(tangent.x), narrow(tangent.y)}},
            wet < 0.01 ? 0 : wet,
            depth * profile_.depth(inward) * bend,
            Point{tangent.x, -tangent.y} * speed,
            cell.of(track.level),
            cell.of(current.foam)};
  }

  void paint(int t, std::span<const RibbonCell> cells) {
    std::vector<Stroke> strokes;
    strokes.reserve(cells.size());
    Owner* owners = owners_.touch(t);
    for (const RibbonCell& cell : cells) {
      const Stroke& made = strokes.emplace_back(stroke(cell));
      Owner& owner = owners[Plane::offset_at(cell.x, cell.y)];
      if (made.wet > 0 && (owner.link == 0 || made.owner.outward < owner.outward)) owner = made.owner;
    }
    std::array<double, kTileCells> weights{};
    Waterways::Finder finder(ways_);
    for (size_t n = 0; n < cells.size(); ++n) {
      const Stroke& made = strokes[n];
      const int i = Plane::offset_at(cells[n].x, cells[n].y);
      if (made.wet == 0 || !share_water(made.owner, owners[i], finder)) continue;
      // Where links overlap, each counts for more toward its own middle, so no crease shows.
      const double inside = std::max(0.01, 1.0 - made.owner.outward * made.owner.outward);
      const double weight = made.wet * made.depth * inside * inside;
      weights[i] += weight;
      const auto blend = [&](Plane& plane, double value) {
        plane.touch(t)[i] += static_cast<float>((value - plane.view(t)[i]) * weight / weights[i]);
      };
      blend(water_.east, made.velocity.x);
      blend(water_.north, made.velocity.y);
      blend(water_.depth, made.depth);
      if (made.level != 0 || water_.level.tile(t)) blend(water_.level, made.level);
      if (made.foam > 0 || water_.foam.tile(t)) blend(water_.foam, made.foam);
      water_.wet.touch(t)[i] = std::max(water_.wet.view(t)[i], static_cast<float>(made.wet));
    }
  }

  void raise_banks(int t) {
    constexpr int kStride = kTileSide + 2;
    const Window area = water_.wet.window(t);
    std::vector<Owner> near(size_t{kStride} * kStride);
    owners_.read({area.x - 1, area.y - 1, kStride, kStride}, near.data());
    Waterways::Finder finder(ways_);
    water_.wet.for_each_cell(t, [&](int x, int y, int i) {
      const Owner* owner = &near[(y - area.y + 1) * kStride + x - area.x + 1];
      // The middle of a thin stream is spared, since a leak does less harm than a break.
      if (owner->link == 0 || owner->outward * owner->width / 2 < 0.75 * spacing_.coarsest()) return;
      for (const int step : {-kStride - 1, -kStride, -kStride + 1, -1, 1, kStride - 1, kStride, kStride + 1}) {
        const Owner& other = owner[step];
        if (other.link != 0 && other.outward < owner->outward + 1e-4F && !share_water(*owner, other, finder))
          water_.wet.tile(t)[i] = 0;
      }
    });
  }

  const Network& network_;
  Profile profile_;
  Spacing spacing_;
  Water water_;
  Tiled<Owner> owners_;
  Waterways ways_;
  std::vector<Ribbon> ribbons_;
  std::vector<Track> tracks_;
  std::vector<Current> currents_;
};

}  // namespace

Water draw_network(const Network& network, Profile profile, int width, int height, Spacing spacing) {
  return Painter(network, profile, width, height, spacing).run();
}

}  // namespace flowbake
