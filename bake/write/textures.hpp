#pragma once

#include "bake/job/setting.hpp"
#include "bake/write/delivery.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

/// Writes the flow texture of `image` in each of the job's `formats`, and its aux texture. `image` is the delivery's
/// field, a frame or an atlas, and `tag` ends the files' stems: "_0049". The names are of the first format.
TextureNames write_textures(const Delivery& delivery, const FinishedField& image, const std::string& tag,
                            const Setting& formats, OutputSet& outputs);

}  // namespace flowbake
