// What the terrain and spline sources share under the method `simulate`.
#pragma once

#include "bake/sources/source.hpp"
#include "kernels/flow/settle.hpp"

namespace flowbake {

/// The source's fluid, in m²/s. Warns if its method takes no notice of it.
double viscosity_of(const Setting& source, Log& log);

/// Shows settling and averaging as two stages.
SettlingProgress settling_progress(Log& log);

/// Fails or warns if the run did not settle, and adds its foam.
void conclude_simulation(Settling outcome, Water& water, Spacing spacing, const Setting& source, Log& log);

}  // namespace flowbake
