// What the standard library cannot ask of the operating system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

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

  [[nodiscard]] bool held() const { return descriptor_ != -1; }
  /// Whether another had it first.
  [[nodiscard]] bool contested() const { return contested_; }

 private:
  std::filesystem::path file_;
  intptr_t descriptor_ = -1;
  bool contested_ = false;
};

/// Returns once a power cut can no longer take the file's bytes; false if that cannot be had.
bool flush_to_disk(const std::filesystem::path& file);

/// Gives a program that holds the file a little time to let go. Returns why it cannot be replaced, if that is known.
std::error_code wait_until_replaceable(const std::filesystem::path& file);

/// A reader finds the old file or the new, and one that has the old open keeps it.
std::error_code replace_file(const std::filesystem::path& with, const std::filesystem::path& file);

/// The same for all names that the system takes for one file.
std::string folded_name(const std::string& name);

/// The first name in a path that no file may have on this system, such as CON on Windows; or else empty.
std::string reserved_part(const std::filesystem::path& path);

/// The running program's file; empty where the system does not say.
std::filesystem::path program_file();
/// Where that really lies, whatever link started it.
std::filesystem::path program_folder();

/// The user's folder for what programs keep between runs; empty if there is no home.
std::filesystem::path state_folder();
/// Our own folder for what can be made again; empty if there is no home.
std::filesystem::path cache_folder();

/// Asks the desktop to show a page, and does not wait. False if there is nothing to ask.
bool open_in_browser(const std::string& address);

/// Lets a server take a port that it has just left, but not one that another still listens on.
void allow_quick_rebinding(uintptr_t socket);

/// Whether standard error can redraw a line.
bool errors_go_to_terminal();

/// Writes to standard error until it has taken nothing for that long, or for good to a terminal. Returns the count
/// written; or all, if the reader has gone.
size_t write_errors(std::string_view text, int patience_seconds);

/// Comes first in main().
void start_program();

/// Sends what C libraries print to stdout and stderr nowhere, on systems that allow it. Returns the real output.
std::streambuf* silence_c_streams();

/// Whether a file that is dropped on the program comes as its only argument.
bool takes_dropped_files();

/// Waits for a key if the program has a window of its own, which would close before an error can be read.
void keep_window_open();

/// The signal besides SIGINT that asks the program to stop.
int termination_signal();

/// Makes a write past `ulimit -f`, or to a pipe that nobody reads, fail where it would end the process.
void survive_failed_writes();

}  // namespace flowbake
