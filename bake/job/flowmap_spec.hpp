#pragma once

#include <array>

#include "bake/job/keyed.hpp"

namespace flowbake {

enum class MaskChannel : uint8_t { kNone, kBlue, kAlpha };
template <>
inline constexpr auto kWordsFor<MaskChannel> = std::to_array({"none", "blue", "alpha"});

struct FlowmapSpec : Stated {
  Keyed<std::filesystem::path> path;
  Keyed<bool> green_down;
  Keyed<bool> red_left;
  Keyed<double> max_speed;
  Keyed<bool> direction_speed;  // the layout
  Keyed<double> neutral;
  Keyed<MaskChannel> mask_channel;
};

}  // namespace flowbake
