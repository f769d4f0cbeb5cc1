#include "bake/field/obstruct.hpp"

#include <deque>
#include <tuple>

#include "bake/base/error.hpp"
#include "bake/field/wrap.hpp"
#include "kernels/flow/deflect.hpp"

namespace flowbake {
namespace {

constexpr double kDammedShare = 0.25;  // of all that enters and leaves a body of water
constexpr int kMostDamsNamed = 3;

// Where obstacles are thinnest between the body of water that holds `start` and another, or else the last obstacle
// that it touches. Wrapped edges lead on into the neighbouring copies, where the water behind a dam is another body.
Cell find_dam(const Plane& wet, const Plane& obstacles, Cell start, Edges edges) {
  const Margin margin = edges == Edges::kWrapped ? Margin{wet.width(), wet.height()} : Margin{};
  const auto inside = [&](Cell cell) { return wrapped(cell.x, cell.y, wet.width(), wet.height(), edges); };
  Tiled<uint8_t> seen(wet.width() + 2 * margin.x, wet.height() + 2 * margin.y);
  std::deque<Cell> queue{{start.x + margin.x, start.y + margin.y}};
  seen.touch(queue.front().x, queue.front().y) = 1;
  Cell dam = start;
  while (!queue.empty()) {
    const Cell here = queue.front();
    queue.pop_front();
    const bool in_obstacle = std::apply(wet, inside(here)) == 0;
    if (in_obstacle) std::tie(dam.x, dam.y) = inside(here);
    for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
      const Cell next{here.x + step.x, here.y + step.y};
      if (!seen.contains(next.x, next.y) || seen(next.x, next.y)) continue;
      const bool is_wet = std::apply(wet, inside(next)) > 0;
      if (!is_wet && std::apply(obstacles, inside(next)) == 0) continue;
      if (is_wet && in_obstacle) return dam;
      seen.touch(next.x, next.y) = 1;
      queue.insert(is_wet ? queue.begin() : queue.end(), next);  // the whole body comes before any obstacle
    }
  }
  return dam;
}

// Largest first. A pocket between rocks that holds back next to nothing is no dam.
std::vector<Imbalance> dammed_bodies(std::vector<Imbalance> bodies, double least_surplus) {
  std::erase_if(bodies, [&](const Imbalance& body) {
    return body.surplus < std::max(least_surplus, kDammedShare * body.turnover);
  });
  std::ranges::stable_sort(bodies, std::greater{}, &Imbalance::surplus);
  if (bodies.size() > kMostDamsNamed) bodies.resize(kMostDamsNamed);
  return bodies;
}

// m³/s through an average wet cell.
double mean_cell_discharge(const Water& water, Spacing spacing) {
  double sum = 0;
  double cells = 0;
  for (int t = 0; t < water.wet.tile_count(); ++t) {
    for (int i = 0; water.wet.tile(t) && i < kTileCells; i += 7) {
      cells += water.wet.tile(t)[i];
      sum += water.wet.tile(t)[i] * water.depth.view(t)[i] * length({water.east.view(t)[i], water.north.view(t)[i]});
    }
  }
  return cells > 0 ? sum / cells * spacing.finest() : 0;
}

}  // namespace

void obstruct(Water& water, const Plane& obstacles, const Canvas& canvas, const std::string& place, Log& log) {
  if (!obstacles.has_tiles()) return;
  const double least_surplus = mean_cell_discharge(water, canvas.spacing());
  const Conserved result = deflect(water, obstacles, canvas.spacing(), edges_of(canvas));
  if (!result.converged) {
    log.warn(fmt::format(
        "{}: the flow round the obstacles did not converge, so some water may run into them. Remove obstacles that "
        "leave gaps thinner than a texel, or change canvas.size.",
        place));
  }
  for (const Imbalance& body : dammed_bodies(result.imbalances, least_surplus)) {
    const Cell inlet{static_cast<int>(body.cell.x), static_cast<int>(body.cell.y)};
    const Cell cell = find_dam(water.wet, obstacles, inlet, edges_of(canvas));
    const Point dam = canvas.to_map({cell.x + 0.5, cell.y + 0.5});
    log.warn(fmt::format(
        "{}: an obstacle dams the water near ({:.7g}, {:.7g}): {:.3g} m³/s has no way past, and comes to a stop. "
        "Move or shrink the obstacle, or leave a gap wider than a texel.",
        place, dam.x, dam.y, body.surplus));
  }
}

}  // namespace flowbake
