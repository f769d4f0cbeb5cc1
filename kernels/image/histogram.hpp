#pragma once

#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace flowbake {

/// Percentiles of positive numbers of any size, to within 3%, that do not depend on the order they come in.
class Histogram {
 public:
  /// Ignores 0.
  void add(float value) {
    if (!(value > 0)) return;
    ++counts_[std::bit_cast<uint32_t>(value) >> kDroppedBits];
    maximum_ = std::max(maximum_, value);
  }
  void add(const Histogram& other) {
    for (size_t bin = 0; bin < counts_.size(); ++bin) counts_[bin] += other.counts_[bin];
    maximum_ = std::max(maximum_, other.maximum_);
  }

  [[nodiscard]] float maximum() const { return maximum_; }

  /// The value that this share of the numbers above `floor` stay under; 0 if there are none.
  [[nodiscard]] float percentile(double share, float floor = 0) const {
    uint32_t bin = std::bit_cast<uint32_t>(floor) >> kDroppedBits;
    double left = share * std::accumulate(counts_.begin() + bin, counts_.end(), 0.0);
    while (left > 0 && bin < counts_.size()) left -= counts_[bin++];
    return std::min(maximum_, std::bit_cast<float>(bin << kDroppedBits));
  }

 private:
  static constexpr int kDroppedBits = 18;
  std::vector<uint32_t> counts_ = std::vector<uint32_t>(size_t{1} << (31 - kDroppedBits));
  float maximum_ = 0;
};

}  // namespace flowbake
