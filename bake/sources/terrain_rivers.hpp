#pragma once

#include "bake/sources/source.hpp"

namespace flowbake {

/// The rivers and lakes that a terrain source's rain and inflows make, on the scene's canvas.
Water terrain_rivers(const Setting& settings, Ground ground, double mean_roughness, double viscosity,
                     const Scene& scene);

}  // namespace flowbake
