#include "bake/write/preview/page_images.hpp"

#include <algorithm>

#include "bake/write/textures/images.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

Grid<Rgb> averaged(const Grid<Rgb>& image, int factor) {
  Grid<Rgb> small((image.width() + factor - 1) / factor, (image.height() + factor - 1) / factor);
  parallel_for(small.height(), [&](int y) {
    const int top = y * image.height() / small.height();
    const int bottom = (y + 1) * image.height() / small.height();
    for (int x = 0; x < small.width(); ++x) {
      const int left = x * image.width() / small.width();
      const int right = (x + 1) * image.width() / small.width();
      const int count = (bottom - top) * (right - left);
      std::array<int, 3> sums{};
      for (int row = top; row < bottom; ++row) {
        for (int column = left; column < right; ++column) {
          for (int c = 0; c < 3; ++c) sums[c] += image(column, row)[c];
        }
      }
      for (int c = 0; c < 3; ++c) small(x, y)[c] = static_cast<uint8_t>((sums[c] + count / 2) / count);
    }
  });
  return small;
}

}  // namespace

Grid<Rgb> shrunk(Grid<Rgb> image, int longest_side) {
  const int factor = (std::max(image.width(), image.height()) + longest_side - 1) / longest_side;
  return factor > 1 ? averaged(image, factor) : std::move(image);
}

void append_base64(std::string_view bytes, std::string& text) {
  constexpr std::string_view kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const size_t first = text.size();
  const size_t groups = bytes.size() / 3;
  const size_t left_over = bytes.size() % 3;
  text.resize(first + 4 * (groups + std::min<size_t>(left_over, 1)));
  const auto spell = [&](const char* from, size_t count, char* to) {
    for (const char* end = from + 3 * count; from < end; from += 3) {
      const auto byte = [&](int i) { return uint32_t{static_cast<uint8_t>(from[i])}; };
      const uint32_t bits = byte(0) << 16 | byte(1) << 8 | byte(2);
      for (const int shift : {18, 12, 6, 0}) *to++ = kLetters[bits >> shift & 63];
    }
  };
  parallel_blocks(0, groups,
                  [&](size_t begin, size_t end) { spell(&bytes[3 * begin], end - begin, &text[first + 4 * begin]); });
  if (left_over == 0) return;
  std::array<char, 3> last{};
  bytes.copy(last.data(), left_over, 3 * groups);
  spell(last.data(), 1, &text[first + 4 * groups]);
  std::fill_n(text.rbegin(), 3 - left_over, '=');
}

std::string base64(std::string_view bytes) {
  std::string text;
  append_base64(bytes, text);
  return text;
}

std::string data_address(const std::string& format, std::string_view bytes) {
  return "data:image/" + format + ";base64," + base64(bytes);
}

std::string small_jpeg_address(const Grid<Rgb>& picture) {
  return data_address("jpeg", encode_jpeg(averaged(picture, 2)));
}

}  // namespace flowbake
