#include "bake/examine/check.hpp"
#include "bake/write/preview/picture.hpp"

namespace flowbake {
namespace {

constexpr int kLongerSide = 1024;
constexpr int kArrowSpacing = 28;
constexpr Colour kFastWater{0.16F, 0.45F, 0.7F};
constexpr Colour kFaultColour{1, 0.1F, 0.2F};
constexpr Colour kAdviceColour{1, 0.75F, 0.1F};

int scaled(int position, int from, int to) { return static_cast<int>(int64_t{position} * to / from); }

/// The flow under a pixel, x right and y down.
Point flow_at(const Specimen& map, const Picture& picture, int x, int y) {
  const int u = scaled(x, picture.width(), map.width());
  const int v = scaled(y, picture.height(), map.height());
  const bool unit = map.encoding.layout == Layout::kDirectionSpeed && !map.blue.empty();
  return map.moves(u, v) ? map.on_image(u, v) * (unit ? map.blue(u, v) / 255 : 1) : Point{};
}

/// Returns the speed that is drawn brightest.
double paint_speed(const Specimen& map, Picture& picture) {
  Grid<float> speeds(picture.width(), picture.height());
  parallel_for(picture.height(), [&](int y) {
    for (int x = 0; x < picture.width(); ++x) speeds(x, y) = static_cast<float>(length(flow_at(map, picture, x, y)));
  });
  const float fastest = std::clamp(std::ranges::max(speeds.cells()), 0.01F, 1.0F);
  for (size_t i = 0; i < picture.size(); ++i) picture[i] = mix(kBackdrop, kFastWater, saturate(speeds[i] / fastest));
  return fastest;
}

/// A pixel is tinted if any texel under it is marked, so that one texel of a large texture still shows.
void paint_marks(const Flaw& flaw, Picture& picture) {
  const Grid<uint8_t>& marked = flaw.marks.texels;
  // What covers much of the map must not hide the rest.
  const float strength = 4 * flaw.marks.count > marked.size() ? 0.3F : 0.85F;
  parallel_for(picture.height(), [&](int y) {
    const int top = scaled(y, picture.height(), marked.height());
    const int bottom = std::max(top + 1, scaled(y + 1, picture.height(), marked.height()));
    for (int x = 0; x < picture.width(); ++x) {
      const int left = scaled(x, picture.width(), marked.width());
      const int right = std::max(left + 1, scaled(x + 1, picture.width(), marked.width()));
      bool any = false;
      for (int v = top; v < bottom && !any; ++v)
        any = *std::max_element(marked.row(v) + left, marked.row(v) + right) > 0;
      if (any) picture(x, y) = mix(picture(x, y), flaw.is_fault ? kFaultColour : kAdviceColour, strength);
    }
  });
}

void draw_arrows(const Specimen& map, double fastest, Picture& picture) {
  for (int y = kArrowSpacing / 2; y < picture.height(); y += kArrowSpacing) {
    for (int x = kArrowSpacing / 2; x < picture.width(); x += kArrowSpacing) {
      const Point flow = flow_at(map, picture, x, y);
      if (flow == Point{}) continue;
      const Point along = unit(flow);
      const Point aside{-along.y, along.x};
      const Point centre{x + 0.5, y + 0.5};
      const Point half = along * (4 + 7 * std::min(1.0, length(flow) / fastest));
      const Point tip = centre + half;
      const std::array lines{Polyline{centre - half, tip},
                             Polyline{tip - along * 4 + aside * 3, tip, tip - along * 4 - aside * 3}};
      stroke(picture, lines, {.width = 1.3, .opacity = 0.85F});
    }
  }
}

}  // namespace

Grid<Rgb> draw_flaws(const Specimen& specimen, const std::vector<Flaw>& flaws) {
  const int side = std::max(specimen.width(), specimen.height());
  Picture picture(std::max(1, scaled(specimen.width(), side, kLongerSide)),
                  std::max(1, scaled(specimen.height(), side, kLongerSide)));
  const double fastest = paint_speed(specimen, picture);
  for (auto flaw = flaws.rbegin(); flaw != flaws.rend(); ++flaw) {
    if (flaw->marks.count > 0) paint_marks(*flaw, picture);
  }
  draw_arrows(specimen, fastest, picture);
  Grid<Rgb> image(picture.width(), picture.height());
  const auto code = [](float value) { return static_cast<uint8_t>(std::lround(255 * saturate(value))); };
  for (size_t i = 0; i < image.size(); ++i) {
    image[i] = {code(picture[i].red), code(picture[i].green), code(picture[i].blue)};
  }
  return image;
}

}  // namespace flowbake
