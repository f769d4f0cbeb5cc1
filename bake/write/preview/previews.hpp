#pragma once

#include "bake/write/delivery.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

/// Writes the still picture, and the live page that holds all it needs. `textures` must already be in `outputs`.
void write_previews(const Delivery& delivery, const Look& look, const TextureNames& textures, OutputSet& outputs);

}  // namespace flowbake
