#include "bake/write/preview/text.hpp"

#include <array>

namespace flowbake {
namespace {

constexpr double kBaseline = 3;
constexpr double kCapitalHeight = 10;
constexpr double kLetterGap = 2.9;
constexpr double kSpaceWidth = 4;

// From the space to the tilde, then a box. Spaces part the strokes. A point is two hex digits, x and then y: the
// baseline is at 3, small letters reach a and capitals d. A stroke that starts with ~ has its corners rounded.
// clang-format off
constexpr std::array<std::string_view, 96> kGlyphs{
    "", "0d06 0303", "0d0a 3d3a", "133d 436d 0666 1a7a", "~6b5d0d0868631305 3e32", "037d ~1d0b192b1d ~6755637567",
    "~731a1d5d5a07035377", "0d0a", "~2e0b0421", "~0e2b2401", "2d28 0c49 094c", "0868 353b", "1401", "0747", "0303",
    "024d",
    "~3d0d080363686d3d", "0b3d33", "~0b1d6d6903 0363", "~0c2d6d6828 ~2868632304", "535d0676", "6d1d08 ~082969632304",
    "~5d0d06 ~060363690906", "0d6d23", "~3d0d0838 ~3d6d6838 ~38080333 ~38686333", "~13636a ~6a6d0d07676a",
    "0909 0303", "1919 1401", "6b0865", "0a6a 0666", "0b6805", "~0b1d5d5a2826 2323", "~6a2a2565 6a65 ~65959d0d0262",
    "034d83 1676", "030d3d ~3d6d6838 0838 ~38787333 3303", "~7b6d0d036375", "3d0d0333 ~3d7d7333", "6d0d0363 0858",
    "6d0d03 0858", "~7b6d0d037378 7848", "030d 737d 0878", "030d", "~5d57530305", "030d 6d06 2863", "0d0353",
    "030d448d83", "030d737d", "~4d0d03838d4d", "030d3d ~3d6d6737 3707", "~4d0d03838d4d 5582",
    "030d3d ~3d6d6838 3808 3863", "~6b5d0d0868631305", "0d8d 4d43", "0d07 ~07037377 777d", "0d438d", "0d235c83ad",
    "037d 0d73", "0d488d 4843", "0d7d0373",
    "2e0e0121", "0d42", "0e2e2101", "093d69", "0161", "0d2b",
    "~092a5a57 5753 ~5707033355", "0d03 ~083a6a633305", "~594a0a034354", "6d63 ~683a0a033365", "~6443030a6a67 6707",
    "~4d1d1a 1a13 0a4a", "6a63 ~63602011 ~683a0a033365", "0d03 ~082a5a57 5753", "030a 0d0d", "2a23 ~232000 2d2d",
    "0d03 5a05 2753", "0d03", "0a03 ~082a4a47 4743 ~486a8a87 8783", "0a03 ~082a5a57 5753", "~3a0a03636a3a",
    "0a00 ~083a6a633305", "6a60 ~683a0a033365", "0a03 ~072a4a", "~594a0a0756531304", "1c16 ~161343 0a4a",
    "0a06 ~06033355 5a53", "0a336a", "0a234a638a", "035a 0a53", "0a33 6a2000", "0a5a0353",
    "~3e1e1808 ~08181131", "0e01", "~0e2e2838 ~38282101", "~07294668", "030b6b6303"};
// clang-format on

double digit(char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; }

/// Corner cutting, which tends to a quadratic spline through the two ends.
Polyline rounded(Polyline line) {
  for (int pass = 0; pass < 3; ++pass) {
    Polyline finer{line.front()};
    for (size_t i = 1; i < line.size(); ++i) {
      const Point step = line[i] - line[i - 1];
      finer.push_back(line[i - 1] + step * (i == 1 ? 0.5 : 0.25));
      finer.push_back(line[i - 1] + step * (i + 1 == line.size() ? 0.5 : 0.75));
    }
    finer.push_back(line.back());
    line = std::move(finer);
  }
  return line;
}

struct Glyph {
  std::vector<Polyline> strokes;
  double advance = 0;
};

Glyph glyph_of(unsigned char byte) {
  if ((byte & 0xC0) == 0x80) return {};  // the rest of a UTF-8 character
  std::string_view code = byte >= ' ' && byte <= '~' ? kGlyphs.at(byte - ' ') : kGlyphs.back();
  Glyph glyph{{}, code.empty() ? kSpaceWidth : 0};
  while (!code.empty()) {
    const std::string_view word = code.substr(0, code.find(' '));
    code.remove_prefix(std::min(code.size(), word.size() + 1));
    const bool round = word.starts_with('~');
    Polyline line;
    for (size_t i = round ? 1 : 0; i + 1 < word.size(); i += 2) line.push_back({digit(word[i]), digit(word[i + 1])});
    glyph.strokes.push_back(round ? rounded(line) : line);
    for (const Point point : glyph.strokes.back()) glyph.advance = std::max(glyph.advance, point.x + kLetterGap);
  }
  return glyph;
}

}  // namespace

double text_width(std::string_view utf8, double size) {
  double width = 0;
  for (const char byte : utf8) width += glyph_of(byte).advance;
  return std::max(0.0, width - kLetterGap) * size / kCapitalHeight;
}

void draw_text(Picture& picture, std::string_view utf8, Point start, double size, Colour colour) {
  const double scale = size / kCapitalHeight;
  for (const char byte : utf8) {
    Glyph glyph = glyph_of(byte);
    for (Polyline& line : glyph.strokes) {
      for (Point& point : line) point = start + Point{point.x, kBaseline - point.y} * scale;
    }
    stroke(picture, glyph.strokes, {colour, size / 8});
    start.x += glyph.advance * scale;
  }
}

}  // namespace flowbake
