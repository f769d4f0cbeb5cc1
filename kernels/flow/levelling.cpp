#include "kernels/flow/levelling.hpp"

#include <utility>

#include "kernels/flow/cascade.hpp"
#include "kernels/portable_math.hpp"

namespace flowbake {
namespace {

constexpr int kPoolSide = 8;          // cells; divides a tile
constexpr double kCalmFroude = 0.15;  // calm and fast water never share a pool, so a pond keeps apart from its outflow
constexpr double kFillingSpells = 1000;  // how far ahead it looks, in lengths of the mean
constexpr double kTurningSpells = 8;     // and how long a slope is given to move the water
constexpr double kShareOfStep = 0.5;     // the flow answers late, so a whole step would overshoot
constexpr double kShareOfDepth = 0.5;    // the most that a cell changes by
constexpr double kHardestPush = 0.05;    // as a Froude number
// A step between two pools pushes on one face for all kPoolSide cells. Twice that face's flow would raise ripples.
constexpr double kShareOfPush = 1.6 / (kPoolSide * kShareOfStep);

enum class Kind : uint8_t { kDry, kCalm, kFast, kFreeDrain, kHeldDrain, kWeir };

// A connected part of a square of cells, all of one kind.
struct Pool {
  Kind kind = Kind::kDry;
  Point middle{};      // m
  double area = 0;     // m²
  double volume = 0;   // m³
  double storage = 0;  // m³/s that it keeps back
  double leak = 0;     // m³/s more into the drains, for each metre that it rises
  double haste = 0;    // m/s that its water gains for each unit of slope
  double power = 0;    // of its depth, that its discharge goes with
  // The step: a tilted plane.
  double rise = 0;
  Point tilt{};

  [[nodiscard]] double rise_at(Point place) const { return rise + dot(tilt, place - middle); }
};

// How the flow through some faces answers to the levels on their two sides, in m³/s a metre.
struct Answer {
  double to_fall = 0;
  std::array<double, 2> to_depth{};  // of the near and the far side, as far as that is upstream
};

struct Border {
  std::array<uint32_t, 2> pools;
  Answer answer;
};

class Leveller {
 public:
  Leveller(ShallowWater& run, const Riverbed& riverbed)
      : run_(run),
        riverbed_(riverbed),
        labels_(riverbed.bed.width(), riverbed.bed.height()),
        drains_(riverbed.bed.width(), riverbed.bed.height()),
        pools_before_(labels_.tile_count()) {
    for (const Drain& drain : riverbed.drains) {
      drains_.touch(drain.x, drain.y) = !drain.level    ? Kind::kFreeDrain
                                        : drain.is_weir ? Kind::kWeir
                                                        : Kind::kHeldDrain;
    }
    std::vector<std::vector<Pool>> pools(labels_.tile_count());
    parallel_for(labels_.tile_count(), [&](int t) { pools[t] = find_pools(t); });
    for (int t = 0; t < labels_.tile_count(); ++t) {
      pools_before_[t] = static_cast<uint32_t>(pools_.size());
      pools_.insert(pools_.end(), pools[t].begin(), pools[t].end());
    }
    std::vector<std::vector<Border>> borders(labels_.tile_count());
    labels_.for_each_tile([&](int t) { borders[t] = find_borders(t); });
    for (const std::vector<Border>& some : borders) borders_.insert(borders_.end(), some.begin(), some.end());
  }

  void step(double largest_rise) {
    const std::vector<double> rises = steady_levels(cascade());
    for (size_t i = 0; i < pools_.size(); ++i) pools_[i].rise = kShareOfStep * rises[i];
    tilt_pools();
    labels_.for_each_tile([&](int t) {
      labels_.for_each_cell(t, [&](int x, int y, int i) {
        if (labels_.tile(t)[i] == 0) return;
        const Pool& pool = pools_[pools_before_[t] + labels_.tile(t)[i] - 1];
        const double most = std::min(largest_rise, kShareOfDepth * run_.depth(x, y));
        run_.raise(x, y, static_cast<float>(std::clamp(pool.rise_at(place_of(x, y)), -most, most)));
        if (pool.kind == Kind::kCalm) push_down_the_tilt(pool, x, y);
      });
    });
  }

 private:
  [[nodiscard]] Point place_of(int x, int y) const { return {x * riverbed_.spacing.x, y * riverbed_.spacing.y}; }
  [[nodiscard]] uint32_t pool_at(int x, int y) const {
    return pools_before_[labels_.tile_at(x, y)] + labels_(x, y) - 1;
  }

  // Of the water above the higher of two neighbours' beds.
  [[nodiscard]] float depth_between(int x, int y, int dx, int dy) const {
    const float step_up = riverbed_.bed(x + dx, y + dy) - riverbed_.bed(x, y);
    return std::max(run_.mean_depth(x, y) - std::max(step_up, 0.0F),
                    run_.mean_depth(x + dx, y + dy) + std::min(step_up, 0.0F));
  }

  [[nodiscard]] Point discharge_at(int x, int y) const {
    return {(run_.mean_discharge(0, x - 1, y) + run_.mean_discharge(0, x, y)) / 2,
            (run_.mean_discharge(1, x, y - 1) + run_.mean_discharge(1, x, y)) / 2};
  }

  [[nodiscard]] std::array<Kind, kTileCells> kinds_in(int t) const {
    std::array<Kind, kTileCells> kinds{};
    labels_.for_each_cell(t, [&](int x, int y, int i) {
      const double depth = run_.mean_depth(x, y);
      if (depth <= kDryDepth || drains_.view(t)[i] != Kind::kDry) return;
      const Point discharge = discharge_at(x, y);
      const double critical = riverbed_.gravity * depth * depth * depth;
      kinds[i] = dot(discharge, discharge) < kCalmFroude * kCalmFroude * critical ? Kind::kCalm : Kind::kFast;
    });
    return kinds;
  }

  // Labels them from 1.
  std::vector<Pool> find_pools(int t) {
    const Window tile = labels_.window(t);
    if (!run_.has_reached(tile)) return {};
    std::array<Kind, kTileCells> unlabelled = kinds_in(t);
    const Spacing spacing = riverbed_.spacing;
    std::vector<Pool> pools;
    std::vector<int> front;
    for (int seed = 0; seed < kTileCells; ++seed) {
      if (unlabelled[seed] == Kind::kDry) continue;
      Pool pool{std::exchange(unlabelled[seed], Kind::kDry)};
      double flow = 0;
      for (front.push_back(seed); !front.empty();) {
        const int i = front.back();
        front.pop_back();
        const int x = tile.x + i % kTileSide;
        const int y = tile.y + i / kTileSide;
        labels_.touch(t)[i] = static_cast<uint16_t>(pools.size() + 1);
        pool.middle = pool.middle + place_of(x, y) * spacing.area();
        flow += length(discharge_at(x, y)) * spacing.area();
        pool.area += spacing.area();
        pool.volume += spacing.area() * run_.mean_depth(x, y);
        // Not the mean, which lags, and so would rock short waves higher.
        pool.storage += riverbed_.inflow.view(t)[i] + run_.gain(x, y);
        for (const auto& [dx, dy] : kSides) {
          const int in_square = dx != 0 ? x % kPoolSide + dx : y % kPoolSide + dy;
          const int next = i + dx + dy * kTileSide;
          if (in_square < 0 || in_square >= kPoolSide || unlabelled[next] != pool.kind) continue;
          if (depth_between(x, y, dx, dy) <= kDryDepth) continue;
          unlabelled[next] = Kind::kDry;
          front.push_back(next);
        }
      }
      pool.middle = pool.middle * (1 / pool.area);
      set_friction(pool, flow / pool.volume, riverbed_.roughness(tile.x + seed % kTileSide, tile.y + seed / kTileSide));
      pools.push_back(pool);
    }
    return pools;
  }

  void set_friction(Pool& pool, double speed, double roughness) const {
    const double depth = pool.volume / pool.area;
    const double rough = riverbed_.gravity * roughness * roughness * speed / portable::pow(depth, 4.0 / 3);
    const double viscous = 3 * riverbed_.viscosity / (depth * depth);
    const double resistance = 2 * rough + viscous + 1 / (kTurningSpells * run_.mean_seconds());
    pool.haste = riverbed_.gravity / resistance;
    // Manning's law has 5/3, and a viscous fluid 3.
    pool.power = 5.0 / 3 + 4.0 / 3 * viscous / resistance;
  }

  [[nodiscard]] Answer answer_of(int x, int y, int dx, int dy, const Pool& near, const Pool& far) const {
    const double depth = depth_between(x, y, dx, dy);
    if (!(depth > kDryDepth)) return {};
    const double width = dx != 0 ? riverbed_.spacing.y : riverbed_.spacing.x;
    const double through = run_.mean_discharge(std::abs(dy), x + std::min(dx, 0), y + std::min(dy, 0));
    const double speed = (dx + dy) * through / depth;
    // No news travels up water that is faster than its waves.
    const double open_depth = std::max(0.0, depth - speed * speed / riverbed_.gravity);
    return {std::min(near.haste, far.haste) * open_depth * width * width / riverbed_.spacing.area(),
            {near.power * std::max(0.0, speed) * width, far.power * std::max(0.0, -speed) * width}};
  }

  // Those to the east and south. Borders with drains become leaks.
  std::vector<Border> find_borders(int t) {
    std::vector<Border> borders;
    labels_.for_each_cell(t, [&](int x, int y, int i) {
      if (labels_.tile(t)[i] == 0) return;
      const uint32_t here = pool_at(x, y);
      for (const auto& [dx, dy] : kSides) {
        if (labels_(x + dx, y + dy) == 0) {
          const Kind drain = drains_(x + dx, y + dy);
          if (drain == Kind::kDry) continue;
          const Answer answer = answer_of(x, y, dx, dy, pools_[here], pools_[here]);
          const bool is_held = drain == Kind::kHeldDrain || (drain == Kind::kWeir && answer.to_depth[0] > 0);
          pools_[here].leak += answer.to_depth[0] + (is_held ? answer.to_fall : 0);
        } else if (const uint32_t there = dx + dy > 0 ? pool_at(x + dx, y + dy) : here; there != here) {
          Answer answer = answer_of(x, y, dx, dy, pools_[here], pools_[there]);
          // The fall is spread over the way from one pool's middle to the other's.
          const double cell = dx != 0 ? riverbed_.spacing.x : riverbed_.spacing.y;
          answer.to_fall *= cell / std::max(cell, length(pools_[there].middle - pools_[here].middle));
          borders.push_back({{here, there}, answer});
        }
      }
    });
    return borders;
  }

  [[nodiscard]] std::vector<Reservoir> cascade() const {
    std::vector<Reservoir> reservoirs;
    reservoirs.reserve(pools_.size());
    for (const Pool& pool : pools_) {
      reservoirs.push_back({pool.storage, pool.leak + pool.area / (kFillingSpells * run_.mean_seconds()), {}});
    }
    for (const auto& [sides, answer] : borders_) {
      join(reservoirs, sides[0], {sides[1], answer.to_fall + answer.to_depth[0], answer.to_fall + answer.to_depth[1]});
    }
    return reservoirs;
  }

  // Each calm pool takes the slope that would drive the extra flow through its borders.
  void tilt_pools() {
    for (const auto& [sides, answer] : borders_) {
      const Pool& near = pools_[sides[0]];
      const Pool& far = pools_[sides[1]];
      const Point velocity =
          (far.middle - near.middle) * (answer.to_fall * (near.rise - far.rise) / (near.volume + far.volume));
      for (const uint32_t side : sides) {
        Pool& pool = pools_[side];
        if (pool.kind == Kind::kCalm) pool.tilt = pool.tilt - velocity * (1 / pool.haste);
      }
    }
  }

  // Starts that flow at once, which cancels a lake's sloshing. As it is a gradient, it stirs up no eddies.
  void push_down_the_tilt(const Pool& pool, int x, int y) {
    for (const int axis : {0, 1}) {
      const int dx = 1 - axis;
      if (labels_(x + dx, y + axis) == 0) continue;
      const Pool& next = pools_[pool_at(x + dx, y + axis)];
      if (next.kind != Kind::kCalm) continue;
      const double fall = pool.rise_at(place_of(x, y)) - next.rise_at(place_of(x + dx, y + axis));
      const double speed = kShareOfPush * std::min(pool.haste, next.haste) * fall /
                           (axis == 0 ? riverbed_.spacing.x : riverbed_.spacing.y);
      const double most = kHardestPush * std::sqrt(riverbed_.gravity * std::max(0.0F, depth_between(x, y, dx, axis)));
      run_.push(axis, x, y, static_cast<float>(std::clamp(speed, -most, most)));
    }
  }

  ShallowWater& run_;
  const Riverbed& riverbed_;
  Tiled<uint16_t> labels_;
  Tiled<Kind> drains_;
  std::vector<uint32_t> pools_before_;  // for each tile
  std::vector<Pool> pools_;
  std::vector<Border> borders_;  // one for each face
};

}  // namespace

void level_toward_balance(ShallowWater& run, const Riverbed& riverbed, double largest_rise) {
  if (riverbed.drains.empty()) return;  // no level would let more water out
  Leveller(run, riverbed).step(largest_rise);
}

}  // namespace flowbake
