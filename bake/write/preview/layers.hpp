// The parts of the still preview, from the bottom up.
#pragma once

#include <string>

#include "bake/field/finish.hpp"
#include "bake/write/preview/picture.hpp"
#include "bake/write/preview/rescale.hpp"

namespace flowbake {

/// The water at the picture's size.
struct WaterView {
  Grid<float> cover;  // 0 to 1
  Grid<float> right;  // velocity, as a share of max_speed
  Grid<float> down;
  Grid<float> foam;

  [[nodiscard]] Point velocity(int x, int y) const { return {right(x, y), down(x, y)}; }
};

Picture paint_land(const FlowField& field, const Look& look, Size size);

WaterView view_water(const FinishedField& finished, Size size);
void paint_water(const WaterView& water, const Look& look, Picture& picture);
void draw_arrows(const WaterView& water, Picture& picture);

struct Legend {
  static constexpr int kHeight = 64;
  static constexpr int kLeastWidth = 720;

  std::string title;
  std::string subtitle;
  double max_speed = 1;
  double metres_per_pixel = 1;
};

Picture draw_legend(const Legend& legend, const Look& look, int width);

}  // namespace flowbake
