#include "kernels/terrain/section.hpp"

#include <algorithm>

namespace flowbake {
namespace {

struct Side {
  double bank = 0;  // in samples
  double area = 0;  // metres times samples
  bool found = false;
};

Side walk_to_bank(std::span<const double> ground, int from, int direction, double stage) {
  Side side{0, (stage - ground[from]) / 2};
  for (int i = from + direction; i >= 0 && i < std::ssize(ground) && !std::isnan(ground[i]); i += direction) {
    if (ground[i] >= stage) {
      side.bank =
          i - direction * (std::isinf(ground[i]) ? 0.5 : (ground[i] - stage) / (ground[i] - ground[i - direction]));
      side.found = true;
      break;
    }
    side.area += stage - ground[i];
  }
  return side;
}

}  // namespace

Section fit_section(std::span<const double> ground, double step, double search, const ChannelSize& size) {
  const int middle = static_cast<int>(ground.size() / 2);
  const double half = size.width / 2;
  if (!std::isfinite(ground[middle])) return {-half, half, ground[middle], ground[middle], false};
  int lowest = middle;
  for (int k = 1; k <= middle && k * step <= search; ++k) {
    for (const int i : {middle - k, middle + k}) lowest = ground[i] < ground[lowest] ? i : lowest;
  }

  // The water stands at its natural depth, and higher where the bed is too narrow to carry it so.
  const double bed = ground[lowest];
  const double wanted_area = size.width * size.depth;
  Section section{-half, half, bed, bed + size.depth, false};
  for (int round = 0; round < 8; ++round) {
    const Side left = walk_to_bank(ground, lowest, -1, section.stage);
    const Side right = walk_to_bank(ground, lowest, 1, section.stage);
    const double left_bank = (left.bank - middle) * step;
    const double right_bank = (right.bank - middle) * step;
    section.confined = left.found && right.found;
    if (!section.confined) {
      section.left = left.found ? std::clamp(left_bank, -half, 0.0) : -half;
      section.left = right.found ? std::clamp(right_bank, 0.0, half) - size.width : section.left;
      section.right = section.left + size.width;
      break;
    }
    section.left = left_bank;
    section.right = right_bank;
    const double missing = std::max(0.0, wanted_area - (left.area + right.area) * step);
    const double rise = std::min(size.depth / 3, missing / std::max(step, right_bank - left_bank));
    if (rise < 0.01 * size.depth) break;
    section.stage += rise;
  }
  return section;
}

}  // namespace flowbake
