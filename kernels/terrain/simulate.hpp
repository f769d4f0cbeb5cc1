// Shallow water on a terrain, started from its drainage.
#pragma once

#include "kernels/flow/settle.hpp"
#include "kernels/terrain/drainage.hpp"

namespace flowbake {

struct SimulationSettings {
  Grid<float> roughness;                           // Manning's n
  double viscosity = 0;                            // m²/s
  float sea_level = 0;                             // of the exits that are sea
  std::vector<std::pair<uint32_t, float>> levels;  // outlet cells that are held at a height
  SettlingProgress progress;
};

/// `heights` and `rivers` are as drain() left them, and `uncut` is the ground before that.
Settled simulate_rivers(Grid<float> heights, const Grid<float>& uncut, const Grid<Exit>& exits, Drainage rivers,
                        const DrainageSettings& drainage, SimulationSettings settings);

}  // namespace flowbake
