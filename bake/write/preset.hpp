#pragma once

#include <string>

#include "bake/write/delivery.hpp"

namespace flowbake {

/// The text of NAME.material.json.
std::string encode_preset(const Delivery& delivery, const TextureNames& textures);

}  // namespace flowbake
