// Telling the temporary files of a living run from those that a dead one left.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <shared_mutex>

#include "bake/base/platform.hpp"

namespace flowbake {

/// Owns the hidden files of one id in a folder. A second claim on that id, by any process, waits for the first to end.
class FolderClaim {
 public:
  /// Makes the folder, and removes it again if nothing is left there. Where that fails, the claim excludes nobody.
  FolderClaim(std::filesystem::path folder, uint64_t id);
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;
  ~FolderClaim();

  [[nodiscard]] bool had_to_wait() const { return lock_ && lock_->contested(); }
  [[nodiscard]] std::filesystem::path temporary(size_t number) const;

  static uint64_t unused_id();
  static bool is_temporary(const std::filesystem::path& file);
  /// Removes the folder's temporary files that nobody claims.
  static void clear_leftovers(const std::filesystem::path& folder);
  /// While the result lives, abandon_all() waits.
  static std::shared_lock<std::shared_mutex> delay_abandoning();
  /// For a process about to exit with threads at work: removes the files of its claims, and blocks all further ones.
  static void abandon_all();

 private:
  std::filesystem::path folder_;
  uint64_t id_;
  int folders_made_ = 0;
  std::optional<FileLock> lock_;
};

}  // namespace flowbake
