#include "kernels/flow/shallow_water.hpp"

#include <numeric>
#include <set>
#include <utility>

namespace flowbake {
namespace {

constexpr int kStepsBetweenChecks = 8;
constexpr size_t kBlocksAPart = 160;  // fewer are not worth another thread
constexpr double kLeastOutletSlope = 2e-4;

int count_blocks(int cells, int side) { return (cells + side - 1) / side; }

// The bed's fall per metre over the last stretch before a cell, for water that arrives in this direction.
double slope_before(const Riverbed& riverbed, int x, int y, Point direction) {
  for (int cells = 24; cells > 0; cells /= 2) {
    const Point back = direction * (cells * riverbed.spacing.finest());
    const int from_x = x - static_cast<int>(std::lround(back.x / riverbed.spacing.x));
    const int from_y = y - static_cast<int>(std::lround(back.y / riverbed.spacing.y));
    if (!riverbed.bed.contains(from_x, from_y) || std::isnan(riverbed.bed(from_x, from_y))) continue;
    return std::max(kLeastOutletSlope, (riverbed.bed(from_x, from_y) - riverbed.bed(x, y)) / length(back));
  }
  return kLeastOutletSlope;
}

}  // namespace

ShallowWater::ShallowWater(const Riverbed& riverbed, const Water& start)
    : riverbed_(riverbed),
      is_open_(count_blocks(riverbed.bed.width(), kBlockWidth), count_blocks(riverbed.bed.height(), kBlockHeight), 0) {
  constants_ = {{static_cast<float>(1 / riverbed.spacing.x), static_cast<float>(1 / riverbed.spacing.y)},
                static_cast<float>(riverbed.gravity),
                static_cast<float>(riverbed.viscosity),
                static_cast<float>(0.05 * riverbed.spacing.finest())};
  arrays_.stride = ptrdiff_t{is_open_.width() + 1} * kBlockWidth;
  arrays_.bed = bed_ = new_array();
  std::ranges::fill(storage_.back(), kWallHeight);
  arrays_.friction = friction_ = new_array();
  arrays_.rise = rise_ = new_array();
  arrays_.depth = new_array();
  arrays_.depth_root = new_array();
  for (auto* pair : {&arrays_.velocity, &arrays_.discharge, &arrays_.next_velocity, &arrays_.next_discharge}) {
    *pair = {new_array(), new_array()};
  }
  if (riverbed.push_east.has_tiles()) push_ = {new_array(), new_array()};
  arrays_.push = {push_[0], push_[1]};
  arrays_.sums = {new_array(), new_array(), new_array()};

  start.wet.for_each_tile([&](int t) {
    start.wet.for_each_cell(t, [&](int x, int y, int i) {
      if (!std::isnan(riverbed.bed(x, y))) arrays_.depth[index(x, y)] = start.depth.view(t)[i] * start.wet.view(t)[i];
    });
  });
  start.wet.for_each_tile([&](int t) {
    start.wet.for_each_cell(t, [&](int x, int y, int) {
      const std::array velocity{(start.east(x, y) + start.east(x + 1, y)) / 2,
                                -(start.north(x, y) + start.north(x, y + 1)) / 2};
      for (int axis = 0; axis < 2; ++axis) {
        const float beyond = depth(x + 1 - axis, y + axis);
        if (depth(x, y) == 0 || beyond == 0) continue;
        arrays_.velocity[axis][index(x, y)] = velocity[axis];
        arrays_.discharge[axis][index(x, y)] = velocity[axis] * (depth(x, y) + beyond) / 2;
      }
    });
  });
  for (int t = 0; t < start.wet.tile_count(); ++t) {
    if (!start.wet.tile(t) && !riverbed.inflow.tile(t)) continue;
    start.wet.for_each_cell(t, [&](int x, int y, int i) {
      if (depth(x, y) > 0 || riverbed.inflow.view(t)[i] != 0) open_block(x / kBlockWidth, y / kBlockHeight);
    });
  }
  place_outlets(start);
  list_open_work();
  advance_depth(arrays_, {}, blocks_);  // by no time, for the roots
}

// Each starts on a cache line, and at another one than the last, so that they do not compete for the same cache sets.
float* ShallowWater::new_array() {
  const size_t shift = 5 * storage_.size() * kBlockWidth;
  std::vector<float>& cells =
      storage_.emplace_back(index(0, is_open_.height() * kBlockHeight + 2) + shift + kBlockWidth);
  void* first = cells.data() + shift;
  size_t room = sizeof(float) * kBlockWidth;
  return static_cast<float*>(std::align(sizeof(float) * kBlockWidth, 0, first, room));
}

void ShallowWater::open_block(int column, int row) {
  if (!is_open_.contains(column, row) || std::exchange(is_open_(column, row), 1)) return;
  blocks_.push_back(static_cast<uint32_t>(index(column * kBlockWidth, row * kBlockHeight)));
  frontier_.emplace_back(column, row);
  for (int y = row * kBlockHeight; y < (row + 1) * kBlockHeight; ++y) {
    for (int x = column * kBlockWidth; x < (column + 1) * kBlockWidth; ++x) {
      if (!riverbed_.bed.contains(x, y) || std::isnan(riverbed_.bed(x, y))) continue;
      const size_t i = index(x, y);
      bed_[i] = riverbed_.bed(x, y);
      friction_[i] = riverbed_.roughness(x, y) * std::sqrt(constants_.gravity);
      rise_[i] = static_cast<float>(riverbed_.inflow(x, y) / riverbed_.spacing.area());
      if (!push_[0]) continue;
      push_[0][i] = riverbed_.push_east(x, y);
      push_[1][i] = -riverbed_.push_north(x, y);
    }
  }
}

bool ShallowWater::spills_over(int column, int row, int dx, int dy) const {
  for (int k = 0; k < (dx ? kBlockHeight : kBlockWidth); ++k) {
    const int x = column * kBlockWidth + (dx ? (dx + 1) / 2 * (kBlockWidth - 1) : k);
    const int y = row * kBlockHeight + (dy ? (dy + 1) / 2 * (kBlockHeight - 1) : k);
    if (depth(x, y) <= kDryDepth || !riverbed_.bed.contains(x + dx, y + dy)) continue;
    if (depth(x, y) > riverbed_.bed(x + dx, y + dy) - bed_[index(x, y)]) return true;
  }
  return false;
}

void ShallowWater::open_blocks_at_the_waterline() {
  const size_t known = blocks_.size();
  for (const auto& [column, row] : std::exchange(frontier_, {})) {
    bool has_closed_side = false;
    for (const auto& [dx, dy] : kSides) {
      if (!is_open_.contains(column + dx, row + dy) || is_open_(column + dx, row + dy)) continue;
      has_closed_side = true;
      if (spills_over(column, row, dx, dy)) open_block(column + dx, row + dy);
    }
    if (has_closed_side) frontier_.emplace_back(column, row);
  }
  if (blocks_.size() > known) list_open_work();
}

void ShallowWater::list_open_work() {
  std::ranges::sort(blocks_);
  const auto closed = std::ranges::partition(outlets_, [&](const Outlet& outlet) {
    return is_open_(outlet.drain.x / kBlockWidth, outlet.drain.y / kBlockHeight) != 0;
  });
  open_outlets_ = outlets_.size() - closed.size();
}

void ShallowWater::place_outlets(const Water& start) {
  std::set<std::pair<int, int>> drained;
  for (const Drain& drain : riverbed_.drains) drained.emplace(drain.x, drain.y);
  const auto is_wall = [&](int x, int y) { return !riverbed_.bed.contains(x, y) || std::isnan(riverbed_.bed(x, y)); };
  for (const Drain& drain : riverbed_.drains) {
    Outlet& outlet = outlets_.emplace_back(Outlet{drain, index(drain.x, drain.y), {}, {}});
    for (const auto& [dx, dy] : kSides) {
      const int x = drain.x - dx;
      const int y = drain.y - dy;
      if (is_wall(x, y) || drained.contains({x, y})) continue;
      if (is_wall(drain.x + dx, drain.y + dy)) {
        outlet.crossings.emplace_back(std::abs(dy), std::min(index(x, y), outlet.cell),
                                      std::min(index(drain.x + dx, drain.y + dy), outlet.cell));
      }
      if (drain.level) continue;
      const Point step{dx * riverbed_.spacing.x, dy * riverbed_.spacing.y};
      const Point flow{start.east(x, y), -start.north(x, y)};
      const Point direction = unit(flow == Point{} ? step : flow);
      const double fall =
          slope_before(riverbed_, drain.x, drain.y, direction) * std::max(dot(direction, step), 0.05 * length(step));
      outlet.feeders.emplace_back(index(x, y), static_cast<float>(fall));
    }
  }
}

void ShallowWater::hold_outlets() {
  for (const Outlet& outlet : std::span(outlets_).first(open_outlets_)) {
    const float bed = bed_[outlet.cell];
    float depth = outlet.drain.level ? *outlet.drain.level - bed : kWallHeight;
    for (const auto& [feeder, fall] : outlet.feeders) {
      const float coming = arrays_.depth[feeder];
      // Below a ledge, the water is not much deeper than it comes.
      if (coming > kDryDepth) depth = std::min({depth, (bed_[feeder] - bed) + coming - fall, 2 * coming});
    }
    arrays_.depth[outlet.cell] = depth > 0 && depth < kWallHeight ? depth : 0;
    // Otherwise the still wall behind an outlet would drag on the water, the more so the finer the cells.
    for (const auto& [axis, entry, wall] : outlet.crossings)
      arrays_.velocity[axis][wall] = arrays_.velocity[axis][entry];
  }
}

void ShallowWater::stop_backflow() {
  for (const Outlet& outlet : std::span(outlets_).first(open_outlets_)) {
    if (!outlet.drain.is_weir) continue;
    for (const auto& [axis, entry, wall] : outlet.crossings) {
      if ((arrays_.velocity[axis][entry] > 0) == (wall > entry)) continue;
      arrays_.velocity[axis][entry] = arrays_.discharge[axis][entry] = 0;
    }
  }
}

void ShallowWater::in_parts(const std::function<void(int, std::span<const uint32_t>)>& body) const {
  const size_t parts = std::max<size_t>(1, blocks_.size() / kBlocksAPart);
  crew_.for_each(static_cast<int>(parts), [&](int part) {
    const size_t first = blocks_.size() * part / parts;
    body(part, std::span(blocks_).subspan(first, blocks_.size() * (part + 1) / parts - first));
  });
}

ShallowWater::Span ShallowWater::run(double seconds, int steps) {
  Span span;
  for (int done = 0; done < steps || (span.seconds < seconds && done < 100 * steps); done += kStepsBetweenChecks) {
    open_blocks_at_the_waterline();
    std::vector<float> rates(blocks_.size() / kBlocksAPart + 1);
    in_parts([&](int part, auto blocks) { rates[part] = fastest_rate(arrays_, constants_, blocks); });
    // The step grows slowly, since water poured onto dry ground shows no speed at first.
    constants_.seconds = std::min({1 / std::ranges::max(rates), 4 * constants_.seconds, 100.0F});
    for (int step = 0; step < kStepsBetweenChecks; ++step) {
      hold_outlets();
      in_parts([&](int, auto blocks) { advance_momentum(arrays_, constants_, blocks); });
      std::swap(arrays_.velocity, arrays_.next_velocity);
      std::swap(arrays_.discharge, arrays_.next_discharge);
      stop_backflow();
      in_parts([&](int, auto blocks) { advance_depth(arrays_, constants_, blocks); });
    }
    hold_outlets();
    const float passed = constants_.seconds * kStepsBetweenChecks;
    in_parts([&](int, auto blocks) { add_to_sums(arrays_, summed_seconds_ == 0, passed, blocks); });
    summed_seconds_ += passed;
    span.seconds += passed;
    span.cell_steps += static_cast<double>(blocks_.size()) * kBlockWidth * kBlockHeight * kStepsBetweenChecks;
  }
  per_summed_second_ = static_cast<float>(1 / summed_seconds_);
  return span;
}

void ShallowWater::restart_mean() { summed_seconds_ = 0; }

bool ShallowWater::has_reached(Window area) const {
  for (int row = area.y / kBlockHeight; row < count_blocks(area.y + area.height, kBlockHeight); ++row) {
    for (int column = area.x / kBlockWidth; column < count_blocks(area.x + area.width, kBlockWidth); ++column) {
      if (is_open_(column, row)) return true;
    }
  }
  return false;
}

Water ShallowWater::mean() const {
  Water water(riverbed_.bed.width(), riverbed_.bed.height());
  const auto least = static_cast<float>(2 * kDryDepth * summed_seconds_);
  parallel_for(water.wet.tile_count(), [&](int t) {
    if (!has_reached(water.wet.window(t))) return;
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      const float* depth = arrays_.sums[0] + index(x, y);
      if (!(*depth > least)) return;
      // A thin cell beside a deep one is no faster than the water that the deep one sends through their face.
      const auto velocity = [&](const float* discharge, ptrdiff_t step) {
        const float before = discharge[-step];
        const float after = *discharge;
        const float fastest = std::max(std::abs(before) / std::max(*depth, before > 0 ? depth[-step] : 0),
                                       std::abs(after) / std::max(*depth, after < 0 ? depth[step] : 0));
        return std::clamp((before + after) / (2 * *depth), -1.5F * fastest, 1.5F * fastest);
      };
      water.wet.touch(t)[i] = 1;
      water.depth.touch(t)[i] = static_cast<float>(*depth / summed_seconds_);
      water.east.touch(t)[i] = velocity(arrays_.sums[1] + index(x, y), 1);
      water.north.touch(t)[i] = -velocity(arrays_.sums[2] + index(x, y), arrays_.stride);
    });
  });
  return water;
}

Plane ShallowWater::mean_storage() const {
  Plane stored = riverbed_.inflow.clone();
  parallel_for(stored.tile_count(), [&](int t) {
    if (!has_reached(stored.window(t))) return;
    stored.for_each_cell(t, [&](int x, int y, int i) {
      stored.touch(t)[i] += static_cast<float>(gain_by({arrays_.sums[1], arrays_.sums[2]}, x, y) / summed_seconds_);
    });
  });
  return stored;
}

double ShallowWater::volume() const {
  std::vector<double> sums(blocks_.size() / kBlocksAPart + 1);
  in_parts([&](int part, auto blocks) {
    for (const uint32_t first : blocks) {
      for (int y = 0; y < kBlockHeight; ++y) {
        const float* row = arrays_.depth + first + y * arrays_.stride;
        sums[part] += std::accumulate(row, row + kBlockWidth, 0.0);
      }
    }
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) * riverbed_.spacing.area();
}

}  // namespace flowbake
