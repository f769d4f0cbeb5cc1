#pragma once

#include "bake/job/shape_spec.hpp"

namespace flowbake {

enum class PatternKind : uint8_t { kUniform, kVortex, kCurl };
template <>
inline constexpr auto kWordsFor<PatternKind> = std::to_array({"uniform", "vortex", "curl"});

struct PatternSpec : Stated {
  Keyed<PatternKind> kind;
  Keyed<Point> velocity;
  Keyed<Point> center;
  Keyed<double> radius;
  Keyed<double> speed;
  Keyed<double> scale;
  Keyed<int> seed;
  Keyed<ShapeSpec> banks;
};

}  // namespace flowbake
