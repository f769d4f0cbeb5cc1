// Shallow water on a terrain, started from its drainage.
#pragma once

#include "kernels/flow/settle.hpp"
#include "kernels/rivers/gains.hpp"
#include "kernels/terrain/cut.hpp"

namespace flowbake {

struct SimulationSettings {
  Grid<float> roughness;                           // Manning's n
  double viscosity = 0;                            // m²/s
  float sea_level = 0;                             // of the exits that are sea
  std::vector<std::pair<uint32_t, float>> levels;  // outlet cells that are held at a height
  std::vector<Inflow> inflows;
  std::vector<Gain> springs;
  Cut cut;
  SettlingProgress progress;
};

/// `heights` is NaN under obstacles. `start` is the flow of the drainage.
Settled simulate_rivers(Grid<float> heights, Spacing spacing, const Grid<Exit>& exits, Water start,
                        SimulationSettings settings);

}  // namespace flowbake
