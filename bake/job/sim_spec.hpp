#pragma once

#include <variant>

#include "bake/job/shape_spec.hpp"

namespace flowbake {

enum class SimProjection : uint8_t { kSurface, kAverage, kSlice };
template <>
inline constexpr auto kWordsFor<SimProjection> = std::to_array({"surface", "average", "slice"});

enum class SimTime : uint8_t { kMean, kSequence, kFlipbook };
template <>
inline constexpr auto kWordsFor<SimTime> = std::to_array({"mean", "sequence", "flipbook"});

enum class Components : uint8_t { kGrid, kGeographic };
template <>
inline constexpr auto kWordsFor<Components> = std::to_array({"grid", "geographic"});

/// A band's number, a file, or a variable's name.
using BandSpec = Keyed<std::variant<int, std::filesystem::path, std::string>>;

struct SimSpec : Stated {
  Keyed<std::filesystem::path> path;
  Keyed<std::string> grid;
  Keyed<std::string> surface_grid;
  Keyed<Axes> axes;
  Keyed<Shift> origin;
  Keyed<double> velocity_scale;
  Keyed<double> voxel_size;
  Keyed<std::array<int, 2>> frames;
  Keyed<int> step;
  Keyed<double> fps;
  Keyed<SimProjection> project;
  Keyed<double> height;
  Keyed<SimTime> time;
  BandSpec u;
  BandSpec v;
  Keyed<Components> components;
};

}  // namespace flowbake
