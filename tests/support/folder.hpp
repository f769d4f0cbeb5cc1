#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace flowbake::test {

/// A temporary folder, removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const;
  /// Makes any sub-folders in the name, and returns the file's path.
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;  // NOLINT(*-use-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;

 private:
  std::filesystem::path root_;
};

std::string read_file(const std::filesystem::path& file);

}  // namespace flowbake::test
