#include "kernels/rivers/flood.hpp"

#include <utility>

#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/current.hpp"

namespace flowbake {
namespace {

constexpr double kCrestCells = 0.75;  // ground that is low again further out than this lies behind a bank
constexpr float kTouchingLevel = -1e-12F;
constexpr float kLeastWet = 0.02F;
constexpr float kShoreTexels = 1.5F;                                  // beyond the crest, that draw_shores() looks at
constexpr double kLeastRelativeDepth = 0.04, kMostRelativeDepth = 2;  // that set the speed
constexpr double kDeepestMoving = 2.5;  // bed depths: a hole in the bed is still below that

float saturate(float value) { return std::min(1.0F, std::max(0.0F, value)); }

class Flooder {
 public:
  Flooder(const Network& network, const Relief& ground, const Frame& frame, const Water* lake_drift)
      : network_(network),
        ground_(ground),
        frame_(frame),
        lake_drift_(lake_drift),
        cell_(ground.cell()),
        on_own_cells_(frame.origin == Point{} && frame.spacing.x == ground.spacing.x &&
                      frame.spacing.y == ground.spacing.y && frame.width <= ground.heights.width() &&
                      frame.height <= ground.heights.height()),
        flood_{{frame.width, frame.height}, {frame.width, frame.height}},
        lake_(frame.width, frame.height),
        under_(frame.width, frame.height) {
    for (const Link& link : network.links) currents_.emplace_back(link.course);
  }

  Flood run() {
    visit_waterside(
        network_, ground_, frame_, {}, [&](const Waterside& side) { paint(side); },
        [&](int end) { finish_up_to(end); });
    return std::move(flood_);
  }

 private:
  // The sums, over what touches a cell, that its water is made from.
  struct Mix {
    Point velocity;
    float weight = 0;       // of the rivers
    float moving = 0;       // the share of the depth
    float most_moving = 0;  // a stream keeps its own depth as it runs into a shallower one, or it would shoot
    float foam = 0;
    float lake = 0;
    float layer = 0;
  };

  void add_river(const Touch& touch, float under, Mix& mix) const {
    const Course& course = network_.links[touch.link].course;
    const Current& current = currents_[touch.link];
    const double width = touch.of(course, &Station::width);
    const double depth = touch.of(course, &Station::depth);
    const double bed_depth = touch.of(course, &Station::bed_depth);
    const double rush = touch.of(current.rush);
    const auto moving = static_cast<float>(depth / (rush * std::max(bed_depth, under / kDeepestMoving)));
    mix.most_moving = std::max(mix.most_moving, moving * static_cast<float>(smoothstep(0, cell_, -touch.outside)));
    if (touch.weight == 0) return;
    // Speed goes with the root of the depth (Chezy). In bends the thread is skewed further than the bed.
    constexpr double kMeanOfProfile = 1.09;
    const double bend = skewed(touch.of(current.skew), 2 * touch.across / width);
    const double profile =
        std::sqrt(std::clamp(under / bed_depth, kLeastRelativeDepth, kMostRelativeDepth) * bend) / kMeanOfProfile;
    const double speed = touch.of(course, &Station::discharge) / (width * depth) * rush * profile;
    mix.velocity = mix.velocity + unit(touch.of(current.tangents)) * (speed * touch.weight);
    mix.weight += touch.weight;
    mix.moving += touch.weight * moving;
    mix.foam += static_cast<float>(touch.weight * touch.of(current.foam));
  }

  // Leaves the share that moves in `depth`, and the most that a cell may be wet in `wet`.
  void paint(const Waterside& side) {
    const int t = side.tile;
    const auto crest = static_cast<float>(kCrestCells * cell_);
    const auto texel = static_cast<float>(frame_.spacing.coarsest());
    std::array<float, kTileCells> under{};
    bool is_near = false;
    under_.for_each_cell(t, [&](int x, int y, int i) {
      if (!(side.beyond[i] < crest + kShoreTexels * texel)) return;
      const double height = on_own_cells_ ? ground_.heights(x, y) : ground_.at(frame_.centre(x, y));
      if (std::isnan(height)) return;
      under[i] = height == side.level[i] ? kTouchingLevel : static_cast<float>(side.level[i] - height);
      is_near = true;
    });
    if (!is_near) return;
    std::ranges::copy(under, under_.touch(t));

    std::array<Mix, kTileCells> mixes{};
    for (const Touch& touch : side.touches) {
      if (under[touch.offset] == 0) continue;
      Mix& mix = mixes[touch.offset];
      if (touch.link >= 0) {
        if (touch.weight > 0 || touch.outside < 0) add_river(touch, under[touch.offset], mix);
      } else {
        mix.lake = std::max(mix.lake, static_cast<float>(smoothstep(0, kLakeShoreCells * cell_, -touch.outside)));
        mix.layer = std::max(mix.layer, static_cast<float>(network_.lakes[touch.lake].depth));
      }
    }
    Water& water = flood_.water;
    const std::array planes{water.east.touch(t), water.north.touch(t), water.depth.touch(t), water.wet.touch(t),
                            water.level.touch(t)};
    const auto [east, north, moving, wet, level] = planes;
    for (int i = 0; i < kTileCells; ++i) {
      if (under[i] == 0) continue;
      const Mix& mix = mixes[i];
      const float river = 1 - mix.lake;
      const float lake = std::max(0.0F, 1 - river * mix.weight);
      east[i] = static_cast<float>(mix.velocity.x * river);
      north[i] = static_cast<float>(-mix.velocity.y * river);
      moving[i] =
          river * std::max(mix.moving, mix.most_moving) + (under[i] > mix.layer ? lake * mix.layer / under[i] : lake);
      wet[i] = saturate(0.5F + (crest - side.beyond[i]) / texel);
      level[i] = side.level[i];
      if (mix.foam > 0) water.foam.touch(t)[i] = mix.foam * river;
      if (mix.layer > 0) lake_.touch(t)[i] = lake;
    }
  }

  // A tile's shores are drawn once its neighbours are painted. What only that needed is then used again further down.
  void finish_up_to(int painted) {
    const int columns = under_.tile_columns();
    const int first = std::exchange(finished_, painted == under_.tile_count() ? painted : painted - columns);
    parallel_for(finished_ - first, [&](int i) {
      if (!flood_.water.wet.tile(first + i)) return;
      draw_shores(first + i);
      clear_dry_cells(first + i);
      add_lake_drift(first + i);
      lake_.drop(first + i);
    });
    for (int t = std::max(0, first - columns); t < finished_ - columns; ++t) under_.drop(t);
  }

  void clear_dry_cells(int t) {
    const float* wet = flood_.water.wet.tile(t);
    const bool all_dry = std::all_of(wet, wet + kTileCells, [](float share) { return share == 0; });
    for (Plane* plane : flood_.water.planes()) {
      if (all_dry) plane->drop(t);
      float* cells = plane->tile(t);
      for (int i = 0; cells && i < kTileCells; ++i) cells[i] = wet[i] > 0 ? cells[i] : 0;
    }
  }

  void add_lake_drift(int t) {
    Water& water = flood_.water;
    if (lake_drift_ == nullptr || !lake_.tile(t) || !water.wet.tile(t)) return;
    for (int i = 0; i < kTileCells; ++i) {
      water.east.tile(t)[i] += lake_.tile(t)[i] * lake_drift_->east.view(t)[i];
      water.north.tile(t)[i] += lake_.tile(t)[i] * lake_drift_->north.view(t)[i];
    }
  }

  // A cell beside the shore is as wet as the part of it that lies under the level.
  void draw_shores(int t) {
    constexpr int kStride = kTileSide + 2;
    const Window area = under_.window(t);
    std::array<float, size_t{kStride} * kStride> near;
    under_.read({area.x - 1, area.y - 1, kStride, kStride}, near.data());
    float* wet = flood_.water.wet.tile(t);
    float* moving = flood_.water.depth.tile(t);
    const float* lake = lake_.view(t);
    under_.for_each_cell(t, [&](int x, int y, int i) {
      if (wet[i] == 0) return;
      const float* here = &near[(y - area.y + 1) * kStride + x - area.x + 1];
      const float deepest = std::max({here[0], here[-1], here[1], here[-kStride], here[kStride]});
      float share = deepest > 0 ? 1 : 0;
      float depth = *here;
      if (deepest > 0 && std::min({here[0], here[-1], here[1], here[-kStride], here[kStride]}) < 0) {
        const float change = static_cast<float>(length({change_along(here, 1), change_along(here, kStride)}));
        share = std::min(saturate(0.5F + *here / change), *here > 0 ? 1 : kJustUnderHalf);
        depth = std::min(deepest, std::max(*here, share * change / 2));
      }
      wet[i] = std::min(wet[i], share) < kLeastWet ? 0 : std::min(wet[i], share);
      if (wet[i] > 0 && lake[i] > 0) flood_.still.touch(t)[i] = lake[i] * depth * std::max(0.0F, 1 - moving[i]);
      moving[i] *= depth;
    });
  }

  // Toward the neighbour across the shore, if there is one, since the ground may bend sharply on the other side.
  static float change_along(const float* here, int step) {
    float across = 0;
    float beside = HUGE_VALF;
    for (const float neighbour : {here[-step], here[step]}) {
      if (neighbour == 0) continue;
      const float change = std::abs(neighbour - *here);
      if ((neighbour > 0) != (*here > 0)) across = std::max(across, change);
      beside = std::min(beside, change);
    }
    return across > 0 || std::isinf(beside) ? across : beside;
  }

  const Network& network_;
  const Relief& ground_;
  const Frame& frame_;
  const Water* lake_drift_;
  double cell_;
  bool on_own_cells_;
  std::vector<Current> currents_;
  Flood flood_;
  Plane lake_;        // the share of a cell that drifts with a lake
  Plane under_;       // how far the ground lies under the level; 0 where that is unknown
  int finished_ = 0;  // tiles
};

}  // namespace

Flood flood(const Network& network, const Relief& carved, const Frame& frame, const Water* lake_drift) {
  return Flooder(network, carved, frame, lake_drift).run();
}

}  // namespace flowbake
