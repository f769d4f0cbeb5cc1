#include "kernels/image/quantise.hpp"

#include "kernels/tiles.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/quantise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

// Halves round away from zero, so that opposite velocities get opposite codes.
HWY_INLINE Vector signed_code(Vector value) {
  const Floats d;
  return hn::Set(d, 128) + hn::CopySign(hn::Floor(hn::Abs(value) * hn::Set(d, 127) + hn::Set(d, 0.5F)), value);
}

HWY_INLINE Vector unit_code(Vector value) {
  const Floats d;
  return hn::Min(hn::Max(value, hn::Zero(d)), hn::Set(d, 1)) * hn::Set(d, 255) + hn::Set(d, 0.5F);
}

HWY_INLINE void store_rgb(Vector red, Vector green, Vector blue, uint8_t* rgb) {
  const hn::Rebind<int32_t, Floats> integers;
  const hn::Rebind<uint8_t, Floats> bytes;
  hn::StoreInterleaved3(hn::DemoteTo(bytes, hn::ConvertTo(integers, red)),
                        hn::DemoteTo(bytes, hn::ConvertTo(integers, green)),
                        hn::DemoteTo(bytes, hn::ConvertTo(integers, blue)), bytes, rgb);
}

void velocity_row(const float* red, const float* green, const float* mask, VelocityCoding coding, uint8_t* rgb) {
  const Floats d;
  const auto max_speed = hn::Set(d, coding.max_speed);
  // Slower water has no direction worth showing, and encodes as still.
  const auto least_speed = hn::Set(d, coding.max_speed / 510);
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    const auto r = hn::LoadU(d, red + x) * hn::Set(d, coding.red_sign);
    const auto g = hn::LoadU(d, green + x) * hn::Set(d, coding.green_sign);
    const auto speed = hn::Sqrt(r * r + g * g);
    const auto full = coding.unit_direction ? hn::IfThenElse(speed < least_speed, hn::Set(d, 1e30F), speed)
                                            : hn::Max(speed, max_speed);
    const auto blue = coding.unit_direction ? speed / max_speed : hn::LoadU(d, mask + x);
    store_rgb(signed_code(r / full), signed_code(g / full), unit_code(blue), rgb + 3 * x);
  }
}

void channels_row(const float* red, const float* green, const float* blue, float green_scale, uint8_t* rgb) {
  const Floats d;
  for (size_t x = 0; x < kTileSide; x += hn::Lanes(d)) {
    store_rgb(unit_code(hn::LoadU(d, red + x)), unit_code(hn::LoadU(d, green + x) * hn::Set(d, green_scale)),
              unit_code(hn::LoadU(d, blue + x)), rgb + 3 * x);
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(velocity_row);
HWY_EXPORT(channels_row);

template <typename WriteRow>
void write_cells(int count, uint8_t* rgb, const WriteRow& write_row) {
  if (count == kTileSide) return write_row(rgb);
  std::array<uint8_t, size_t{3} * kTileSide> whole{};
  write_row(whole.data());
  std::copy_n(whole.data(), 3 * count, rgb);
}

}  // namespace

void quantise_velocity(const float* red, const float* green, const float* mask, VelocityCoding coding, int count,
                       uint8_t* rgb) {
  write_cells(count, rgb, [&](uint8_t* out) { HWY_DYNAMIC_DISPATCH(velocity_row)(red, green, mask, coding, out); });
}

void quantise_channels(const float* red, const float* green, const float* blue, float green_scale, int count,
                       uint8_t* rgb) {
  write_cells(count, rgb,
              [&](uint8_t* out) { HWY_DYNAMIC_DISPATCH(channels_row)(red, green, blue, green_scale, out); });
}

}  // namespace flowbake
#endif
