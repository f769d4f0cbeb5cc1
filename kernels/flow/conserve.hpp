// The conserving solve: the velocity nearest to a guide for which div(depth u) is the inflow and nothing crosses a
// bank. It makes water part round rocks, hurry through narrows and add up at confluences.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/geometry.hpp"
#include "kernels/image/periodic.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// A body of water with no open cell, whose inflows and outflows differ. The difference is spread over it.
struct Imbalance {
  Point cell;           // where it gains or loses most
  double surplus = 0;   // m³/s
  double turnover = 0;  // m³/s: all that enters and leaves it
};

/// What becomes of a body of water that nothing enters or leaves.
enum class Puddles : uint8_t { kKeep, kDry };

struct Conserved {
  bool converged = false;
  std::vector<Imbalance> imbalances;
};

struct Lap;

/// Replaces the water's velocity, which is the guide. `inflow` is in m³/s a cell and negative for an outflow; cells
/// where `open` is above 0 give or take whatever is needed. A closed edge is a bank. Across wrapped ones, `laps` keep
/// their discharge, or are imbalances where they cannot.
Conserved conserve(Water& water, const Plane& inflow, const Plane& open, Spacing spacing, Puddles puddles,
                   Edges edges = Edges::kClosed, std::span<const Lap> laps = {});

/// The inflow under which conserve() would leave this water as it is.
Plane implied_inflow(const Water& water, Spacing spacing, Edges edges = Edges::kClosed);

}  // namespace flowbake
