#pragma once

#include <string>

#include "bake/write/delivery.hpp"

namespace flowbake {

/// The text of NAME.material.json. `more_keys` is a JSON object whose keys are added to it.
std::string encode_preset(const Delivery& delivery, const TextureNames& textures, std::string_view more_keys = "{}");

}  // namespace flowbake
