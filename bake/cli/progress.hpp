#pragma once

#include <iosfwd>
#include <mutex>
#include <string>

namespace flowbake {

/// Shows how the jobs are going: one redrawn line on a terminal, and in a log a plain line now and then.
/// Any thread may use it.
class Progress {
 public:
  Progress(std::ostream& stream, bool terminal);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `done` runs from 0 to 1 within the stage, and `seconds` from the start of the run.
  void update(const std::string& name, const std::string& stage, double done, double seconds);
  /// Writes a line that stays.
  void say(const std::string& line);

  /// Takes the redrawn line away, and shows nothing more.
  void end();

 private:
  void clear();
  void write_line(const std::string& line);

  std::ostream& stream_;
  bool terminal_;
  std::mutex mutex_;
  std::string status_;  // what the terminal shows
  std::string stage_;
  double shown_at_ = 0;
  bool ended_ = false;
};

}  // namespace flowbake
