#include "kernels/in_order.hpp"

#include <tbb/task_arena.h>

namespace flowbake {

int frames_at_once() {
  constexpr int kMostFrames = 16;
  return std::min(tbb::this_task_arena::max_concurrency(), kMostFrames);
}

}  // namespace flowbake
