#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace flowbake {

/// While it lives, Ctrl-C or SIGTERM calls `last_words` on a thread of its own, removes temporary files and ends the
/// process with the status that it returns. So a stop is prompt whatever a solver or a library is in the middle of.
class InterruptGuard {
 public:
  explicit InterruptGuard(std::function<int(int signal)> last_words);
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  using Handler = void (*)(int);

  void watch();

  std::function<int(int signal)> last_words_;
  Handler earlier_interrupt_;
  Handler earlier_terminate_;
  std::mutex mutex_;
  std::condition_variable ending_;
  bool ended_ = false;
  std::thread watcher_;
};

}  // namespace flowbake
