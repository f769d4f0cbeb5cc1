#include "bake/field/decode.hpp"

namespace flowbake {
namespace {

Point decode_texel(float red, float green, float blue, const Decoding& decoding) {
  const auto near_neutral = [](float code) { return std::abs(code - 127.5F) < 0.51F; };
  if (decoding.loose_neutral && near_neutral(red) && near_neutral(green)) return {};
  const Encoding& encoding = decoding.encoding;
  Point vector{(red - decoding.neutral) / decoding.range, (green - decoding.neutral) / decoding.range};
  if (encoding.layout == Layout::kDirectionSpeed) vector = unit(vector) * (blue / 255);
  if (encoding.swap_red_green) std::swap(vector.x, vector.y);
  return Point{encoding.red_left ? -vector.x : vector.x, encoding.green_down ? -vector.y : vector.y} *
         decoding.max_speed;
}

}  // namespace

Water decode_flow(const FlowCodes& codes, const Decoding& decoding) {
  Water water(codes.red.width(), codes.red.height());
  parallel_for(water.wet.tile_count(), [&](int t) {
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      const float wet = codes.wet.empty() ? 1 : codes.wet(x, y);
      const Point velocity = decode_texel(codes.red(x, y), codes.green(x, y), codes.blue(x, y), decoding);
      if (!(wet > 0) || !std::isfinite(velocity.x + velocity.y)) return;
      water.wet.touch(t)[i] = std::min(1.0F, wet);
      water.depth.touch(t)[i] = 1;
      water.east.touch(t)[i] = static_cast<float>(velocity.x);
      water.north.touch(t)[i] = static_cast<float>(velocity.y);
      if (!codes.foam.empty() && codes.foam(x, y) > 0) water.foam.touch(t)[i] = std::min(1.0F, codes.foam(x, y));
    });
  });
  return water;
}

}  // namespace flowbake
