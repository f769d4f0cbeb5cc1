// The files that a path names. They order a batch and key the cache, so they are found before any job runs, and
// without decoding one. What else the readers need, a Witness learns.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace flowbake {

struct InputFiles {
  std::set<std::filesystem::path> files;    // one that is named and missing is here too
  std::set<std::filesystem::path> folders;  // that were searched for them
  std::string remote;                       // a source that is no file, if there is one
};

/// Lists each folder once, so it sees no later change. Any thread may use it.
class InputFinder {
 public:
  using Filter = std::function<bool(const std::filesystem::path&)>;

  /// Adds the file, the files of a folder or those that match a pattern of frames or tiles; with each, the sources
  /// of a VRT or the parts of a scene. Within a folder, whatever `skip` accepts is left out.
  void add(const std::filesystem::path& path, const Filter& skip, InputFiles& found);

 private:
  const std::vector<std::string>& names_in(const std::filesystem::path& folder);
  std::vector<std::filesystem::path> matches_of(const std::filesystem::path& pattern, InputFiles& found);
  void add_file(const std::filesystem::path& file, InputFiles& found, int depth);

  std::mutex mutex_;
  std::map<std::string, std::vector<std::string>> listings_;
};

/// The versions of the libraries whose reading may change an output.
std::string reader_versions();

}  // namespace flowbake
