#pragma once

#include <cstdint>
#include <vector>

namespace flowbake {

/// The frames of a flow that changes.
struct Timeline {
  enum class Kind : uint8_t { kSequence, kFlipbook };

  Kind kind = Kind::kSequence;
  std::vector<int> numbers;  // as in the cache's file names; evenly spaced
  double fps = 24;           // of these frames, so after any step

  [[nodiscard]] int count() const { return static_cast<int>(numbers.size()); }
};

}  // namespace flowbake
