#include "kernels/flow/settle.hpp"

#include <deque>
#include <numeric>

#include "kernels/flow/levelling.hpp"
#include "kernels/image/distance.hpp"
#include "kernels/image/histogram.hpp"
#include "kernels/rivers/hydraulic_geometry.hpp"

namespace flowbake {
namespace {

constexpr double kLeastCellsAcross = 6;
constexpr double kSteadyChange = 0.04;        // of the usual speed, from one spell to the next
constexpr double kSteadyShare = 0.98;         // of the cells
constexpr double kTightestImbalance = 0.002;  // of the discharge, on the coarsest grid
constexpr double kLoosestImbalance = 0.04;
constexpr double kLeastDischarge = 1e-3;  // m³/s
constexpr double kPatientSpells = 50;     // after which the allowed imbalance grows
constexpr double kLargestRise = 0.3;      // between spells, of the depth of a channel with all the discharge
constexpr double kCellsASpell = 20;
constexpr int kLeastSteps = 96;
constexpr int kMostSpells = 4000;
constexpr int kMostAveragingSpells = 40;
constexpr double kMostCellSteps = 2e11;

// The scales of a flow, which set how long a spell between looks at it lasts.
struct Scales {
  double discharge = 0;
  double width = 0;
  double speed = 0;
  double least_speed = 0;  // so that the slow drift of a lake is not held to a river's standard
};

template <typename Term>
double sum_cells(const Plane& layout, const Term& term) {
  return parallel_sum(0, static_cast<size_t>(layout.tile_count()) * kTileCells, [&](size_t begin, size_t end) {
    double sum = 0;
    for (auto t = static_cast<int>(begin / kTileCells); t < static_cast<int>(end / kTileCells); ++t) {
      for (int i = 0; layout.tile(t) && i < kTileCells; ++i) sum += term(t, i);
    }
    return sum;
  });
}

double speed_of(const Water& water, int t, int i) { return length({water.east.view(t)[i], water.north.view(t)[i]}); }

// Weighted by discharge, so that lakes and puddles count for little.
double usual_speed(const Water& water) {
  const auto moment = [&](bool second) {
    return sum_cells(water.wet, [&](int t, int i) {
      const double speed = speed_of(water, t, i);
      return water.depth.view(t)[i] * speed * (second ? speed : 1);
    });
  };
  return std::max(0.005, moment(true) / std::max(1e-30, moment(false)));
}

Scales scales_of(const Riverbed& riverbed, const Water& water) {
  const Plane distance = distance_to_dry(water.wet, riverbed.spacing, true);
  const auto weight = [&](int t, int i) {
    return water.wet.view(t)[i] * (1e-9 + speed_of(water, t, i) * speed_of(water, t, i));
  };
  const double inward = sum_cells(water.wet, [&](int t, int i) { return weight(t, i) * distance.view(t)[i]; }) /
                        std::max(1e-30, sum_cells(water.wet, weight));
  const double discharge =
      sum_cells(riverbed.inflow, [&](int t, int i) { return std::max(0.0F, riverbed.inflow.view(t)[i]); });
  const double least_speed = riverbed.viscosity > 0 ? 0 : 0.7 * ChannelSize(discharge).speed;
  return {discharge, std::max(riverbed.spacing.coarsest(), 3.5 * (inward - riverbed.spacing.finest() / 2)),
          std::max(least_speed, usual_speed(water)), least_speed};
}

// What nearly all cells' velocities have changed by less than. Thin water at the very edge always flickers.
double change_between(const Water& before, const Water& after) {
  const double cells = sum_cells(after.wet, [&](int t, int i) { return after.wet.view(t)[i]; });
  const double usual_depth =
      sum_cells(after.wet, [&](int t, int i) { return after.depth.view(t)[i]; }) / std::max(1.0, cells);
  Histogram changes;
  for (int t = 0; t < after.wet.tile_count(); ++t) {
    for (int i = 0; after.wet.tile(t) && i < kTileCells; ++i) {
      if (after.wet.tile(t)[i] == 0) continue;
      const Point change{after.east.view(t)[i] - before.east.view(t)[i],
                         after.north.view(t)[i] - before.north.view(t)[i]};
      changes.add(static_cast<float>(1e-9 + length(change) * std::min(1.0, 2 * after.depth.view(t)[i] / usual_depth)));
    }
  }
  return changes.percentile(kSteadyShare);
}

// A free outlet finds a slightly different level on each grid, and the whole river would have to follow it.
void hold_weirs(const Water& water, Riverbed& riverbed) {
  for (Drain& drain : riverbed.drains) {
    if (!drain.is_weir || drain.level || water.wet(drain.x, drain.y) == 0) continue;
    drain.level = riverbed.bed(drain.x, drain.y) + water.depth(drain.x, drain.y);
  }
}

class Level {
 public:
  Level(const Riverbed& riverbed, Water start, Scales scales, double imbalance)
      : riverbed_(riverbed),
        run_(riverbed, start),
        latest_(std::move(start)),
        scales_(scales),
        cell_(riverbed.spacing.coarsest()),
        imbalance_(imbalance) {}

  // Ends with kAveraged if the water is in balance but keeps swaying.
  Settling run_until_calm(const std::function<void(double)>& progress) {
    std::deque<double> changes;
    std::deque<std::pair<double, double>> stores;  // m³ and seconds of recent spells
    double cell_steps = 0;
    for (int spell = 0; spell < kMostSpells && cell_steps < kMostCellSteps; ++spell) {
      if (spell > 0) level_toward_balance(run_, riverbed_, kLargestRise * ChannelSize(scales_.discharge).depth);
      const double volume = run_.volume();
      run_.restart_mean();
      const ShallowWater::Span span = run_.run(spell_seconds(), kLeastSteps);
      cell_steps += span.cell_steps;
      const double stored = run_.volume() - volume;
      if (!std::isfinite(stored)) return Settling::kUnstable;
      changes.push_front(take_mean());
      stores.emplace_front(stored, span.seconds);
      const auto is_balanced = [&](size_t spells) {
        Point sum;
        for (size_t k = 0; k < std::min(spells, stores.size()); ++k)
          sum = sum + Point{stores[k].first, stores[k].second};
        return std::abs(sum.x) <= allowed_imbalance(spell) * sum.y;
      };
      if (changes[0] < kSteadyChange && is_balanced(1) && is_balanced(2)) return Settling::kSteady;
      constexpr size_t kPatience = 6;
      if (changes.size() >= 2 * kPatience && is_balanced(kPatience)) {
        const double recent = std::accumulate(changes.begin(), changes.begin() + kPatience, 0.0);
        const double earlier = std::accumulate(changes.begin() + kPatience, changes.begin() + 2 * kPatience, 0.0);
        if (recent > 0.8 * earlier) return Settling::kAveraged;
      }
      progress(spell / (spell + 10.0));
    }
    return Settling::kStoppedEarly;
  }

  void average(const std::function<void(double)>& progress) {
    for (int spell = 0; spell < kMostAveragingSpells; ++spell) {
      run_.run(spell_seconds(), kLeastSteps);
      if (take_mean() < kSteadyChange / 3 && spell > 3) break;
      progress(static_cast<double>(spell) / kMostAveragingSpells);
    }
  }

  Water take_water() { return std::move(latest_); }
  [[nodiscard]] Plane storage() const { return run_.mean_storage(); }

 private:
  // In m³/s. It grows, because a lake that goes on sloshing hides a small imbalance.
  [[nodiscard]] double allowed_imbalance(int spell) const {
    const double lateness = spell / kPatientSpells;
    return std::min(kLoosestImbalance, imbalance_ * std::max(1.0, lateness * lateness)) *
           std::max(scales_.discharge, kLeastDischarge);
  }

  // What refining leaves to settle is about the size of the cells, so spells shorten with them.
  [[nodiscard]] double spell_seconds() const {
    return std::min(0.3 * scales_.width, kCellsASpell * cell_) / scales_.speed;
  }

  // Returns the change since the last, as a share of the usual speed.
  double take_mean() {
    Water mean = run_.mean();
    scales_.speed = std::max(scales_.least_speed, usual_speed(mean));
    const double change = change_between(latest_, mean) / scales_.speed;
    latest_ = std::move(mean);
    return change;
  }

  const Riverbed& riverbed_;
  ShallowWater run_;
  Water latest_;
  Scales scales_;
  double cell_;       // m
  double imbalance_;  // that is allowed at first, as a share of the discharge
};

}  // namespace

Settled settle(Riverbed& riverbed, Water start, double narrowest, const SettlingProgress& progress) {
  const Scales scales = scales_of(riverbed, start);
  std::deque<Riverbed> coarser;
  const auto coarsest = [&]() -> Riverbed& { return coarser.empty() ? riverbed : coarser.back(); };
  while (2 * coarsest().spacing.coarsest() * kLeastCellsAcross <= std::min(scales.width, 2 * narrowest)) {
    coarser.push_back(coarsen(coarsest()));
    start = coarsen(start);
  }

  Settled settled{std::move(start)};
  for (double imbalance = kTightestImbalance;; imbalance = std::min(2 * imbalance, kLoosestImbalance)) {
    // Each grid takes about four times as long as the one before.
    const double share = std::ldexp(1.0, -2 * static_cast<int>(coarser.size()));
    Level level(coarsest(), std::move(settled.water), scales, imbalance);
    settled.outcome = level.run_until_calm([&](double done) { progress(false, share * (0.25 + 0.75 * done)); });
    if (settled.outcome == Settling::kAveraged)
      level.average([&](double done) { progress(coarser.empty(), coarser.empty() ? done : share); });
    settled.water = level.take_water();
    if (coarser.empty()) settled.storage = level.storage();
    if (coarser.empty() || settled.outcome == Settling::kUnstable) return settled;
    const Grid<float> coarse_bed = std::move(coarser.back().bed);
    coarser.pop_back();
    settled.water = refine(settled.water, coarse_bed, coarsest().bed);
    hold_weirs(settled.water, coarsest());
  }
}

}  // namespace flowbake
