#pragma once

#include <iosfwd>
#include <string>

namespace flowbake {

/// Shows how one job is going: one redrawn line on a terminal, and in a log a plain line now and then.
class Progress {
 public:
  Progress(std::ostream& stream, bool terminal, std::string name);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// `done` runs from 0 to 1 within the stage, and `seconds` from the start of the job.
  void update(const std::string& stage, double done, double seconds);
  /// Writes a line that stays.
  void say(const std::string& line);

 private:
  void clear();

  std::ostream& stream_;
  bool terminal_;
  std::string name_;
  std::string status_;  // what the terminal shows
  std::string stage_;
  double shown_at_ = 0;
};

}  // namespace flowbake
