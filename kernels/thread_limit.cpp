#include "kernels/thread_limit.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <memory>

namespace flowbake {

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void limit_threads(int threads) {
  static std::unique_ptr<tbb::global_control> limit;
  limit = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, threads);
}

}  // namespace flowbake
