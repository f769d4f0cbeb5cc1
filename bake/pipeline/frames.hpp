#pragma once

#include <functional>

#include "bake/base/log.hpp"
#include "bake/field/finish.hpp"
#include "bake/field/timeline.hpp"
#include "bake/material/flipbook.hpp"

namespace flowbake {

/// Fields that are made when they are asked for, so that they are never all held.
struct Frames {
  std::optional<Timeline> timeline;  // without one there is a single field, to be asked for once
  Canvas canvas;
  std::function<FlowField(int frame)> solve;  // any threads may call it at once, for different frames

  [[nodiscard]] int count() const { return timeline ? timeline->count() : 1; }
};

/// The frames as the atlas shows them: at its frame size, and with its loop closed.
Frames frames_of_flipbook(const Frames& frames, const Flipbook& book);

/// One speed and shear for all frames. A frame that is many times faster than the rest is left to be clamped.
Pace measure_frames(const Frames& frames, const FinishSettings& settings, Log& log);

}  // namespace flowbake
