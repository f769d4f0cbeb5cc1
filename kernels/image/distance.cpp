#include "kernels/image/distance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/distance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Cells to the nearest dry one straight north or south, for one column of tiles.
void sweep_column(const Plane& wet, int column, float beyond_border, Plane& distance) {
  const hn::CappedTag<float, kTileSide> d;
  const auto one = hn::Set(d, 1);
  for (const bool southward : {true, false}) {
    std::array<float, kTileSide> run{};
    run.fill(beyond_border);
    for (int step = 0; step < wet.tile_rows(); ++step) {
      const int t = (southward ? step : wet.tile_rows() - 1 - step) * wet.tile_columns() + column;
      if (!wet.tile(t)) {
        run.fill(0);
        continue;
      }
      float* out = distance.touch(t);
      const int rows = wet.window(t).height;
      for (int line = 0; line < rows; ++line) {
        const int first = (southward ? line : rows - 1 - line) * kTileSide;
        for (int x = 0; x < kTileSide; x += static_cast<int>(hn::Lanes(d))) {
          const auto further = hn::LoadU(d, &run[x]) + one;
          const auto cells = southward
                                 ? hn::IfThenZeroElse(hn::LoadU(d, wet.tile(t) + first + x) < hn::Set(d, 0.5F), further)
                                 : hn::Min(further, hn::LoadU(d, out + first + x));
          hn::StoreU(cells, d, &run[x]);
          hn::StoreU(cells, d, out + first + x);
        }
      }
    }
  }
}

// Turns column distances into true ones, for a stretch of one row with a known cell on either side. Neighbours are
// tried outward until no further one can be nearer, which is quickest for the short distances of rivers.
// Returns false, leaving `out` unfinished, if `limit` steps were not enough.
bool search_row(const float* squared, int count, float step, int limit, float* out) {
  const hn::CappedTag<float, 16> d;
  for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
    auto best = hn::LoadU(d, squared + x);
    for (int k = 1;; ++k) {
      const auto across = hn::Set(d, (static_cast<float>(k) * step) * (static_cast<float>(k) * step));
      if (hn::AllFalse(d, across < best)) break;
      if (k > limit) return false;
      best = hn::Min(best, across + hn::Min(hn::LoadU(d, squared + x - k), hn::LoadU(d, squared + x + k)));
    }
    hn::StoreU(hn::Sqrt(best), d, out + x);
  }
  return true;
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(sweep_column);
HWY_EXPORT(search_row);

constexpr int kSearchLimit = 96;

// The lower envelope of the parabolas over squared[-1] to squared[count]: linear however far the banks are.
void envelope_row(const float* squared, int count, float step, float* out) {
  std::vector<int> sites{-1};
  std::vector<double> starts{-2};
  const double scale = 1 / (double{step} * step);
  for (int x = 0; x <= count; ++x) {
    double start = -2;
    while (!sites.empty()) {
      const int site = sites.back();
      start = ((double{squared[x]} - squared[site]) * scale / (x - site) + x + site) / 2;
      if (start > starts.back()) break;
      sites.pop_back();
      starts.pop_back();
    }
    sites.push_back(x);
    starts.push_back(start);
  }
  size_t k = 0;
  for (int x = 0; x < count; ++x) {
    while (k + 1 < sites.size() && starts[k + 1] < x) ++k;
    const float across = static_cast<float>(x - sites[k]) * step;
    out[x] = std::sqrt(across * across + squared[sites[k]]);
  }
}

// One row of cells through the adjoining tiles [first, last).
void finish_row(Plane& distance, int first, int last, int line, Spacing spacing, float beyond_border,
                std::vector<float>& buffer) {
  const int left = distance.window(first).x;
  const int padded = (last - first) * kTileSide;
  const int count = std::min(padded, distance.width() - left);
  float* squared = buffer.data() + kSearchLimit;
  float* out = squared + padded + kSearchLimit;
  const auto row_step = static_cast<float>(spacing.y);
  for (int t = first; t < last; ++t) {
    const float* cells = distance.tile(t) + line * kTileSide;
    float* to = squared + (t - first) * kTileSide;
    for (int x = 0; x < kTileSide; ++x) {
      const float metres = std::min(cells[x] * row_step, kNoBank);
      to[x] = metres * metres;
    }
  }
  const float outside = beyond_border * beyond_border;
  std::fill(buffer.data(), squared, left == 0 ? outside : 0);
  std::fill(squared + count, out, left + count == distance.width() ? outside : 0);
  const auto step = static_cast<float>(spacing.x);
  // Only whole tiles are searched, so that which method serves a cell does not depend on the vector's width.
  const int whole = count / kTileSide * kTileSide;
  if (whole < count || !HWY_DYNAMIC_DISPATCH(search_row)(squared, whole, step, kSearchLimit, out)) {
    envelope_row(squared, count, step, out);
  }
  std::fill(out + count, out + padded, 0.0F);
  for (int t = first; t < last; ++t) {
    std::copy_n(out + (t - first) * kTileSide, kTileSide, distance.tile(t) + line * kTileSide);
  }
}

}  // namespace

Plane distance_to_dry(const Plane& wet, Spacing spacing, bool dry_border) {
  const float beyond_border = dry_border ? 0 : kNoBank;
  Plane distance = wet.blank();
  parallel_for(wet.tile_columns(),
               [&](int column) { HWY_DYNAMIC_DISPATCH(sweep_column)(wet, column, beyond_border, distance); });
  parallel_for(wet.tile_rows(), [&](int row) {
    std::vector<float> buffer(2 * static_cast<size_t>(wet.tile_columns() * kTileSide + kSearchLimit));
    const int end = (row + 1) * wet.tile_columns();
    for (int first = row * wet.tile_columns(); first < end; ++first) {
      int last = first;
      while (last < end && wet.tile(last)) ++last;
      for (int line = 0; last > first && line < wet.window(first).height; ++line) {
        finish_row(distance, first, last, line, spacing, beyond_border, buffer);
      }
      first = last;
    }
  });
  return distance;
}

}  // namespace flowbake
#endif
