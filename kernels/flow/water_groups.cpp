#include "kernels/flow/water_groups.hpp"

#include <cstdint>
#include <functional>
#include <utility>

namespace flowbake {

WaterGroup::WaterGroup(std::vector<int> tiles, const Plane& whole) : tiles_(std::move(tiles)) {
  std::ranges::sort(tiles_);
  int left = whole.width();
  int right = 0;
  for (const int t : tiles_) {
    left = std::min(left, whole.window(t).x);
    right = std::max(right, whole.window(t).x + whole.window(t).width);
  }
  const int top = whole.window(tiles_.front()).y;
  const Window last = whole.window(tiles_.back());
  box_ = {left, top, right - left, last.y + last.height - top};
}

int WaterGroup::in_box(int tile, const Plane& whole, const Plane& part) const {
  return part.tile_at(whole.window(tile).x - box_.x, whole.window(tile).y - box_.y);
}

Plane WaterGroup::copy_from(const Plane& whole) const {
  Plane part(box_.width, box_.height);
  for (const int t : tiles_) {
    if (whole.tile(t)) std::copy_n(whole.tile(t), kTileCells, part.touch(in_box(t, whole, part)));
  }
  return part;
}

Plane WaterGroup::take_from(Plane& whole) const {
  Plane part(box_.width, box_.height);
  for (const int t : tiles_) part.swap_tile(in_box(t, whole, part), whole, t);
  return part;
}

void WaterGroup::put_back(Plane part, Plane& whole) const {
  for (const int t : tiles_) part.swap_tile(in_box(t, whole, part), whole, t);
}

std::vector<WaterGroup> water_groups(const Plane& wet) {
  constexpr uint8_t kEast = 1, kSouth = 2, kUngrouped = 4;
  const int columns = wet.tile_columns();
  std::vector<uint8_t> joins(wet.tile_count());
  wet.for_each_tile([&](int t) {
    const Window tile = wet.window(t);
    const auto both_wet = [&](int x, int y, int dx, int dy) { return wet(x, y) > 0 && wet(x + dx, y + dy) > 0; };
    joins[t] = kUngrouped;
    for (int i = 0; i < kTileSide; ++i) {
      if (both_wet(tile.x + kTileSide - 1, tile.y + i, 1, 0)) joins[t] |= kEast;
      if (both_wet(tile.x + i, tile.y + kTileSide - 1, 0, 1)) joins[t] |= kSouth;
    }
  });
  std::vector<WaterGroup> groups;
  for (int first = 0; first < wet.tile_count(); ++first) {
    std::vector<int> tiles;
    const auto add = [&](int t) {
      if ((joins[t] & kUngrouped) != 0) tiles.push_back(t);
      joins[t] &= kEast | kSouth;
    };
    add(first);
    for (size_t next = 0; next < tiles.size();) {
      const int t = tiles[next++];
      if ((joins[t] & kEast) != 0) add(t + 1);
      if ((joins[t] & kSouth) != 0) add(t + columns);
      if (t >= 1 && (joins[t - 1] & kEast) != 0) add(t - 1);
      if (t >= columns && (joins[t - columns] & kSouth) != 0) add(t - columns);
    }
    if (!tiles.empty()) groups.emplace_back(std::move(tiles), wet);
  }
  std::ranges::stable_sort(groups, std::greater{}, &WaterGroup::size);
  return groups;
}

}  // namespace flowbake
