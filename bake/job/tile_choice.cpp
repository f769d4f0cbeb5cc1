#include "bake/job/tile_choice.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>

#include "bake/base/error.hpp"

namespace flowbake {

void TileChoice::add(const std::string& typed) {
  static const std::regex form(R"( *(\d{1,6}) *([,/]) *(\d{1,6}) *)");
  constexpr size_t kLongest = 64;
  std::smatch parts;
  if (typed == "rest") {
    rest = true;
  } else if (typed.size() > kLongest || !std::regex_match(typed, parts, form) ||
             (parts[2] == "/" && std::stoi(parts[1]) >= std::stoi(parts[3]))) {
    throw UsageError(
        fmt::format(R"(--tile: "{}" names no tile. Write X,Y; or I/N for share I, from 0, of N; or "rest".)", typed));
  } else {
    (parts[2] == "," ? tiles : shares).push_back({std::stoi(parts[1]), std::stoi(parts[3])});
  }
}

bool TileChoice::holds(int tile, int columns) const {
  return std::ranges::count(tiles, std::array{tile % columns, tile / columns}) > 0 ||
         std::ranges::any_of(shares, [&](const auto& share) { return tile % share[1] == share[0]; });
}

std::string TileChoice::text() const {
  std::set<std::string> words;
  for (const auto& [x, y] : tiles) words.insert(fmt::format("{},{}", x, y));
  for (const auto& [index, count] : shares) words.insert(fmt::format("{}/{}", index, count));
  if (rest) words.insert("rest");
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace flowbake
