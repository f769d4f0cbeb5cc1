#include "bake/base/any_case.hpp"

#include <map>
#include <mutex>
#include <string>

#include "bake/base/error.hpp"
#include "bake/base/wording.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

struct Listing {
  fs::file_time_type folder_written;
  std::map<std::string, std::string> by_lower_case;
};

Listing list(const fs::path& folder, fs::file_time_type written) {
  Listing listing{written, {}};
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = to_utf8(entry->path().filename());
    std::string& first = listing.by_lower_case[lower_case(name)];
    if (first.empty() || name < first) first = name;
  }
  return listing;
}

}  // namespace

fs::path in_any_case(const fs::path& file) {
  std::error_code error;
  if (fs::exists(file, error)) return file;
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  const fs::file_time_type written = fs::last_write_time(folder, error);
  if (error) return file;
  static std::mutex mutex;
  static std::map<std::string, Listing> listings;
  const std::scoped_lock lock(mutex);
  const auto [known, is_new] = listings.try_emplace(to_utf8(folder));
  if (is_new || known->second.folder_written != written) known->second = list(folder, written);
  const auto found = known->second.by_lower_case.find(lower_case(to_utf8(file.filename())));
  return found == known->second.by_lower_case.end() ? file : file.parent_path() / to_path(found->second);
}

}  // namespace flowbake
