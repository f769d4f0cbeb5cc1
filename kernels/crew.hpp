#pragma once

#include <chrono>
#include <functional>

namespace flowbake {

/// Runs many short loops, each in parallel for as long as that pays. On a crowded machine a helper loses its core in
/// the middle of a loop and the caller waits for it, so the caller then works alone for a while.
class Crew {
 public:
  /// As parallel_for, for items of about equal cost.
  void for_each(int count, const std::function<void(int)>& body);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::duration saved_ = std::chrono::milliseconds(1);  // by the helpers lately; they start with some credit
  Clock::time_point alone_until_;
};

}  // namespace flowbake
