// What the standard library cannot ask of the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace flowbake {

/// Changes whenever the file does, even if its size and time of modification are kept.
struct FileStamp {
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified = 0;  // nanoseconds since 1970
  int64_t changed = 0;
  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Absent for anything but an ordinary file.
std::optional<FileStamp> stamp_of(const std::filesystem::path& file);

/// A lock on a file that is made for it and removed with it. The system lets go of it when the process dies.
class FileLock {
 public:
  /// The lock is not held if another has it and `wait` is false, or if the file cannot be made or locked.
  FileLock(std::filesystem::path file, bool wait);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  [[nodiscard]] bool held() const { return descriptor_ >= 0; }
  /// Whether another had it first.
  [[nodiscard]] bool contested() const { return contested_; }

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
  bool contested_ = false;
};

/// Returns once a power cut can no longer take the file's bytes; false if that cannot be had.
bool flush_to_disk(const std::filesystem::path& file);

/// The running program's file; empty where the system does not say.
std::filesystem::path program_file();

/// The user's folder for what programs keep between runs; empty if there is no home.
std::filesystem::path state_folder();

/// Asks the desktop to show a page, and does not wait. False if there is nothing to ask.
bool open_in_browser(const std::string& address);

/// Lets a server take a port that it has just left, but not one that another still listens on.
void allow_quick_rebinding(uintptr_t socket);

/// Whether standard error can redraw a line.
bool errors_go_to_terminal();

/// Writes to standard error until it has taken nothing for that long, or for good to a terminal. Returns the count
/// written; or all, if the reader has gone.
size_t write_errors(std::string_view text, int patience_seconds);

/// Sends what C libraries print to stdout and stderr nowhere, on systems that allow it.
void silence_c_streams();

/// Makes a write past `ulimit -f`, or to a pipe that nobody reads, fail where it would end the process.
void survive_failed_writes();

}  // namespace flowbake
