// What the standard library cannot ask of the operating system about processes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace flowbake {

struct Usage {
  uint64_t peak_memory = 0;  // bytes, since forget_peak_memory()
  double cpu_seconds = 0;
};

Usage own_usage();
/// Also hands freed memory back to the system, if there is much.
void forget_peak_memory();
/// The bytes that this process holds, less the libraries that its children share with it.
uint64_t own_private_memory();
/// The rest of what it holds: pages of files. Only for Linux.
uint64_t own_mapped_memory();
/// The bytes of the machine, or of the container if that has fewer.
uint64_t machine_memory();
/// How many processes the system has ended for want of memory.
uint64_t out_of_memory_kills();

/// Returns how many threads can be afforded, which is few under `ulimit -v`. There it also makes each take less.
int fit_threads_in_address_space();

/// A function of a shared library that is held in memory. Throws Error. Only for Linux.
void* load_function(std::string_view library, const char* name);

/// Another process of this program, and a line to it. It does not outlive its parent.
class ChildProcess {
 public:
  struct Ending {
    std::string how;  // "crashed (Segmentation fault)"
    bool crashed = false;
    bool killed = false;  // outright, as the system does when it runs out of memory
    Usage usage;
  };

  /// Throws std::system_error.
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Sends what the line takes of `outgoing`, and adds what has come to `incoming`. Never waits. False once the child
  /// has gone.
  bool exchange(std::string& outgoing, std::string& incoming) const;
  /// The child reads the end of its line.
  void hang_up() const;
  /// Less the pages of a scratch file, which the system can take back.
  [[nodiscard]] uint64_t memory() const;
  /// Kills it, unless it has gone.
  const Ending& end();

  /// Returns early if any has sent something or has gone.
  static void wait_for_any(std::span<const ChildProcess* const> children, double seconds);

 private:
  struct System;
  std::unique_ptr<System> system_;
  Ending ending_;
};

/// For the child. Ctrl-C is left to the parent, and the system takes this process first when memory runs out.
void become_child();
/// These two wait, and are false once the parent has hung up.
bool read_from_parent(std::span<char> bytes);
bool write_to_parent(std::string_view bytes);

}  // namespace flowbake
