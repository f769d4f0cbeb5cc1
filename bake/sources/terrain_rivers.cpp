#include "bake/sources/terrain_rivers.hpp"

#include "bake/base/error.hpp"
#include "bake/field/regrid.hpp"
#include "bake/read/raster/roughness.hpp"
#include "bake/sources/simulated_part.hpp"
#include "bake/sources/simulation.hpp"
#include "bake/sources/spline_network.hpp"
#include "bake/sources/terrain_bounds.hpp"
#include "kernels/terrain/drawn_rivers.hpp"
#include "kernels/terrain/river_flow.hpp"
#include "kernels/terrain/sea.hpp"
#include "kernels/terrain/simulate.hpp"

namespace flowbake {
namespace {

constexpr double kMillimetresAnHour = 1 / 3.6e6;  // m/s
constexpr double kLeastBedSteps = 1.5;
constexpr double kLeastWaterDepth = 0.04;               // m, over the lowest ground that the file can store
constexpr double kLeastStartRoughness = 0.02;           // of the drainage that a simulation starts from
constexpr double kMarginTexels = 24, kMarginCells = 4;  // round a close-up
constexpr double kProgressRouted = 0.6;

class RiverMaker {
 public:
  RiverMaker(const TerrainSpec& settings, Land land, const Scene& scene)
      : settings_(settings),
        land_(std::move(land)),
        cells_(land_.ground.canvas),
        scene_(scene),
        bounds_(settings, land_.ground, scene) {}

  TerrainRivers run(double mean_roughness) {
    Drainage drainage = route(mean_roughness);
    scene_.log.progress(kProgressRouted);
    Water water = simulates() ? simulate(drainage) : draw(drainage.network);
    drainage.network.move_points([&](Point metres) { return cells_.from_metres(metres); });
    return {std::move(water), std::move(drainage.network)};
  }

 private:
  [[nodiscard]] bool simulates() const { return settings_.method == TerrainMethod::kSimulate; }

  Drainage route(double mean_roughness) {
    DrainageSettings drainage;
    drainage.channels = {simulates() ? std::max(kLeastStartRoughness, mean_roughness) : mean_roughness,
                         settings_.outlets && !settings_.outlets->empty(), kLeastBedSteps * land_.steps.step,
                         simulates()};
    drainage.breach = *settings_.breach;
    drainage.rain = settings_.rain.value_or(bounds_.inflows.empty() ? default_rain(land_.extent.size_in_metres()) : 0) *
                    kMillimetresAnHour;
    drainage.catchment = *settings_.catchment;
    drainage.inflows = bounds_.inflows;
    drainage.blocked = bounds_.blocked;
    drainage.sea_level = land_.ground.sea_level;
    drainage.wet_sea = *settings_.wet_sea;
    drainage.lowest = land_.lowest + kLeastWaterDepth;
    drainage.progress = [&](double done) { scene_.log.progress(done); };
    Drainage rivers = settings_.rivers ? route_with_drawn_rivers(drainage)
                                       : drain(land_.ground.heights, cells_.spacing(), bounds_.exits, drainage);
    if (rivers.trapped_inflow) {
      fail("{}: its water has no way out. Add an outlet that it can reach, or move the obstacle that shuts it in.",
           settings_.inflows->at(*rivers.trapped_inflow).place);
    }
    if (rivers.network.links.empty() && !rivers.network.lakes.empty() && drainage.rain > 0) {
      scene_.log.note(
          fmt::format("{}: no river runs through its water, so that is still. Add inflows or rivers to "
                      "make it flow.",
                      settings_.place));
    }
    return rivers;
  }

  Drainage route_with_drawn_rivers(const DrainageSettings& drainage) {
    const RiverLines lines = read_river_lines(*settings_.rivers, &cells_.space, scene_.log);
    Network drawn =
        build_network(lines, *settings_.rivers, &land_.ground, 0, scene_.log, LooseEnds::kRunOn).on_map(cells_.space);
    drawn.move_points([&](Point map) { return cells_.to_metres(map); });
    std::vector<GivenSizes> given;
    for (const RiverLine& line : lines.lines) given.push_back({!line.width.empty(), !line.depth.empty()});
    Drainage rivers = drain_with_rivers(land_.ground.heights, cells_.spacing(), bounds_.exits, drainage, drawn, given);
    if (!rivers.trapped_inflow &&
        std::ranges::none_of(rivers.network.links, [](const Link& link) { return link.line >= 0; })) {
      const Bounds& bounds = land_.extent.bounds;
      fail(
          "{}: lie off the terrain, on nodata or in the sea. Move them; the terrain spans x {:.10g} to {:.10g} and y "
          "{:.10g} to {:.10g}.",
          settings_.rivers.place, bounds.xmin, bounds.xmax, bounds.ymin, bounds.ymax);
    }
    return rivers;
  }

  // Rounding to coarse steps would make the banks ragged, so only the written terrain has that.
  void carve_into(Grid<float>& heights, const Network& network) const {
    constexpr double kCoarsestStep = 0.02;  // in cells
    const bool is_coarse = land_.steps.step > kCoarsestStep * cells_.spacing().finest();
    carve(heights, cells_.spacing(), network, is_coarse ? HeightSteps{} : land_.steps);
  }

  [[nodiscard]] Frame frame_of(const Canvas& canvas) const {
    return {canvas.width, canvas.height, canvas.spacing(), cells_.to_metres({canvas.bounds.xmin, canvas.bounds.ymax})};
  }

  [[nodiscard]] Water flow_on(
      const Canvas& work, const Network& network, const Grid<float>& carved, const Water* lake_drift = nullptr,
      const std::function<void()>& before_solve = [] {}) const {
    RiverFlow flow = flow_over(network, {carved, cells_.spacing()}, bounds_.exits, frame_of(work),
                               coverage_of(scene_.obstacles, work), lake_drift, before_solve);
    if (!flow.converged && !simulates()) {
      scene_.log.warn(
          fmt::format("{}: the flow did not settle, so some rivers may gain or lose water. Try another canvas.size.",
                      settings_.place));
    }
    return std::move(flow.water);
  }

  // The part of the terrain round the canvas, if that is finer than the terrain and shows only a part of it.
  [[nodiscard]] std::optional<Canvas> close_up() const {
    const Canvas& canvas = scene_.canvas;
    const Bounds& all = land_.extent.bounds;
    const double margin = kMarginTexels * canvas.spacing().coarsest() + kMarginCells * cells_.spacing().coarsest();
    const Point by{margin / canvas.space.metres_per_unit.x, margin / canvas.space.metres_per_unit.y};
    const Bounds near{std::max(all.xmin, canvas.bounds.xmin - by.x), std::max(all.ymin, canvas.bounds.ymin - by.y),
                      std::min(all.xmax, canvas.bounds.xmax + by.x), std::min(all.ymax, canvas.bounds.ymax + by.y)};
    constexpr double kRounding = 1.001;
    const bool is_finer = kRounding * canvas.spacing().area() < cells_.spacing().area();
    if (!is_finer || near == all || near.width() <= 0 || near.height() <= 0) return {};
    return working_canvas({0, 0, near, canvas.space}, canvas);
  }

  Water draw(const Network& network) {
    Grid<float>& heights = land_.ground.heights;
    carve_into(heights, network);
    const std::optional<Canvas> part = close_up();
    const Canvas work = part.value_or(working_canvas(land_.extent, scene_.canvas));
    Water drift(work.width, work.height);
    if (part && !network.lakes.empty()) drift = regrid(flow_on(land_.extent, network, heights), land_.extent, work);
    const auto free_ground = [&] {
      if (work.same_cells(scene_.canvas)) heights = {};
      bounds_.exits = {};
    };
    return onto_canvas(flow_on(work, network, heights, part ? &drift : nullptr, free_ground), work);
  }

  [[nodiscard]] Water onto_canvas(Water water, const Canvas& work) const {
    if (work.same_cells(scene_.canvas)) return water;
    water = regrid(std::move(water), work, scene_.canvas);
    match_shores(water, {land_.ground.heights, cells_.spacing()}, frame_of(scene_.canvas));
    return water;
  }

  // The run starts from the drainage, which needs all its beds.
  [[nodiscard]] Water first_water(Network network, const Canvas& work, bool is_part) const {
    for (Lake& lake : network.lakes) lake.earthworks = 1;
    for (Link& link : network.links) {
      for (Station& station : link.course) station.earthworks = 1;
    }
    Grid<float> heights = land_.ground.heights.clone();
    carve_into(heights, network);
    const Water no_drift(work.width, work.height);
    Water water = flow_on(work, network, heights, is_part ? &no_drift : nullptr);
    water.foam = water.foam.blank();
    return water;
  }

  // A raster with no place of its own spans the whole terrain.
  [[nodiscard]] Grid<float> roughness_on(const Canvas& work, bool is_part) const {
    const Roughness& roughness = settings_.roughness;
    if (!is_part || std::holds_alternative<double>(*roughness)) return read_roughness(roughness, work, scene_.log);
    return regrid(read_roughness(roughness, land_.extent, scene_.log), land_.extent, work);
  }

  Water simulate(const Drainage& drainage) {
    const std::optional<SimulatedPart> part =
        SimulatedPart::round(scene_.canvas, land_, bounds_, drainage.network, *settings_.fluid);
    const Canvas work = part ? part->work() : working_canvas(land_.extent, scene_.canvas);
    const Frame frame = frame_of(work);
    const Network network = part ? part->nearby(drainage.network) : drainage.network;
    Water start = first_water(network, work, part.has_value());
    const Relief relief{land_.ground.heights, cells_.spacing()};
    Water sea = *settings_.wet_sea ? take_sea(start, relief, bounds_.exits, frame) : Water{};

    Ground ground{work, regrid(land_.ground.heights, cells_, work), land_.ground.sea_level};
    using enum TerrainBounds::Covers;
    TerrainBounds bounds(settings_, ground, scene_, part ? kPart : kWhole);
    if (part) part->inherit(bounds_, relief, frame, bounds);
    carve_into(land_.ground.heights, drainage.network);
    ground.heights = regrid(land_.ground.heights, cells_, work);
    for (const uint32_t cell : bounds.blocked) {
      ground.heights[cell] = NAN;
      bounds.exits[cell] = Exit::kNone;
    }
    Network placed = network;
    placed.move_points([&](Point at) { return at - frame.origin; });
    wall_off_springs(placed, {ground.heights, work.spacing()}, bounds.exits);
    SimulationSettings simulation{
        roughness_on(work, part.has_value()),
        settings_.fluid->viscosity,
        ground.shore(),
        std::move(bounds.levels),
        std::move(bounds.inflows),
        {},
        part ? cut_out(part->metres(), frame, drainage.network, relief, start, ground.heights, bounds.exits) : Cut{},
        settling_progress(scene_.log)};
    for (const auto& [at, radius, discharge] : drainage.springs) {
      if (!part || part->metres().contains(at)) simulation.springs.push_back({at - frame.origin, radius, discharge});
    }
    Settled settled = simulate_rivers(std::move(ground.heights), work.spacing(), bounds.exits, std::move(start),
                                      std::move(simulation));
    conclude_simulation(settled.outcome, settled.water, work.spacing(), *settings_.fluid, settings_, scene_.log);
    return_sea(std::move(sea), settled.water);
    return regrid(std::move(settled.water), work, scene_.canvas);
  }

  const TerrainSpec& settings_;
  Land land_;
  const Canvas& cells_;
  const Scene& scene_;
  TerrainBounds bounds_;
};

}  // namespace

// Steady rain makes a river's width a fixed share of the map, so one downpour suits small maps of any size. On larger
// ones it eases off, or the rivers would be deeper than their valleys.
double default_rain(Point metres) {
  constexpr double kDownpour = 300, kSmallMap = 1000;  // mm/h and m
  return kDownpour * std::sqrt(std::min(1.0, kSmallMap / std::sqrt(metres.x * metres.y)));
}

TerrainRivers terrain_rivers(const TerrainSpec& settings, Land land, double mean_roughness, const Scene& scene) {
  return RiverMaker(settings, std::move(land), scene).run(mean_roughness);
}

}  // namespace flowbake
