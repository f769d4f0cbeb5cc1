#pragma once

#include "bake/job/setting.hpp"
#include "bake/write/delivery.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

/// Writes the flow texture in each of the job's `formats`, and the aux texture. The names are of the first format.
TextureNames write_textures(const Delivery& delivery, const Setting& formats, OutputSet& outputs);

}  // namespace flowbake
