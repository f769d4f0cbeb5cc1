// The images that only the live page holds.
#pragma once

#include <string>

#include "bake/field/encode.hpp"

namespace flowbake {

/// Averaged down by a whole factor, if it is longer than `longest_side`.
Grid<Rgb> shrunk(Grid<Rgb> image, int longest_side);

std::string base64(std::string_view bytes);
void append_base64(std::string_view bytes, std::string& text);

/// The URL that holds an image file, such as a "png".
std::string data_address(const std::string& format, std::string_view bytes);

/// That of the picture at half its size.
std::string small_jpeg_address(const Grid<Rgb>& picture);

}  // namespace flowbake
