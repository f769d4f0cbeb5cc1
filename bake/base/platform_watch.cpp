#include "bake/base/platform_watch.hpp"

#ifdef __linux__
#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// Any other file system may be a share.
bool is_on_this_machine(const fs::path& folder) {
  constexpr uint32_t kZfs = 0x2FC12FC1;
  constexpr std::array<uint32_t, 9> kLocal{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                           F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, TMPFS_MAGIC,
                                           RAMFS_MAGIC,      MSDOS_SUPER_MAGIC,     kZfs};
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 && std::ranges::count(kLocal, static_cast<uint32_t>(system.f_type)) > 0;
}

}  // namespace

FolderWatch::FolderWatch(const std::set<fs::path>& folders)
    : queue_(inotify_init1(IN_CLOEXEC)), tells_all_(queue_ >= 0) {
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    // A link on the way may be turned, and so may what it leads to be replaced.
    for (const fs::path& route : {fs::absolute(folder), fs::weakly_canonical(fs::absolute(folder), ignored)}) {
      fs::path passed;
      for (const fs::path& step : route) {
        if (!passed.empty()) add(passed, step.string());
        passed /= step;
      }
      add(passed, "");
    }
  }
}

FolderWatch::~FolderWatch() { close(queue_); }

void FolderWatch::add(const fs::path& folder, const std::string& name) {
  constexpr uint32_t kChanges = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR;
  const int watch = inotify_add_watch(queue_, folder.c_str(), kChanges);
  if (watch < 0 && (errno == ENOENT || errno == ENOTDIR)) return;  // the folder above tells of its coming
  if (watch < 0 || (!names_.contains(watch) && !is_on_this_machine(folder))) tells_all_ = false;
  names_[watch].insert(name);
}

void FolderWatch::wait() const {
  std::array<char, 1 << 14> block;
  while (tells_all_) {
    const ssize_t count = read(queue_, block.data(), block.size());
    if (count <= 0) return;
    inotify_event event{};
    for (const char* at = block.data(); at < block.data() + count; at += sizeof event + event.len) {
      std::memcpy(&event, at, sizeof event);
      const auto names = names_.find(event.wd);
      if (event.len == 0 || names == names_.end()) return;
      if (names->second.contains("") || names->second.contains(at + sizeof event)) return;
    }
  }
}

}  // namespace flowbake
#else
namespace flowbake {

FolderWatch::FolderWatch(const std::set<std::filesystem::path>& /*folders*/) {}
FolderWatch::~FolderWatch() = default;
void FolderWatch::wait() const {}

}  // namespace flowbake
#endif
