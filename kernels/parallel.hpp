// The project's use of TBB, kept behind plain functions so that its headers are compiled once.
#pragma once

#include <cstddef>
#include <functional>

namespace flowbake {

/// Calls body(i) for every i in [0, count), in any order.
void parallel_for(int count, const std::function<void(int)>& body);

/// Calls body(begin, end) for blocks that depend on the range alone, never on the number of threads.
void parallel_blocks(size_t begin, size_t end, const std::function<void(size_t, size_t)>& body);

/// Adds up body(begin, end) over such blocks in order, so the sum has the same bits on any number of threads.
double parallel_sum(size_t begin, size_t end, const std::function<double(size_t, size_t)>& body);

/// Runs body with at most this many threads; 0 means all that the machine has.
void with_threads(int threads, const std::function<void()>& body);

}  // namespace flowbake
