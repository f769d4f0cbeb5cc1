#include "bake/write/preview/still.hpp"

#include <fmt/core.h>

#include "bake/write/preview/layers.hpp"

namespace flowbake {
namespace {

constexpr int kLongerSide = 1200;

/// Pixels are square on the ground.
Size map_size(Point metres) {
  const double scale = kLongerSide / std::max(metres.x, metres.y);
  const auto pixels = [&](double side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  return {pixels(metres.x), pixels(metres.y)};
}

std::string describe(const Canvas& canvas) {
  const Point metres = canvas.size_in_metres();
  const bool large = std::max(metres.x, metres.y) >= 10000;
  const Point shown = metres * (large ? 0.001 : 1);
  return fmt::format("{} x {} texels, {:.4g} x {:.4g} {}", canvas.width, canvas.height, shown.x, shown.y,
                     large ? "km" : "m");
}

Rgb to_rgb(Colour colour) {
  const auto code = [](float part) { return static_cast<uint8_t>(static_cast<int>(saturate(part) * 510 + 1) / 2); };
  return {code(colour.red), code(colour.green), code(colour.blue)};
}

/// Centred, from row `top` down.
void paste(const Picture& picture, int top, Grid<Rgb>& sheet) {
  const int left = (sheet.width() - picture.width()) / 2;
  parallel_for(picture.height(), [&](int y) {
    std::transform(picture.row(y), picture.row(y) + picture.width(), sheet.row(top + y) + left, to_rgb);
  });
}

}  // namespace

Grid<Rgb> draw_still(const FinishedField& finished, const Look& look, const std::string& title) {
  const Canvas& canvas = finished.field.canvas;
  const Point metres = canvas.size_in_metres();
  const Size size = map_size(metres);
  Picture map = paint_land(finished.field, look, size);
  const WaterView water = view_water(finished, size);
  paint_water(water, look, map);
  draw_arrows(water, map);

  const Legend legend{title, describe(canvas), finished.max_speed, std::max(metres.x, metres.y) / kLongerSide};
  Grid<Rgb> sheet(std::max(size.width, Legend::kLeastWidth), size.height + Legend::kHeight, to_rgb(kBackdrop));
  paste(map, 0, sheet);
  paste(draw_legend(legend, look, sheet.width()), size.height, sheet);
  return sheet;
}

}  // namespace flowbake
