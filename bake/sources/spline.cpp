#include <limits>
#include <utility>

#include "bake/base/error.hpp"
#include "bake/field/regrid.hpp"
#include "bake/field/wrap.hpp"
#include "bake/job/spline_spec.hpp"
#include "bake/sources/simulation.hpp"
#include "bake/sources/source.hpp"
#include "bake/sources/spline_banks.hpp"
#include "bake/sources/spline_network.hpp"
#include "kernels/flow/foam.hpp"
#include "kernels/flow/wakes.hpp"
#include "kernels/rivers/body_levels.hpp"
#include "kernels/rivers/clip_network.hpp"
#include "kernels/rivers/levels.hpp"
#include "kernels/rivers/network_flow.hpp"

namespace flowbake {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <typename Visit>
void for_each_station(Network& network, const Visit& visit) {
  for (Link& link : network.links) {
    for (Station& station : link.course) visit(station, link);
  }
}

Bounds joined(const Bounds& a, const Bounds& b) {
  return {std::min(a.xmin, b.xmin), std::min(a.ymin, b.ymin), std::max(a.xmax, b.xmax), std::max(a.ymax, b.ymax)};
}

Bounds grown(const Bounds& bounds, double metres, const Space& space) {
  const Point by{metres / space.metres_per_unit.x, metres / space.metres_per_unit.y};
  return {bounds.xmin - by.x, bounds.ymin - by.y, bounds.xmax + by.x, bounds.ymax + by.y};
}

// The water ends square, so the bed must not be dug on round a loose end. At the terrain's edge it stays open.
void close_beds(Network& network, const Canvas& terrain) {
  const Point size = terrain.size_in_metres();
  const auto close = [&](Station& end) {
    const Point at = terrain.to_metres(end.at);
    if (std::min({at.x, at.y, size.x - at.x, size.y - at.y}) > terrain.spacing().coarsest()) end.earthworks = 0;
  };
  const auto nodes = network.nodes();
  for (Link& link : network.links) {
    if (nodes[link.from].degree() == 1) close(link.course.front());
    if (nodes[link.to].degree() == 1) close(link.course.back());
  }
}

// A network, with what there is to tell the user about it.
struct Measured {
  RiverNetwork built;
  std::vector<std::pair<void (Log::*)(const std::string&), std::string>> said;
};

class Spline : public Source {
 public:
  Spline(SplineSpec settings, const Space* space, Log& log)
      : settings_(std::move(settings)), rivers_(read_river_lines(settings_, space, log)) {
    measure();
    if (has_banks()) measure_banks(log);
    const Point size = extent().size_in_metres();
    bounds_ = grown(bounds_, 0.004 * std::max(size.x, size.y), rivers_.space);
  }

  [[nodiscard]] SourceFacts facts() const override { return {.extent = extent(), .follows_ground = true}; }

  [[nodiscard]] Canvas extent() const {
    Canvas canvas{1, 1, bounds_, rivers_.space};
    const double side = std::max(canvas.size_in_metres().x, canvas.size_in_metres().y);
    return with_longer_side(canvas, narrowest_ < 8 * side / 1024 ? 2048 : 1024);
  }

  // That of the nearest point on a line. Lines drawn flat at height 0 say nothing about it.
  [[nodiscard]] double water_level(Point place) const override {
    std::pair<double, double> nearest{kInfinity, NAN};
    for (const RiverLine& line : rivers_.lines) {
      if (std::ranges::all_of(line.heights, [](double height) { return height == 0; })) continue;
      for (size_t i = 1; i < line.points.size(); ++i) {
        const double distance = distance_to_segment(place, line.points[i - 1], line.points[i]);
        if (distance >= nearest.first) continue;
        nearest = {distance, std::lerp(line.heights[i - 1], line.heights[i],
                                       nearest_fraction(place, line.points[i - 1], line.points[i]))};
      }
    }
    return nearest.second;
  }

  Water flow(const Scene& scene) override {
    scene.log.stage("spline");
    const Ground* ground = scene.ground ? &*scene.ground : nullptr;
    RiverNetwork built = take_network(ground, scene.log);
    level(built, ground);
    const Canvas work = choose_work_canvas(scene.canvas);
    widen_thin_rivers(built, scene, work);
    Network network = place_on(work, std::move(built));
    const Plane banks = coverage_of_banks(read_banks(settings_, rivers_, scene.canvas, scene.log), work);
    const Plane obstacles = wrapped_coverage_of(scene.obstacles, scene.canvas, work);
    NetworkFlow flow = flow_through(network, {*settings_.rounded}, banks, obstacles, work.spacing());
    level_bodies(network, banks, work.spacing(), flow.water);
    check(flow.outcome, obstacles.has_tiles(), work, scene.log);
    if (*settings_.simulate) {
      const Settling outcome = add_wakes(flow.water, flow.inflow, work.spacing(), settings_.fluid->viscosity,
                                         narrowest_, settling_progress(scene.log));
      conclude_simulation(outcome, flow.water, work.spacing(), *settings_.fluid, settings_, scene.log);
    } else {
      whiten_rapids(flow.water, work.spacing());
    }
    return regrid(std::move(flow.water), work, scene.canvas);
  }

  [[nodiscard]] Network network() const override { return network_; }

 private:
  [[nodiscard]] bool has_banks() const { return settings_.banks || !rivers_.lakes.empty(); }

  // The one that was measured serves, unless a ground gives the lines other heights.
  RiverNetwork take_network(const Ground* ground, Log& log) {
    std::optional<Measured> measured = std::exchange(measured_, {});
    if (ground != nullptr || !measured) return build_network(rivers_, settings_, ground, bank_width_, log);
    for (const auto& [say, text] : measured->said) (log.*say)(text);
    return std::move(measured->built);
  }

  // Settles the levels, in the terrain if there is one, and keeps the network as it then is.
  void level(RiverNetwork& built, const Ground* ground) {
    const Point shift = ground != nullptr ? ground->canvas.to_metres(built.origin) : Point{};
    Network placed = built.network;
    placed.move_points([&](Point at) { return at + shift; });
    if (ground != nullptr) {
      const Relief relief{ground->heights, ground->canvas.spacing()};
      settle_levels(placed, &relief, ground->shore());
    } else {
      settle_levels(placed, nullptr, -kInfinity);
    }
    for (size_t i = 0; i < placed.links.size(); ++i) {
      Link& link = built.network.links[i];
      for (size_t k = 0; k < link.course.size(); ++k) {
        link.course[k].level = placed.links[i].course[k].level;
        link.course[k].discharge = link.discharge;
      }
    }
    network_ = built.on_map(rivers_.space);
    for (const DrawnLake& lake : rivers_.lakes) network_.lakes.push_back({lake.outline, lake.level});
    if (ground != nullptr) close_beds(network_, ground->canvas);
  }

  void measure_banks(Log& log) {
    // A mask image with no place of its own spans the canvas, so the banks are read again once that is known.
    Shape banks = read_banks(settings_, rivers_, extent(), log);
    const Bounds outline = bounds_of(banks, rivers_.space.metres_per_unit);
    bank_width_ = width_between(std::move(banks), rivers_);
    measure();
    bounds_ = joined(bounds_, outline);
  }

  void measure() {
    RiverNetwork& built = measured_.emplace().built;
    Log kept({[&](const std::string& text) { measured_->said.emplace_back(&Log::note, text); },
              [&](const std::string& text) { measured_->said.emplace_back(&Log::warn, text); },
              {}});
    built = build_network(rivers_, settings_, {}, bank_width_, kept);
    bounds_ = {kInfinity, kInfinity, -kInfinity, -kInfinity};
    narrowest_ = kInfinity;
    widest_ = 0;
    for_each_station(built.network, [&](const Station& station, const Link&) {
      const Spacing scale = rivers_.space.metres_per_unit;
      const Point at = built.origin + Point{station.at.x / scale.x, -station.at.y / scale.y};
      bounds_ = joined(bounds_, grown({at.x, at.y, at.x, at.y}, 0.6 * station.width, rivers_.space));
      narrowest_ = std::min(narrowest_, station.width);
      widest_ = std::max(widest_, station.width);
    });
  }

  // Rivers that run off the canvas are followed for a few widths, so that their cut ends leave no mark on it. Banks
  // are solved whole, since their lines do not say where the water crosses the border.
  [[nodiscard]] Canvas choose_work_canvas(const Canvas& canvas) const {
    if (joined(canvas.bounds, bounds_) == canvas.bounds) return canvas;
    const Bounds all = joined(canvas.bounds, bounds_);
    const Bounds near = grown(canvas.bounds, 4 * widest_ + 16 * canvas.spacing().coarsest(), canvas.space);
    const Bounds area = has_banks() ? all
                                    : Bounds{std::max(all.xmin, near.xmin), std::max(all.ymin, near.ymin),
                                             std::min(all.xmax, near.xmax), std::min(all.ymax, near.ymax)};
    return working_canvas({0, 0, area, canvas.space}, canvas);
  }

  void widen_thin_rivers(RiverNetwork& built, const Scene& scene, const Canvas& work) const {
    const double texel = scene.canvas.spacing().coarsest();
    const double least = (built.sized_by_user ? 1.5 : 2.5) * work.spacing().coarsest();
    std::vector<int> thin;
    double thinnest = texel;
    for_each_station(built.network, [&](Station& station, const Link& link) {
      if (station.width < texel && (thin.empty() || thin.back() != link.line)) thin.push_back(link.line);
      thinnest = std::min(thinnest, station.width);
      station.depth *= std::min(1.0, station.width / least);
      station.width = std::max(station.width, least);
    });
    if (thin.empty() || bank_width_ > 0) return;
    scene.log.warn(
        fmt::format("{}: as little as {:.3g} m wide, less than a texel of {:.3g} m, so drawn wider. For two texels "
                    "across, set canvas.size to {:.0f}, or bake a part with canvas.bounds.",
                    name_lines(rivers_, thin), thinnest, texel,
                    std::ceil(2 * texel / thinnest * std::max(scene.canvas.width, scene.canvas.height))));
  }

  static Network place_on(const Canvas& work, RiverNetwork built) {
    const Point corner = work.to_cells(built.origin);
    const Point shift{corner.x * work.spacing().x, corner.y * work.spacing().y};
    for_each_station(built.network, [&](Station& station, const Link&) { station.at = station.at + shift; });
    const Point size = work.size_in_metres();
    return clip_network(built.network, [&](const Link& link) {
      std::vector<bool> keep;
      for (const Station& station : link.course) {
        const Point at = station.at;
        keep.push_back(std::min({at.x, at.y, size.x - at.x, size.y - at.y}) > 0.25 * station.width);
      }
      return keep;
    });
  }

  void check(const Conserved& outcome, bool has_obstacles, const Canvas& work, Log& log) const {
    if (!outcome.converged) {
      fail("{}: the flow did not settle. Look for depths that differ a thousandfold, or try another canvas.size.",
           settings_.place);
    }
    if (outcome.imbalances.empty()) return;
    const Imbalance worst = std::ranges::max(outcome.imbalances, {}, &Imbalance::surplus);
    const Point at = work.to_map(worst.cell);
    if (has_obstacles) {
      fail(
          "{}: an obstacle dams the river, so the {:.3g} m³/s at ({:.8g}, {:.8g}) cannot get through. Move or shrink "
          "the "
          "obstacle, or widen the river.",
          settings_.place, std::abs(worst.surplus), at.x, at.y);
    }
    log.warn(fmt::format(
        "{}: the water at ({:.8g}, {:.8g}) is cut off from the rest of its river. Close any gap in the banks, or "
        "raise canvas.size.",
        settings_.place, at.x, at.y));
  }

  SplineSpec settings_;
  RiverLines rivers_;
  double bank_width_ = 0;
  Bounds bounds_;
  double narrowest_ = 0;
  double widest_ = 0;
  std::optional<Measured> measured_;
  Network network_;
};

}  // namespace

std::unique_ptr<Source> open_source(const SplineSpec& settings, const Space* space, Log& log) {
  return std::make_unique<Spline>(settings, space, log);
}

}  // namespace flowbake
