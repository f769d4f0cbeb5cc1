#include "kernels/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace flowbake {
namespace {

constexpr size_t kBlock = 4096;

int block_count(size_t begin, size_t end) { return static_cast<int>((end - begin + kBlock - 1) / kBlock); }

}  // namespace

void parallel_for(int count, const std::function<void(int)>& body) {
  if (count == 1) {
    body(0);
    return;
  }
  // Isolated, so that a waiting thread does not start on another job and hold this one up.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, body); });
}

void parallel_blocks(size_t begin, size_t end, const std::function<void(size_t, size_t)>& body) {
  parallel_for(block_count(begin, end), [&](int block) {
    const size_t first = begin + block * kBlock;
    body(first, std::min(end, first + kBlock));
  });
}

double parallel_sum(size_t begin, size_t end, const std::function<double(size_t, size_t)>& body) {
  std::vector<double> sums(block_count(begin, end));
  parallel_blocks(begin, end, [&](size_t first, size_t last) { sums[(first - begin) / kBlock] = body(first, last); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void with_threads(int threads, const std::function<void()>& body) {
  const int available = tbb::this_task_arena::max_concurrency();
  tbb::task_arena(threads > 0 ? std::min(threads, available) : available).execute(body);
}

}  // namespace flowbake
