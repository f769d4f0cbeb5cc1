#include "bake/base/platform.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <thread>
#include <utility>

namespace flowbake {
namespace {

namespace fs = std::filesystem;

int64_t nanoseconds(timespec time) { return int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec; }

bool is_named(int descriptor, const fs::path& file) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

/// The folder that a variable names, or else its usual place in the home folder.
fs::path user_folder(const char* variable, const char* in_home) {
  if (const char* named = std::getenv(variable); named && *named) return named;
  const char* home = std::getenv("HOME");
  return home && *home ? fs::path(home) / in_home : fs::path();
}

}  // namespace

std::optional<FileStamp> stamp_of(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return FileStamp{static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
                   nanoseconds(status.st_ctim)};
}

FileLock::FileLock(fs::path file, bool wait) : file_(std::move(file)) {
  while (!held()) {
    const int descriptor = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) return;
    bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
    const bool busy = !locked && errno == EWOULDBLOCK;
    contested_ = contested_ || busy;
    if (busy && wait) locked = flock(descriptor, LOCK_EX) == 0;
    // Whoever had the lock has removed its file, and a lock on that excludes nobody.
    if (locked && is_named(descriptor, file_)) descriptor_ = descriptor;
    if (!held()) close(descriptor);
    if (!locked && !busy) unlink(file_.c_str());  // this file system has no locks
    if (!locked) return;
  }
}

FileLock::~FileLock() {
  if (!held()) return;
  unlink(file_.c_str());
  close(static_cast<int>(descriptor_));
}

bool flush_to_disk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool flushed = fsync(descriptor) == 0;
  close(descriptor);
  return flushed;
}

std::error_code wait_until_replaceable(const fs::path& /*file*/) { return {}; }

std::error_code replace_file(const fs::path& with, const fs::path& file) {
  std::error_code error;
  fs::rename(with, file, error);
  return error;
}

std::string folded_name(const std::string& name) { return name; }

std::string reserved_part(const fs::path& /*path*/) { return {}; }

fs::path program_file() {
  if (const fs::path link = "/proc/self/exe"; stamp_of(link)) return link;
#ifdef __linux__
  // A bare root has no /proc.
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
#else
  return {};
#endif
}

fs::path program_folder() {
  std::error_code ignored;
  return fs::canonical(program_file(), ignored).parent_path();
}

fs::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

fs::path cache_folder() {
  const fs::path caches = user_folder("XDG_CACHE_HOME", ".cache");
  return caches.empty() ? caches : caches / "flowbake";
}

bool open_in_browser(const std::string& address) {
  std::array<std::string, 2> words{"xdg-open", address};
  const std::array<char*, 3> arguments{words[0].data(), words[1].data(), nullptr};
  // A browser that it starts must not write among our output, or end with our Ctrl-C.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &files, &own_group, arguments.data(), environ) == 0;
  posix_spawnattr_destroy(&own_group);
  posix_spawn_file_actions_destroy(&files);
  if (started) std::thread([child] { waitpid(child, nullptr, 0); }).detach();
  return started;
}

void allow_quick_rebinding(uintptr_t socket) {
  const int yes = 1;
  setsockopt(static_cast<int>(socket), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

size_t write_errors(std::string_view text, int patience_seconds) {
  size_t written = 0;
  while (written < text.size()) {
    pollfd errors{STDERR_FILENO, POLLOUT, 0};
    if (poll(&errors, 1, patience_seconds * 1000) == 0 && !errors_go_to_terminal()) return written;
    const ssize_t count =
        write(STDERR_FILENO, text.data() + written, std::min<size_t>(text.size() - written, PIPE_BUF));
    if (count < 0 && errno != EINTR && errno != EAGAIN) break;
    written += std::max<ssize_t>(0, count);
  }
  return text.size();
}

void start_program() {}

std::streambuf* silence_c_streams() {
#ifdef __GLIBC__
  // Here the two are variables. C++'s streams, the descriptors and /dev/stdout keep leading where they did.
  FILE* nowhere = std::fopen("/dev/null", "we");
  if (nowhere == nullptr) return std::cout.rdbuf();
  static FILE* const real_errors = stderr;
  static const std::terminate_handler tell_and_abort = std::set_terminate([] {
    stderr = real_errors;
    tell_and_abort();
  });
  stdout = stderr = nowhere;
#endif
  return std::cout.rdbuf();
}

bool takes_dropped_files() { return false; }

void keep_window_open() {}

int termination_signal() { return SIGTERM; }

void survive_failed_writes() {
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace flowbake
