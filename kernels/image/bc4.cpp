#include "kernels/image/bc4.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/bc4.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The squared error of 16 ramps, one a lane. Each has `steps` equal steps from `low` to `high`.
void score_ramps(const uint8_t* codes, const float* low, const float* high, const float* steps, float* errors) {
  const hn::CappedTag<float, 16> d;
  for (size_t i = 0; i < 16; i += hn::Lanes(d)) {
    const auto start = hn::LoadU(d, low + i);
    const auto last = hn::LoadU(d, steps + i);
    const auto step = (hn::LoadU(d, high + i) - start) / last;
    const auto per_code = hn::Set(d, 1) / step;
    auto sum = hn::Zero(d);
    for (int texel = 0; texel < 16; ++texel) {
      const auto above = hn::Set(d, codes[texel]) - start;
      const auto miss = above - step * hn::Min(hn::Max(hn::Round(above * per_code), hn::Zero(d)), last);
      sum = sum + miss * miss;
    }
    hn::StoreU(sum, d, errors + i);
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(score_ramps);

/// With 5 steps, a block can also hold 0 and 255.
struct Ramp {
  int low = 0;
  int high = 7;
  int steps = 7;
};

/// Keeps the best of the ramps that it is offered.
class Contest {
 public:
  explicit Contest(const BlockCodes& codes) : codes_(codes) {}

  void offer(int low, int high, int steps) {
    if (low < 0 || high > 255 || low >= high) return;
    low_[count_] = static_cast<float>(low);
    high_[count_] = static_cast<float>(high);
    steps_[count_] = static_cast<float>(steps);
    if (++count_ == low_.size()) winner();
  }

  Ramp winner() {
    std::array<float, 16> errors{};
    if (count_ > 0) {
      HWY_DYNAMIC_DISPATCH(score_ramps)(codes_.data(), low_.data(), high_.data(), steps_.data(), errors.data());
    }
    for (size_t i = 0; i < count_; ++i) {
      if (errors[i] >= least_error_) continue;
      least_error_ = errors[i];
      best_ = {static_cast<int>(low_[i]), static_cast<int>(high_[i]), static_cast<int>(steps_[i])};
    }
    count_ = 0;
    return best_;
  }

 private:
  const BlockCodes& codes_;
  std::array<float, 16> low_{};
  std::array<float, 16> high_{};
  std::array<float, 16> steps_{};
  size_t count_ = 0;
  Ramp best_;
  float least_error_ = INFINITY;
};

Ramp free_ramp(const BlockCodes& codes, int low, int high) {
  Contest contest(codes);
  const int stride = 1 + (high - low) / 48;
  for (const int from : {0, 1, -1, 2}) {
    for (const int to : {0, 1, -1, 2}) contest.offer(low + from * stride, high - to * stride, 7);
  }
  // Smooth flow bunches its codes, which a ramp that overshoots or has fewer steps may suit better.
  const int step = std::max(2, (high - low) / 6);
  for (const int from : {0, 1}) {
    for (const int to : {0, 1}) {
      contest.offer(low + from, high - to, 5);
      contest.offer(low + from - step, high - to, 7);
      contest.offer(low + from, high - to + step, 7);
      contest.offer(low + from - step / 2, high - to + step / 2, 7);
    }
  }
  return contest.winner();
}

/// Steps of 5 or 7 meet 128 between the endpoints only if they are whole.
Ramp ramp_through_neutral(const BlockCodes& codes, int low, int high) {
  Contest contest(codes);
  for (const int steps : {7, 5}) {
    for (int inset = -2; inset <= 4; ++inset) {
      contest.offer(128, high - inset, steps);
      contest.offer(low + inset, 128, steps);
    }
    for (int below = 1; below < steps; ++below) {
      const int above = steps - below;
      const int widest = std::min(128 / below, 127 / above);
      const int covering =
          std::min(widest, std::max((128 - low + below - 1) / below, (high - 128 + above - 1) / above));
      for (int step = covering; step >= std::max(1, covering - 2); --step) {
        contest.offer(128 - below * step, 128 + above * step, steps);
      }
    }
  }
  return contest.winner();
}

Ramp ramp_between_ends(const BlockCodes& codes) {
  Ramp ramp{255, 0, 5};
  for (const int code : codes) {
    if (code != 0 && code != 255) ramp = {std::min(ramp.low, code), std::max(ramp.high, code), 5};
  }
  return ramp.low > ramp.high ? Ramp{0, 255, 5} : Ramp{ramp.low, std::max(ramp.high, ramp.low + 1), 5};
}

/// The format lists both endpoints first, and the high one first if there are 7 steps.
uint64_t index_of(int code, const Ramp& ramp, float steps_per_code) {
  if (ramp.steps == 5 && 2 * code < ramp.low) return 6;
  if (ramp.steps == 5 && 2 * code > ramp.high + 255) return 7;
  const auto rung = static_cast<int>(std::lrint(static_cast<float>(code - ramp.low) * steps_per_code));
  const int from_first = std::clamp(ramp.steps == 7 ? 7 - rung : rung, 0, ramp.steps);
  if (from_first == 0) return 0;
  return from_first == ramp.steps ? 1 : from_first + 1;
}

Ramp choose_ramp(const BlockCodes& codes, int low, int high, Exact exact) {
  if (high - low <= 7) return {std::min(low, 248), std::min(low, 248) + 7, 7};  // loses nothing
  if (exact == Exact::kNeutral) return ramp_through_neutral(codes, low, high);
  if (exact == Exact::kEnds && (low == 0 || high == 255)) return ramp_between_ends(codes);
  return free_ramp(codes, low, high);
}

}  // namespace

Bc4Block encode_bc4(const BlockCodes& codes, Exact exact) {
  uint8_t low = 255;
  uint8_t high = 0;
  for (const uint8_t code : codes) {
    low = std::min(low, code);
    high = std::max(high, code);
  }
  if (low == high) return {low, low};
  const Ramp ramp = choose_ramp(codes, low, high, exact);
  const float steps_per_code = static_cast<float>(ramp.steps) / static_cast<float>(ramp.high - ramp.low);
  uint64_t bits = ramp.steps == 7 ? ramp.high | ramp.low << 8 : ramp.low | ramp.high << 8;
  for (int texel = 0; texel < 16; ++texel) bits |= index_of(codes[texel], ramp, steps_per_code) << (16 + 3 * texel);
  Bc4Block block{};
  for (int i = 0; i < 8; ++i) block[i] = static_cast<uint8_t>(bits >> (8 * i));
  return block;
}

std::array<float, 16> decode_bc4(const uint8_t* block) {
  const int steps = block[0] > block[1] ? 7 : 5;
  std::array<float, 8> palette{static_cast<float>(block[0]), static_cast<float>(block[1]), 0, 0, 0, 0, 0, 255};
  for (int i = 1; i < steps; ++i) {
    palette[i + 1] = static_cast<float>(block[0] * (steps - i) + block[1] * i) / static_cast<float>(steps);
  }
  uint64_t bits = 0;
  for (int i = 0; i < 6; ++i) bits |= uint64_t{block[2 + i]} << (8 * i);
  std::array<float, 16> codes{};
  for (int texel = 0; texel < 16; ++texel) codes[texel] = palette[bits >> (3 * texel) & 7];
  return codes;
}

}  // namespace flowbake
#endif
