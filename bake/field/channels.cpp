#include "bake/field/channels.hpp"

namespace flowbake {
namespace {

/// As shares of max_speed, after the flips and the swap.
Point velocity_at(const FinishedField& finished, const Encoding& encoding, int x, int y) {
  const Water& water = finished.field.water;
  const Point flipped{encoding.red_left ? -water.east(x, y) : water.east(x, y),
                      encoding.green_down ? -water.north(x, y) : water.north(x, y)};
  const Point share = (encoding.swap_red_green ? Point{flipped.y, flipped.x} : flipped) * (1 / finished.max_speed);
  return dot(share, share) > 1 ? unit(share) : share;
}

double code_of(Channel channel, const FinishedField& finished, const Packing& packing, Point velocity, int x, int y) {
  const Water& water = finished.field.water;
  const auto share = [](double value) { return 255 * std::clamp(value, 0.0, 1.0); };
  const auto direction = [&] {
    if (share(length(velocity)) >= 0.5) return unit(velocity);
    return Point{packing.still_points_east ? 1.0 : 0.0, 0};
  };
  switch (channel) {
    case Channel::kFlowX:
      return 128 + 127 * velocity.x;
    case Channel::kFlowY:
      return 128 + 127 * velocity.y;
    case Channel::kDirectionX:
      return 128 + 127 * direction().x;
    case Channel::kDirectionY:
      return 128 + 127 * direction().y;
    case Channel::kSpeed:
      return share(length(velocity));
    case Channel::kMask:
      return share(water.wet(x, y));
    case Channel::kFoam:
      return share(water.foam(x, y));
    case Channel::kDistance:
      return share(finished.bank_distance(x, y) / finished.max_bank_distance);
    case Channel::kDepth:
      return share(water.depth(x, y) * water.wet(x, y) / packing.max_depth);
    case Channel::kOne:
      return 255;
    default:
      return 0;
  }
}

}  // namespace

Packing flow_packing(const Encoding& encoding) {
  if (encoding.layout == Layout::kVelocity) return {{Channel::kFlowX, Channel::kFlowY, Channel::kMask}, encoding};
  return {{Channel::kDirectionX, Channel::kDirectionY, Channel::kSpeed}, encoding};
}

CodeRows pack_channels(const FinishedField& finished, const RgbRows& aux, const Packing& packing) {
  const int width = finished.field.canvas.width;
  const auto row = [&finished, &aux, packing, width](int y) {
    std::vector<float> codes(width * packing.channels.size());
    std::vector<Rgb> noise(std::ranges::count(packing.channels, Channel::kNoise) > 0 ? width : 0);
    if (!noise.empty()) aux.write(y, noise.data());
    float* next = codes.data();
    for (int x = 0; x < width; ++x) {
      const Point velocity = velocity_at(finished, packing.encoding, x, y);
      for (const Channel channel : packing.channels) {
        *next++ = static_cast<float>(channel == Channel::kNoise ? noise[x][2]
                                                                : code_of(channel, finished, packing, velocity, x, y));
      }
    }
    return codes;
  };
  return {width, finished.field.canvas.height, static_cast<int>(packing.channels.size()), row};
}

}  // namespace flowbake
