#include "bake/write/material_textures.hpp"

#include <algorithm>
#include <cmath>

#include "bake/write/png.hpp"
#include "bake/write/preview/picture.hpp"
#include "kernels/image/noise.hpp"

namespace flowbake {
namespace {

constexpr int kSide = 256;

int wrapped(int index, int period) { return (index % period + period) % period; }

uint8_t to_code(float share) { return static_cast<uint8_t>(std::lround(saturate(share) * 255)); }

/// Shifts and scales an image to a mean of 0 and a deviation of 1.
void standardise(Grid<float>& image) {
  double sum = 0;
  double squares = 0;
  for (const double value : image.cells()) {
    sum += value;
    squares += value * value;
  }
  const double mean = sum / static_cast<double>(image.size());
  const double deviation = std::sqrt(squares / static_cast<double>(image.size()) - mean * mean);
  for (float& value : image.cells()) value = static_cast<float>((value - mean) / deviation);
}

/// Octaves from `coarsest` knots a side to 128, each `gain` times as strong as the last. Each is shifted, and their
/// sizes share few factors, so that no lattice shows.
Grid<float> fractal_noise(int coarsest, float gain, uint32_t seed) {
  Grid<float> image(kSide, kSide, 0);
  std::vector<float> row(kSide);
  float strength = 1;
  for (int knots = coarsest; knots <= 128; knots = knots * 3 / 2 + 1) {
    const TilingNoise noise(kSide, kSide, knots, knots, seed + knots);
    for (int y = 0; y < kSide; ++y) {
      noise.row(y + 7 * knots, row.data());
      for (int x = 0; x < kSide; ++x) image(x, y) += strength * row[(x + 11 * knots) % kSide];
    }
    strength *= gain;
  }
  standardise(image);
  return image;
}

/// The gap between the distances to the two nearest of some scattered points, in cells: 0 on the borders between them.
float border_distance(Point at, int cells) {
  const int column = static_cast<int>(std::floor(at.x));
  const int row = static_cast<int>(std::floor(at.y));
  double nearest = 9;
  double second = 9;
  for (int y = row - 1; y <= row + 1; ++y) {
    for (int x = column - 1; x <= column + 1; ++x) {
      const auto scatter = [&](uint32_t seed) {
        return 0.1 + 0.8 * hash_to_unit(wrapped(x, cells), wrapped(y, cells), seed);
      };
      const Point offset = Point{x + scatter(1), y + scatter(2)} - at;
      second = std::min(second, std::max(nearest, dot(offset, offset)));
      nearest = std::min(nearest, dot(offset, offset));
    }
  }
  return static_cast<float>(std::sqrt(second) - std::sqrt(nearest));
}

template <typename Texel>
std::string square_png(const Texel& texel) {
  Grid<Rgb> image(kSide, kSide);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) image(x, y) = texel(x, y);
  }
  return encode_png(image);
}

Rgb grey(float share) { return {to_code(share), to_code(share), to_code(share)}; }

/// Removes the broad patches by which the eye finds a pattern's repeats.
void even_out(Grid<float>& image) {
  constexpr int kReach = 18;
  Grid<float> blurred = image.clone();
  for (int pass = 0; pass < 4; ++pass) {
    Grid<float> turned(kSide, kSide);
    for (int y = 0; y < kSide; ++y) {
      float sum = 0;
      for (int x = -kReach; x <= kReach; ++x) sum += blurred(wrapped(x, kSide), y);
      for (int x = 0; x < kSide; ++x) {
        turned(y, x) = sum / (2 * kReach + 1);
        sum += blurred((x + kReach + 1) % kSide, y) - blurred(wrapped(x - kReach, kSide), y);
      }
    }
    blurred = std::move(turned);
  }
  for (size_t i = 0; i < image.size(); ++i) image[i] -= blurred[i];
  standardise(image);
}

std::string noise_png() {
  Grid<float> noise = fractal_noise(11, 0.76F, 100);
  even_out(noise);
  return square_png([&](int x, int y) {
    const float value = noise(x, y);
    return grey(0.5F + 0.16F * value / std::sqrt(1 + 0.1F * value * value));
  });
}

/// A bright, crooked net: the cracks in a crust, or the lace of foam.
std::string cells_png() {
  const Grid<float> across = fractal_noise(7, 0.62F, 200);
  const Grid<float> down = fractal_noise(7, 0.62F, 300);
  return square_png([&](int x, int y) {
    const Point at = Point{x + 3.0 * across(x, y), y + 3.0 * down(x, y)} * (1.0 / kSide);
    const auto net = [&](int cells) { return 1 / (1 + 5 * border_distance(at * cells, cells)); };
    return grey(0.78F * net(9) + 0.3F * net(22) - 0.08F);
  });
}

/// Green is up in the image, as OpenGL, Unity and Godot expect.
std::string normal_png() {
  const Grid<float> heights = fractal_noise(8, 0.55F, 400);
  return square_png([&](int x, int y) {
    const auto height = [&](int dx, int dy) { return heights(wrapped(x + dx, kSide), wrapped(y + dy, kSide)); };
    const float right = 1.9F * (height(-1, 0) - height(1, 0));
    const float up = 1.9F * (height(0, 1) - height(0, -1));
    const float half = 0.5F / std::sqrt(1 + right * right + up * up);
    return Rgb{to_code(0.5F + half * right), to_code(0.5F + half * up), to_code(0.5F + half)};
  });
}

std::string ramp_png() {
  const ColourRamp fire{{0.5F, 0.03F, 0},  {0.85F, 0.13F, 0}, {1, 0.27F, 0.01F},
                        {1, 0.39F, 0.03F}, {1, 0.52F, 0.08F}, {1, 0.68F, 0.22F}};
  Grid<Rgb> image(kSide, 4);
  for (int x = 0; x < kSide; ++x) {
    const Colour colour = colour_at(fire, static_cast<float>(x) / (kSide - 1));
    for (int y = 0; y < image.height(); ++y) {
      image(x, y) = {to_code(colour.red), to_code(colour.green), to_code(colour.blue)};
    }
  }
  return encode_png(image);
}

}  // namespace

const std::vector<MaterialTexture>& material_textures() {
  static const std::vector<MaterialTexture> textures{
      {"_noise.png", {"_BaseMap", "_EmissionMap"}, false, noise_png()},
      {"_cells.png", {"_FlowTexture"}, false, cells_png()},
      {"_normal.png", {"_BumpMap"}, false, normal_png()},
      {"_ramp.png", {"_RampTex"}, true, ramp_png()},
  };
  return textures;
}

}  // namespace flowbake
