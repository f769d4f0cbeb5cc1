#include "kernels/flow/wakes.hpp"

#include <limits>

#include "kernels/flow/conserve.hpp"
#include "kernels/flow/friction.hpp"
#include "kernels/image/histogram.hpp"
#include "kernels/portable_math.hpp"

namespace flowbake {
namespace {

constexpr auto kRoughness = static_cast<float>(kUsualRoughness);
constexpr float kLeastWet = 0.3F;

// Gravity is raised until the flow is calm, since drawn banks have no room for the surface to rise and fall.
double calming_gravity(const Water& water) {
  constexpr double kFroude = 0.4;
  Histogram needed;
  for (int t = 0; t < water.wet.tile_count(); ++t) {
    for (int i = 0; water.wet.tile(t) && i < kTileCells; ++i) {
      const Point velocity{water.east.view(t)[i], water.north.view(t)[i]};
      if (water.wet.tile(t)[i] == 1) needed.add(static_cast<float>(dot(velocity, velocity) / water.depth.view(t)[i]));
    }
  }
  return std::max(9.81, needed.percentile(0.97) / (kFroude * kFroude));
}

Riverbed riverbed_under(const Water& water, const Plane& inflow, Spacing spacing, double viscosity) {
  const int width = water.wet.width();
  const int height = water.wet.height();
  const double gravity = calming_gravity(water);
  Riverbed riverbed{spacing,
                    {width, height, std::numeric_limits<float>::quiet_NaN()},
                    {width, height, static_cast<float>(kRoughness * std::sqrt(9.81 / gravity))},
                    inflow.clone(),
                    {},
                    inflow.blank(),
                    inflow.blank(),
                    gravity,
                    viscosity};
  water.wet.for_each_tile([&](int t) {
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      const float wet = water.wet.tile(t)[i];
      if (wet == 0 || (wet < kLeastWet && inflow.view(t)[i] == 0)) return;
      const double depth = wet * water.depth.view(t)[i];
      const Point velocity{water.east.view(t)[i], water.north.view(t)[i]};
      const double drag = 9.81 * kRoughness * kRoughness * length(velocity) / portable::pow(depth, 4.0 / 3) +
                          3 * viscosity / (depth * depth);
      riverbed.bed(x, y) = static_cast<float>(-depth);
      riverbed.push_east.touch(t)[i] = static_cast<float>(std::clamp(drag * velocity.x, -gravity, gravity));
      riverbed.push_north.touch(t)[i] = static_cast<float>(std::clamp(drag * velocity.y, -gravity, gravity));
    });
  });
  return riverbed;
}

}  // namespace

Settling add_wakes(Water& water, const Plane& inflow, Spacing spacing, double viscosity, double narrowest,
                   const SettlingProgress& progress) {
  Water start;
  for (size_t k = 0; k < start.planes().size(); ++k) *start.planes()[k] = water.planes()[k]->clone();
  Riverbed riverbed = riverbed_under(water, inflow, spacing, viscosity);
  const Settled settled = settle(riverbed, std::move(start), narrowest, progress);
  if (settled.outcome == Settling::kUnstable) return settled.outcome;
  settled.water.wet.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) {
      if (settled.water.wet.tile(t)[i] == 0 || water.wet.view(t)[i] == 0) continue;
      water.east.touch(t)[i] = settled.water.east.view(t)[i];
      water.north.touch(t)[i] = settled.water.north.view(t)[i];
    }
  });
  conserve(water, inflow, inflow.blank(), spacing, Puddles::kKeep);
  return settled.outcome;
}

}  // namespace flowbake
