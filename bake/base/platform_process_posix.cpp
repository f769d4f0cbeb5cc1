#include "bake/base/platform_process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#include <pthread.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"

namespace flowbake {
namespace {

constexpr const char* kProgramName = "flowbake";
constexpr int kLineToParent = STDIN_FILENO;
constexpr int kKeptHeapBytes = 48 << 20;  // between jobs, as memory that the system hands out anew is slow at first

/// In bytes.
struct Pages {
  uint64_t reserved = 0;
  uint64_t resident = 0;
  uint64_t shared = 0;
};

Pages pages_of(int process) {
  Pages pages;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages.reserved >> pages.resident >> pages.shared;
  const auto size = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return {pages.reserved * size, pages.resident * size, pages.shared * size};
}

uint64_t number_after(std::string_view label, const char* file) {
  std::ifstream stream(file);
  for (std::string word; stream >> word && word != label;) continue;
  uint64_t number = 0;
  stream >> number;
  return number;
}

Usage usage_in(const rusage& used) {
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {static_cast<uint64_t>(used.ru_maxrss) << 10, seconds(used.ru_utime) + seconds(used.ru_stime)};
}

ChildProcess::Ending ending_of(int status, const rusage& used) {
  if (WIFEXITED(status))
    return {fmt::format("crashed (exit status {})", WEXITSTATUS(status)), true, false, usage_in(used)};
  const int signal = WTERMSIG(status);
  const bool crashed = std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP}, signal) > 0;
  return {fmt::format("{} (signal {}, {})", crashed ? "crashed" : "was killed", signal, strsignal(signal)), crashed,
          signal == SIGKILL, usage_in(used)};
}

}  // namespace

Usage own_usage() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  Usage usage = usage_in(used);
  // The other figure also holds the peak of whatever started this process.
  if (const uint64_t peak = number_after("VmHWM:", "/proc/self/status")) usage.peak_memory = peak << 10;
  return usage;
}

void forget_peak_memory() {
#ifdef __GLIBC__
  if (own_private_memory() > kKeptHeapBytes) malloc_trim(0);
#endif
  std::ofstream("/proc/self/clear_refs") << "5";
}

uint64_t own_private_memory() {
  const Pages pages = pages_of(getpid());
  return pages.resident - pages.shared;
}

uint64_t own_mapped_memory() { return pages_of(getpid()).shared; }

uint64_t machine_memory() {
  auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (uint64_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

uint64_t out_of_memory_kills() { return number_after("oom_kill", "/proc/vmstat"); }

int fit_threads_in_address_space() {
  constexpr uint64_t kBytesPerThread = 128 << 20;  // its stack is then a small part of what is left
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return INT16_MAX;
  const uint64_t room = limit.rlim_cur - std::min<uint64_t>(limit.rlim_cur, pages_of(getpid()).reserved);
#ifdef __GLIBC__
  constexpr size_t kSmallStack = 1 << 20;
  mallopt(M_ARENA_MAX, 1);  // each further one reserves 64 MiB
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, kSmallStack);
  pthread_setattr_default_np(&small);
  pthread_attr_destroy(&small);
#endif
  return static_cast<int>(std::min<uint64_t>(1 + room / kBytesPerThread, INT16_MAX));
}

#ifdef __linux__
void* load_function(std::string_view library, const char* name) {
  const int file = memfd_create(name, MFD_CLOEXEC);
  const bool is_whole = file >= 0 && write(file, library.data(), library.size()) == std::ssize(library);
  const std::string cause = is_whole ? "" : std::generic_category().message(errno);
  void* loaded = is_whole ? dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW) : nullptr;
  close(file);
  if (void* function = loaded != nullptr ? dlsym(loaded, name) : nullptr) return function;
  fail("flowbake: a library cannot be loaded: {}. Check that it is installed, and the limits on memory and files.",
       is_whole ? dlerror() : cause);
}
#endif

struct ChildProcess::System {
  int id = 0;
  int line = -1;
};

ChildProcess::ChildProcess(std::vector<std::string> arguments) : system_(std::make_unique<System>()) {
  arguments.insert(arguments.begin(), kProgramName);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], kLineToParent);
  const int error = posix_spawn(&system_->id, program_file().c_str(), &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  system_->line = ends[0];
  if (error == 0) return;
  close(system_->line);
  throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() { end(); }

bool ChildProcess::exchange(std::string& outgoing, std::string& incoming) const {
  if (!outgoing.empty()) {
    outgoing.erase(
        0, std::max<ssize_t>(0, send(system_->line, outgoing.data(), outgoing.size(), MSG_DONTWAIT | MSG_NOSIGNAL)));
  }
  std::array<char, 1 << 16> block;
  ssize_t count = 0;
  while ((count = recv(system_->line, block.data(), block.size(), MSG_DONTWAIT)) > 0)
    incoming.append(block.data(), count);
  return count < 0 && (errno == EAGAIN || errno == EINTR);
}

void ChildProcess::hang_up() const { shutdown(system_->line, SHUT_WR); }

uint64_t ChildProcess::memory() const {
  constexpr uint64_t kMostForLibraries = 96 << 20;
  const Pages pages = pages_of(system_->id);
  return pages.resident - pages.shared + std::min(pages.shared, kMostForLibraries);
}

const ChildProcess::Ending& ChildProcess::end() {
  if (system_->id == 0) return ending_;
  kill(system_->id, SIGKILL);  // which leaves the status of one that is ending as it is
  int status = 0;
  rusage used{};
  while (wait4(system_->id, &status, 0, &used) < 0 && errno == EINTR) continue;
  close(system_->line);
  system_->id = 0;
  return ending_ = ending_of(status, used);
}

void ChildProcess::wait_for_any(std::span<const ChildProcess* const> children, double seconds) {
  std::vector<pollfd> lines;
  for (const ChildProcess* child : children) lines.push_back({child->system_->line, POLLIN, 0});
  poll(lines.data(), lines.size(), static_cast<int>(std::ceil(seconds * 1000)));
}

void become_child() {
  std::signal(SIGINT, SIG_IGN);
#ifdef __GLIBC__
  constexpr int kLargestInHeap = 4 << 20;
  mallopt(M_TRIM_THRESHOLD, kKeptHeapBytes);
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);
#endif
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // also ends a child that is suspended, and so cannot read the end of its line
  prctl(PR_SET_NAME, kProgramName);
  std::ofstream("/proc/self/oom_score_adj") << "1000";
#endif
}

bool read_from_parent(std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = read(kLineToParent, bytes.data(), bytes.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    bytes = bytes.subspan(std::max<ssize_t>(0, count));
  }
  return true;
}

bool write_to_parent(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(kLineToParent, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(0, count));
  }
  return true;
}

}  // namespace flowbake
