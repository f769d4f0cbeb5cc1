#include "bake/cli/interrupt.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "bake/base/folder_claim.hpp"
#include "bake/base/platform.hpp"

namespace flowbake {
namespace {

std::atomic<int> received = 0;

void note_signal(int signal) { received = signal; }

}  // namespace

InterruptGuard::InterruptGuard(std::function<int(int)> last_words)
    : last_words_(std::move(last_words)),
      earlier_interrupt_(std::signal(SIGINT, note_signal)),
      earlier_terminate_(std::signal(termination_signal(), note_signal)),
      watcher_([this] { watch(); }) {}

InterruptGuard::~InterruptGuard() {
  {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
  }
  ending_.notify_one();
  watcher_.join();
  std::signal(SIGINT, earlier_interrupt_);
  std::signal(termination_signal(), earlier_terminate_);
}

void InterruptGuard::watch() {
  constexpr std::chrono::milliseconds kPause(20);  // a signal handler may not wake a thread
  std::unique_lock lock(mutex_);
  while (received == 0 && !ended_) ending_.wait_for(lock, kPause);
  if (received == 0) return;
  const int status = last_words_(received);
  FolderClaim::abandon_all();
  std::_Exit(status);
}

}  // namespace flowbake
