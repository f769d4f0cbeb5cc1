// Water that shares no tile with other water, and touches none, can be solved by itself. Then a change to one river
// leaves every bit of the others as it was.
#pragma once

#include <vector>

#include "kernels/tiles.hpp"

namespace flowbake {

class WaterGroup {
 public:
  /// `tiles` are those of `whole`.
  WaterGroup(std::vector<int> tiles, const Plane& whole);

  /// The box round it, which starts at a tile's corner.
  [[nodiscard]] Window box() const { return box_; }
  [[nodiscard]] size_t size() const { return tiles_.size(); }
  /// Its tiles of a plane, on the box.
  [[nodiscard]] Plane copy_from(const Plane& whole) const;
  /// These two leave no tiles of it behind. Threads may move different groups.
  [[nodiscard]] Plane take_from(Plane& whole) const;
  void put_back(Plane part, Plane& whole) const;

 private:
  [[nodiscard]] int in_box(int tile, const Plane& whole, const Plane& part) const;

  std::vector<int> tiles_;
  Window box_;
};

/// The largest first.
std::vector<WaterGroup> water_groups(const Plane& wet);

}  // namespace flowbake
