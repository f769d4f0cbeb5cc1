#include "kernels/flow/foam.hpp"

#include <atomic>
#include <tuple>
#include <utility>

#include "kernels/image/confined_filter.hpp"

namespace flowbake {
namespace {

constexpr double kLifetime = 5;  // seconds to fade by 1/e
constexpr double kFaintest = 0.02;
constexpr double kBlurReach = 4;  // cells

// In cells a second, right and down; 0 on land.
Point drift_at(const Water& water, int x, int y, Spacing spacing) {
  return {water.east(x, y) / spacing.x, -water.north(x, y) / spacing.y};
}

int cell_of(double at) { return static_cast<int>(std::floor(at)); }

// The greatest value wins, so the order of the trails does not matter.
void raise(float& cell, float value) {
  const std::atomic_ref shared(cell);
  for (float seen = shared.load(std::memory_order_relaxed); seen < value;) {
    if (shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) break;
  }
}

void lay_trail(const Water& water, const Plane& seeds, int x, int y, Spacing spacing, Edges edges, Plane& trails) {
  double foam = seeds(x, y);
  Point at{x + 0.5, y + 0.5};
  for (int steps = 0; foam > kFaintest && steps < 4096; ++steps) {
    raise(trails.touch(x, y), static_cast<float>(foam));
    const Point drift = drift_at(water, x, y, spacing);
    const double seconds = 1 / std::max({std::abs(drift.x), std::abs(drift.y), 1e-9});
    at = at + drift * seconds;
    std::tie(x, y) = wrapped(cell_of(at.x), cell_of(at.y), seeds.width(), seeds.height(), edges);
    foam /= 1 + seconds / kLifetime;
    // A stronger seed lays its own trail from here.
    if (water.wet(x, y) == 0 || seeds(x, y) >= foam) break;
  }
}

}  // namespace

void whiten_rapids(Water& water, Spacing spacing) {
  // A thin film is glassy however high its Froude number, so shallows count as this deep.
  constexpr float kLeastDepth = 0.3F;
  constexpr float kFoamingFroude = 0.8F;
  Plane seeds = std::exchange(water.foam, water.wet.blank());
  water.wet.for_each_tile([&](int t) {
    const float* east = water.east.view(t);
    const float* north = water.north.view(t);
    const float* depth = water.depth.view(t);
    for (int i = 0; i < kTileCells; ++i) {
      const float froude_squared =
          (east[i] * east[i] + north[i] * north[i]) / (9.81F * std::max(kLeastDepth, depth[i]));
      if (froude_squared <= kFoamingFroude * kFoamingFroude) continue;
      seeds.touch(t)[i] = std::min(1.0F, std::max(seeds.view(t)[i], std::sqrt(froude_squared) - kFoamingFroude));
    }
  });
  carry_foam(water, seeds, spacing);
}

Plane foam_of_collisions(const Water& water, Spacing spacing) {
  constexpr double kCalm = 0.45;  // m/s: less of a difference breaks no wave
  Plane seeds = water.wet.blank();
  water.wet.for_each_tile([&](int t) {
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      if (water.wet.tile(t)[i] == 0) return;
      const double reach = std::max(2 * spacing.coarsest(), 1.5 * std::min(2.0F, water.depth.view(t)[i]));
      const Point own{water.east.view(t)[i], water.north.view(t)[i]};
      // How fast the water at `reach` in a direction closes in on this cell; dry ground does not.
      const auto closing = [&](Point toward) {
        const int near_x = cell_of(x + 0.5 + toward.x * reach / spacing.x);
        const int near_y = cell_of(y + 0.5 - toward.y * reach / spacing.y);
        return water.wet(near_x, near_y) *
               dot(own - Point{water.east(near_x, near_y), water.north(near_x, near_y)}, toward);
      };
      const Point ahead = unit(own);
      const double from_behind = closing(ahead * -1);
      const double from_sides = closing({-ahead.y, ahead.x}) + closing({ahead.y, -ahead.x});
      const double strength = std::max(from_behind, from_sides) - kCalm;
      if (strength > 0) seeds.touch(t)[i] = static_cast<float>(std::min(1.0, 1.2 * strength));
    });
  });
  return seeds;
}

Plane foam_of_impact(const Water& water, const Plane& obstacles, Spacing spacing, Edges edges) {
  const double cell = spacing.coarsest();
  const double collar = std::max(1.5 * cell, 0.4);  // m
  const double probe = std::max(3 * cell, 1.2);
  Plane seeds = water.wet.blank();
  const auto inside = [&](int x, int y) { return wrapped(x, y, seeds.width(), seeds.height(), edges); };
  const auto blocked = [&](int x, int y) { return std::apply(obstacles, inside(x, y)); };
  for (int t = 0; t < obstacles.tile_count(); ++t) {
    if (!obstacles.tile(t)) continue;
    obstacles.for_each_cell(t, [&](int x, int y, int i) {
      if (obstacles.tile(t)[i] == 0) return;
      Point outward;
      for (int k = -1; k <= 1; ++k) {
        outward = outward + Point{(blocked(x - 1, y + k) - blocked(x + 1, y + k)) / spacing.x,
                                  (blocked(x + k, y - 1) - blocked(x + k, y + 1)) / spacing.y};
      }
      if (length(outward) * cell < 1) return;
      outward = unit(outward);
      const auto cell_out = [&](double metres) {
        return inside(cell_of(x + 0.5 + outward.x * metres / spacing.x),
                      cell_of(y + 0.5 + outward.y * metres / spacing.y));
      };
      const auto [probe_x, probe_y] = cell_out(probe);
      const Point velocity{water.east(probe_x, probe_y), -water.north(probe_x, probe_y)};
      const double strike = std::min(1.0, -1.5 * dot(velocity, outward) + 0.35 * length(velocity));
      for (int step = 0; strike > kFaintest && step * spacing.finest() / 2 < collar; ++step) {
        const double metres = step * spacing.finest() / 2;
        const auto [wet_x, wet_y] = cell_out(metres);
        if (water.wet(wet_x, wet_y) == 0) continue;
        raise(seeds.touch(wet_x, wet_y), static_cast<float>(strike * (1 - 0.5 * metres / collar)));
      }
    });
  }
  return seeds;
}

void carry_foam(Water& water, const Plane& seeds, Spacing spacing, Edges edges) {
  if (!seeds.has_tiles()) return;
  Plane trails = water.wet.blank();
  water.wet.for_each_tile([&](int t) { trails.touch(t); });
  seeds.for_each_tile([&](int t) {
    seeds.for_each_cell(t, [&](int x, int y, int i) {
      if (seeds.tile(t)[i] > kFaintest && water.wet.view(t)[i] > 0)
        lay_trail(water, seeds, x, y, spacing, edges, trails);
    });
  });
  // Trails part where the flow spreads, and would leave gaps.
  const auto blur = [](const Plane& values, const Plane& wet) { return blur_within_water(values, wet, {1, 1}); };
  trails = across_edges(edges == Edges::kWrapped, {kBlurReach, kBlurReach}, trails, water.wet, blur);
  trails.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) {
      if (trails.tile(t)[i] > water.foam.view(t)[i]) water.foam.touch(t)[i] = trails.tile(t)[i];
    }
  });
}

}  // namespace flowbake
