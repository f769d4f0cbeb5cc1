// Which files the readers may open for a path, found without reading their data.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace flowbake {

struct InputFiles {
  std::set<std::filesystem::path> files;  // one that is named and missing is here too
  std::string remote;                     // a source that is no file, if there is one
};

/// Lists each folder once, so it sees no later change. Any thread may use it.
class InputFinder {
 public:
  using Filter = std::function<bool(const std::filesystem::path&)>;

  /// Adds the file, the files of a folder or those that match a pattern of frames or tiles; with each, its side files
  /// and all that it refers to. Within a folder, whatever `skip` accepts is left out.
  void add(const std::filesystem::path& path, const Filter& skip, InputFiles& found);

 private:
  const std::vector<std::string>& names_in(const std::filesystem::path& folder);
  std::vector<std::filesystem::path> matches_of(const std::filesystem::path& pattern);
  void add_file(const std::filesystem::path& file, InputFiles& found, int depth);
  void add_side_files(const std::filesystem::path& file, InputFiles& found);

  std::mutex mutex_;
  std::map<std::string, std::vector<std::string>> listings_;
};

/// The cells of a raster by its header, or by its length if it has none; 0 for any other file.
uint64_t raster_cells(const std::filesystem::path& file);

/// The versions of the libraries whose reading may change an output.
std::string reader_versions();

}  // namespace flowbake
