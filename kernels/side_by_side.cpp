#include "kernels/side_by_side.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <list>
#include <mutex>
#include <numeric>

namespace flowbake {

void run_side_by_side(const std::vector<uint64_t>& needs, uint64_t budget, const std::function<void(int)>& work) {
  const int threads = tbb::this_task_arena::max_concurrency();
  std::list<int> waiting(needs.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::mutex mutex;
  int running = 0;
  uint64_t taken = 0;
  tbb::task_group group;

  // No thread ever waits for room: each piece of work, as it ends, starts those that then fit.
  const std::function<void()> start_all_that_fit = [&] {
    for (auto next = waiting.begin(); next != waiting.end() && running < threads;) {
      const int i = *next;
      if (running > 0 && taken + needs[i] > budget) {
        ++next;
        continue;
      }
      next = waiting.erase(next);
      ++running;
      taken += needs[i];
      group.run([&, i] {
        tbb::this_task_arena::isolate([&] { work(i); });
        const std::scoped_lock lock(mutex);
        --running;
        taken -= needs[i];
        start_all_that_fit();
      });
    }
  };
  {
    const std::scoped_lock lock(mutex);
    start_all_that_fit();
  }
  group.wait();
}

}  // namespace flowbake
