#include "bake/cli/progress.hpp"

#include <fmt/core.h>

#include <ostream>

namespace flowbake {
namespace {

constexpr double kSecondsBetweenRedraws = 0.1;
constexpr double kSecondsBetweenLogLines = 5;

}  // namespace

Progress::Progress(std::ostream& stream, bool terminal) : stream_(stream), terminal_(terminal) {}

void Progress::update(const std::string& name, const std::string& stage, double done, double seconds) {
  const std::scoped_lock lock(mutex_);
  const double waited = seconds - shown_at_;
  const bool due = terminal_ ? stage != stage_ || waited >= kSecondsBetweenRedraws : waited >= kSecondsBetweenLogLines;
  if (!due || ended_) return;
  shown_at_ = seconds;
  stage_ = stage;
  const std::string share = done > 0 ? fmt::format(" {:.0f}%", 100 * done) : "";
  if (!terminal_) return write_line(fmt::format("{}: {}{} ({:.0f} s)", name, stage, share, seconds));
  clear();
  // A line that wraps cannot be redrawn, so the name is cut short.
  status_ = fmt::format("{:.32}: {}{} ({:.0f} s)", name, stage, share, seconds);
  stream_ << status_ << std::flush;
}

void Progress::say(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (!ended_) write_line(line);
}

void Progress::end() {
  const std::scoped_lock lock(mutex_);
  clear();
  ended_ = true;
}

void Progress::write_line(const std::string& line) {
  clear();
  stream_ << line + '\n' << std::flush;
  stage_.clear();
}

void Progress::clear() {
  if (status_.empty()) return;
  stream_ << '\r' + std::string(status_.size(), ' ') + '\r' << std::flush;
  status_.clear();
}

}  // namespace flowbake
