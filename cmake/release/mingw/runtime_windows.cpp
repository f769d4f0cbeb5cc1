// Replaces the parts of MinGW's libraries that would give other results than Linux.
#define FLOWBAKE_DEFINE_FILESYSTEM
#include <cmath>
#include <filesystem>
#include <limits>

namespace {

/// MinGW's own takes the largest number below a half for a half.
template <typename Real>
Real nearest_whole(Real value) {
  constexpr Real kUnderHalf = Real{0.5} - std::numeric_limits<Real>::epsilon() / 4;
  return std::trunc(value + std::copysign(kUnderHalf, value));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
double round(double value) { return nearest_whole(value); }
float roundf(float value) { return nearest_whole(value); }
long lround(double value) { return static_cast<long>(nearest_whole(value)); }
long lroundf(float value) { return static_cast<long>(nearest_whole(value)); }
long long llround(double value) { return static_cast<long long>(nearest_whole(value)); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
