#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bake/base/folder_claim.hpp"

namespace flowbake {

/// Throws Error if the system reserves a name in the path.
void check_names(const std::filesystem::path& output);

/// Files that appear together or not at all. Each is written under a temporary name in its final folder, and all are
/// renamed by commit(). Whatever is left uncommitted is removed. Any thread may add a file.
class OutputSet {
 public:
  /// No output may replace one of `inputs`.
  OutputSet(std::filesystem::path folder, std::vector<std::filesystem::path> inputs);
  ~OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;

  void write(const std::string& name, std::string_view bytes);
  /// Takes the file that is there into the set as it is, if it has these bytes.
  bool keep(const std::string& name, std::string_view bytes);
  /// For a library that writes the file itself: the temporary path to give it. The caller checks the writing.
  std::filesystem::path reserve(const std::string& name);
  /// The bytes of a file that has been written and not yet committed.
  std::string read_back(const std::string& name) const;
  /// Throws the Error for a file that could not be written.
  [[noreturn]] void fail_to_write(const std::string& name, const std::string& cause) const;

  /// Puts the files on the disk, so that a power cut after commit() leaves each whole.
  void flush() const;
  /// Returns the files, sorted by name.
  std::vector<std::filesystem::path> commit();

 private:
  struct Pending {
    std::filesystem::path temporary;  // empty for a file that is kept
    std::filesystem::path target;
  };

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> inputs_;
  mutable std::mutex mutex_;
  std::optional<FolderClaim> claim_;
  std::vector<Pending> pending_;
};

}  // namespace flowbake
