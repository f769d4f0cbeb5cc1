#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace flowbake {

/// The system's word of changes: to what is in some folders, and to the paths that lead there, which need not exist.
class FolderWatch {
 public:
  explicit FolderWatch(const std::set<std::filesystem::path>& folders);
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  /// Returns once something may have changed since the watch began. That is at once if a change could go untold, as
  /// on a share that other machines write to.
  void wait() const;

 private:
  void add(const std::filesystem::path& folder, const std::string& name);

  int queue_ = -1;
  bool tells_all_ = false;
  std::map<int, std::set<std::string>> names_;  // that matter in each watched folder; an empty one stands for all
};

}  // namespace flowbake
