#pragma once

#include <string>

#include "bake/field/encode.hpp"

namespace flowbake {

/// The bytes of an 8-bit RGB PNG. It has no colour chunks, which would make importers alter the values.
std::string encode_png(const Grid<Rgb>& image);

}  // namespace flowbake
