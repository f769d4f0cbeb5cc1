// The streaks are a line-integral convolution (Cabral and Leedom, 1993): noise, averaged along the flow.
#include <cstdint>

#include "bake/write/preview/layers.hpp"

namespace flowbake {
namespace {

constexpr int kStreakSteps = 10;  // each way
constexpr float kStreakStepPixels = 1.5F;

/// The wet share, and the others times that, so that dry texels count for nothing.
WaterView rescale_wet(const Water& water, Size size) {
  const Plane& wet = water.wet;
  const std::array others{&water.east, &water.north, &water.foam};
  const auto add_row = [&](int y, float weight, float* sums) {
    const int offset = Plane::offset_at(0, y);
    for (int left = 0; left < wet.width(); left += kTileSide) {
      const int tile = wet.tile_at(left, y);
      if (wet.tile(tile) == nullptr) continue;
      const float* shares = wet.view(tile) + offset;
      const int count = std::min(kTileSide, wet.width() - left);
      float* to = sums + left;
      for (int x = 0; x < count; ++x) to[x] += shares[x] * weight;
      for (const Plane* plane : others) {
        const float* values = plane->view(tile) + offset;
        to += wet.width();
        for (int x = 0; x < count; ++x) to[x] += shares[x] * weight * values[x];
      }
    }
  };
  std::vector<Grid<float>> images = rescale({wet.width(), wet.height()}, size, 1 + others.size(), add_row);
  return {std::move(images[0]), std::move(images[1]), std::move(images[2]), std::move(images[3])};
}

/// From -1 to 1.
float grain(int x, int y) {
  uint32_t bits = static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return static_cast<float>(bits >> 8) / (1 << 23) - 1;
}

/// Wider than a step, so that a streak skips none and shows no stairs.
float soft_grain(int x, int y) {
  const auto across = [&](int row) { return grain(x - 1, row) + 2 * grain(x, row) + grain(x + 1, row); };
  return (across(y - 1) + 2 * across(y) + across(y + 1)) / 6;
}

/// What a streak meets at one pixel, side by side in memory.
struct Footing {
  float right;  // one step along the flow; 0 where there is none
  float down;
  float noise;
};

Grid<Footing> find_footings(const WaterView& water) {
  Grid<Footing> footings(water.cover.width(), water.cover.height());
  parallel_for(footings.height(), [&](int y) {
    for (int x = 0; x < footings.width(); ++x) {
      footings(x, y) = {};
      if (water.cover(x, y) == 0) continue;
      const Point step = unit(water.velocity(x, y)) * kStreakStepPixels;
      footings(x, y) = {static_cast<float>(step.x), static_cast<float>(step.y), soft_grain(x, y)};
    }
  });
  return footings;
}

/// About -1 to 1. Both ways are walked in one loop, so that one's reads hide the wait for the other's.
float streak_at(const Grid<Footing>& footings, int x, int y) {
  struct Walker {
    float x;
    float y;
    float way;
    const Footing* footing;
  };
  const Walker start{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 1, &footings(x, y)};
  std::array walkers{start, Walker{start.x, start.y, -1, start.footing}};
  float sum = start.footing->noise;
  for (int step = 1; step <= kStreakSteps; ++step) {
    const float weight = 1 - static_cast<float>(step * step) / ((kStreakSteps + 1) * (kStreakSteps + 1));
    for (Walker& walker : walkers) {
      walker.x += walker.footing->right * walker.way;
      walker.y += walker.footing->down * walker.way;
      if (!footings.contains(static_cast<int>(walker.x), static_cast<int>(walker.y))) continue;
      walker.footing = &footings(static_cast<int>(walker.x), static_cast<int>(walker.y));
      sum += walker.footing->noise * weight;
    }
  }
  return std::clamp(sum / 5, -1.0F, 1.0F);
}

}  // namespace

WaterView view_water(const FinishedField& finished, Size size) {
  const Water& water = finished.field.water;
  WaterView view = rescale_wet(water, size);
  // The bank is drawn about a pixel wide at any scale, and a little outside its place so that thin streams show.
  constexpr float kBank = 0.36F;
  const float pixels_a_texel = static_cast<float>(size.width) / static_cast<float>(water.wet.width());
  const float sharpness = std::max(0.5F / kBank, pixels_a_texel * 0.9F);
  const float faint = std::min(0.6F, 2 / sharpness);  // of water too thin to reach the bank's level
  const auto max_speed = static_cast<float>(finished.max_speed);
  parallel_blocks(0, view.cover.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const float wet = view.cover[i];
      const float share = wet > 1e-3F ? 1 / wet : 0;
      view.cover[i] = share == 0 ? 0 : saturate(std::max((wet - kBank) * sharpness + 0.5F, wet * faint));
      view.right[i] *= share / max_speed;
      view.down[i] *= -share / max_speed;
      view.foam[i] *= share;
    }
  });
  return view;
}

void paint_water(const WaterView& water, const Look& look, Picture& picture) {
  const Grid<Footing> footings = find_footings(water);
  parallel_for(picture.height(), [&](int y) {
    for (int x = 0; x < picture.width(); ++x) {
      if (water.cover(x, y) == 0) continue;
      const auto speed = static_cast<float>(length(water.velocity(x, y)));
      // Still water is smooth, but the slow drift of a lake must show.
      const float streak = streak_at(footings, x, y) * saturate(std::sqrt(speed) * 2.5F);
      Colour colour = colour_at(look.speed_colours, speed);
      colour = streak > 0 ? mix(colour, mix(colour_at(look.speed_colours, 1), kWhite, 0.5F), streak * 0.3F)
                          : colour * (1 + streak * 0.22F);
      colour = mix(colour, kWhite, saturate(water.foam(x, y) * (1 + 0.7F * streak)));
      picture(x, y) = mix(picture(x, y), colour, water.cover(x, y));
    }
  });
}

}  // namespace flowbake
