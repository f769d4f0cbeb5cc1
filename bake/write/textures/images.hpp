// Image files of three or four channels. None holds colour chunks, which would make importers alter the values.
#pragma once

#include <string>

#include "bake/field/channels.hpp"

namespace flowbake {

/// A view of interleaved 8-bit samples, top row first.
struct Pixels {
  template <size_t kChannels>
  Pixels(const Grid<std::array<uint8_t, kChannels>>& image)  // NOLINT(*-explicit-*)
      : width(image.width()), height(image.height()), channels(kChannels), bytes(image.data()) {}
  Pixels(int columns, int rows, int samples, const void* first)
      : width(columns), height(rows), channels(samples), bytes(first) {}

  int width;
  int height;
  int channels;
  const void* bytes;
};

std::string encode_png(Pixels image);
/// The same file, with no whole image in memory.
std::string encode_large_png(const RgbRows& image);
std::string encode_tga(Pixels image);
std::string encode_jpeg(Pixels image);

std::string encode_png16(const CodeRows& image);
/// 32-bit floats, since a half cannot hold 128 / 255.
std::string encode_exr(const CodeRows& image);

}  // namespace flowbake
