#pragma once

#include <span>
#include <utility>

namespace flowbake {

/// False if any value is NaN or infinite.
bool all_finite(std::span<const float> values);

/// The least and the greatest of the values that are not NaN. A zero is always positive.
std::pair<float, float> extremes_of(std::span<const float> values);

}  // namespace flowbake
