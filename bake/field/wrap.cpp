#include "bake/field/wrap.hpp"

namespace flowbake {
namespace {

// One pair of opposite edges. Cells are counted along them, and inward from the first; -1 is on the second.
struct Seam {
  int length = 0;
  int span = 0;
  bool upright = false;

  [[nodiscard]] Cell cell(int along, int inward) const {
    const int across = (inward + span) % span;
    return upright ? Cell{across, along} : Cell{along, across};
  }
};

double velocity_step(const Water& water, const Seam& seam, int inward) {
  double sum = 0;
  for (int along = 0; along < seam.length; ++along) {
    const Cell a = seam.cell(along, inward - 1);
    const Cell b = seam.cell(along, inward);
    const Point step{water.east(a.x, a.y) - water.east(b.x, b.y), water.north(a.x, a.y) - water.north(b.x, b.y)};
    sum += length(step) * std::min(water.wet(a.x, a.y), water.wet(b.x, b.y));
  }
  return sum;
}

double bank_step(const Water& water, const Seam& seam, int inward) {
  double sum = 0;
  for (int along = 0; along < seam.length; ++along) {
    const Cell a = seam.cell(along, inward - 1);
    const Cell b = seam.cell(along, inward);
    sum += std::abs(water.wet(a.x, a.y) - water.wet(b.x, b.y));
  }
  return sum;
}

void blend_across(Water& water, const Seam& seam) {
  const int band = std::max(1, seam.span / 8);
  for (int along = 0; along < seam.length; ++along) {
    const Cell first = seam.cell(along, 0);
    const Cell last = seam.cell(along, -1);
    if (water.wet(first.x, first.y) == 0 || water.wet(last.x, last.y) == 0) continue;
    for (Plane* plane : {&water.east, &water.north}) {
      const float half_jump = ((*plane)(last.x, last.y) - (*plane)(first.x, first.y)) / 2;
      for (int inward = 0; inward < band; ++inward) {
        const float t = 1 - static_cast<float>(inward) / static_cast<float>(band);
        const Cell a = seam.cell(along, inward);
        const Cell b = seam.cell(along, -1 - inward);
        if (water.wet(a.x, a.y) > 0) plane->touch(a.x, a.y) += half_jump * t * t * (3 - 2 * t);
        if (water.wet(b.x, b.y) > 0) plane->touch(b.x, b.y) -= half_jump * t * t * (3 - 2 * t);
      }
    }
  }
}

}  // namespace

Plane wrapped_coverage_of(const Shape& shape, const Canvas& canvas) {
  return wrapped_coverage_of(shape, canvas, canvas);
}

Plane wrapped_coverage_of(const Shape& shape, const Canvas& canvas, const Canvas& work) {
  Plane coverage = coverage_of(shape, work);
  if (!canvas.wrap) return coverage;
  for (const int row : {-1, 0, 1}) {
    for (const int column : {-1, 0, 1}) {
      if (row == 0 && column == 0) continue;
      Canvas neighbour = work;
      const Bounds& own = work.bounds;
      const Point by{column * canvas.bounds.width(), row * canvas.bounds.height()};
      neighbour.bounds = {own.xmin + by.x, own.ymin + by.y, own.xmax + by.x, own.ymax + by.y};
      const Plane beyond = coverage_of(shape, neighbour);
      beyond.for_each_tile([&](int t) {
        float* cells = coverage.touch(t);
        for (int i = 0; i < kTileCells; ++i) cells[i] = std::max(cells[i], beyond.tile(t)[i]);
      });
    }
  }
  return coverage;
}

Seams close_seams(Water& water) {
  const int width = water.wet.width();
  const int height = water.wet.height();
  Seams seams;
  for (const Seam& seam : {Seam{height, width, true}, Seam{width, height, false}}) {
    if (seam.span < 4) continue;
    // A seam is a step far larger than those next to it.
    const auto excess = [&](const auto& step) {
      return step(water, seam, 0) - 1.5 * (step(water, seam, 1) + step(water, seam, -1));
    };
    seams.banks_differ |= excess(bank_step) > 2;
    if (excess(velocity_step) <= 0) continue;
    blend_across(water, seam);
    seams.blended = true;
  }
  return seams;
}

}  // namespace flowbake
