#include "bake/cli/wildcards.hpp"

#include <algorithm>
#include <regex>
#include <utility>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

bool has_wildcard(const std::string& text) { return text.find_first_of("*?") != std::string::npos; }

std::regex names_like(const std::string& pattern) {
  std::string text = std::regex_replace(pattern, std::regex(R"([\\^$.|+()\[\]{}])"), R"(\$&)");
  text = std::regex_replace(text, std::regex(R"(\?)"), R"([^\x80-\xBF][\x80-\xBF]{0,3})");  // a letter of UTF-8
  text = std::regex_replace(text, std::regex(R"(\*+)"), ".*");
  return std::regex(pattern.starts_with('.') ? text : R"((?!\.))" + text, std::regex::icase);
}

std::vector<fs::path> matches_of(const fs::path& pattern) {
  std::vector<fs::path> matches{pattern.root_path()};
  std::error_code error;
  for (const fs::path& part : pattern.relative_path()) {
    if (!has_wildcard(to_utf8(part))) {
      for (fs::path& match : matches) match /= part;
      continue;
    }
    const std::regex names = names_like(to_utf8(part));
    for (const fs::path& folder : std::exchange(matches, {})) {
      for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end;
           entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (std::regex_match(to_utf8(name), names)) matches.push_back(folder / name);
      }
    }
  }
  std::erase_if(matches, [&](const fs::path& match) { return !fs::exists(match, error); });
  std::ranges::sort(matches);
  return matches;
}

}  // namespace

std::vector<std::string> expand_wildcards(const std::vector<std::string>& paths) {
  std::vector<std::string> expanded;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const bool is_pattern = has_wildcard(path) && !fs::exists(to_path(path), ignored);
    const std::vector<fs::path> matches = is_pattern ? matches_of(to_path(path)) : std::vector<fs::path>();
    if (matches.empty()) expanded.push_back(path);
    for (const fs::path& match : matches) expanded.push_back(to_utf8(match));
  }
  return expanded;
}

}  // namespace flowbake
