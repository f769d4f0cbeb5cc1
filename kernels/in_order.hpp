#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>
#include <vector>

#include "kernels/parallel.hpp"

namespace flowbake {

/// How many frames to work on at once: one for each thread, up to a limit that bounds their memory. Further threads
/// help within the frames.
int frames_at_once();

/// Calls make(i) for each i in [0, count), at most `at_once` at a time, and take(i, result) in order on the calling
/// thread. At most `batch` results wait. The error that is thrown is that of the first i to fail.
template <typename Make, typename Take>
void stream_in_order(int count, int at_once, int batch, const Make& make, const Take& take) {
  for (int first = 0; first < count; first += batch) {
    const int size = std::min(batch, count - first);
    std::vector<std::optional<decltype(make(0))>> results(size);
    std::vector<std::exception_ptr> errors(size);
    std::atomic<int> next = 0;
    parallel_for(std::min(at_once, size), [&](int) {
      for (int i = next++; i < size; i = next++) {
        try {
          results[i].emplace(make(first + i));
        } catch (...) {
          errors[i] = std::current_exception();
        }
      }
    });
    for (int i = 0; i < size; ++i) {
      if (errors[i]) std::rethrow_exception(errors[i]);
      take(first + i, std::move(*results[i]));
      results[i].reset();
    }
  }
}

}  // namespace flowbake
