#include "kernels/rivers/carve.hpp"

#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/current.hpp"
#include "kernels/rivers/smooth_along.hpp"
#include "kernels/rivers/waterside.hpp"

namespace flowbake {
namespace {

// Cells this near a shore decide where it lies, so they take the bed's shape exactly.
constexpr double kShoreCells = 1.2;
constexpr double kEarthSlope = 0.6;  // at which cuttings and banks return to the ground
constexpr double kLeastVergeCells = 2;
constexpr double kMostVergeCells = 6, kMostVergeWidths = 1.5;  // whichever is more
constexpr double kVergeSmoothing = 4;                          // stations

// How far from the water's edge the earthworks reach, at each station.
std::vector<double> verges_of(const Course& course, const Current& current, const Relief& ground) {
  const double cell = ground.cell();
  std::vector<double> verges;
  for (size_t i = 0; i < course.size(); ++i) {
    const Station& station = course[i];
    const Point to_bank = normal_to(current.tangents[i]) * (station.width / 2 + cell);
    const double height = std::fmax(std::abs(ground.at(station.at + to_bank) - station.level),
                                    std::fmax(std::abs(ground.at(station.at - to_bank) - station.level), 0));
    const double most = std::max(kMostVergeCells * cell, kMostVergeWidths * station.width);
    verges.push_back(kShoreCells * cell + std::clamp(height / kEarthSlope, kLeastVergeCells * cell, most));
  }
  return smooth_along(verges, std::vector<double>(verges.size(), kVergeSmoothing), Ends::kAveraged);
}

// The nearest stored height on the same side of the level.
float on_steps(float height, float level, HeightSteps steps) {
  const auto at = [&](double count) { return static_cast<float>(steps.origin + count * steps.step); };
  const double count = std::round((height - steps.origin) / steps.step);
  if ((at(count) < level) != (height < level)) return at(count + (height < level ? -1 : 1));
  constexpr double kRoundingError = 0.02;
  return std::abs(at(count) - height) < kRoundingError * steps.step ? height : at(count);
}

class Carver {
 public:
  Carver(Grid<float>& heights, Spacing spacing, const Network& network, HeightSteps steps)
      : heights_(heights), ground_{heights, spacing}, cell_(ground_.cell()), network_(network), steps_(steps) {
    for (const Link& link : network.links) currents_.emplace_back(link.course);
    verges_.resize(network.links.size());
    parallel_for(static_cast<int>(verges_.size()),
                 [&](int link) { verges_[link] = verges_of(network.links[link].course, currents_[link], ground_); });
  }

  void run() {
    visit_waterside(network_, ground_, {heights_.width(), heights_.height(), ground_.spacing}, verges_,
                    [&](const Waterside& side) { carve_tile(side); });
  }

 private:
  // What one river or lake asks of a cell. Heights are above the water, and `bank` is how far up the bank
  // the cell lies.
  struct Work {
    double ceiling = 0;
    double floor = 0;
    double verge = 0;
    double digging = 0;  // 0 to 1
    double banking = 0;
    double kept = 0;  // how far a floor that is deeper than asked stays so
  };

  [[nodiscard]] double well_within(const Touch& touch) const {
    return smoothstep(kShoreCells * cell_, 2 * kShoreCells * cell_, -touch.beyond);
  }

  [[nodiscard]] Work work_of_river(const Touch& touch, double bank) const {
    const Course& course = network_.links[touch.link].course;
    const double width = touch.of(course, &Station::width);
    const double depth = std::max(touch.of(course, &Station::depth), touch.of(course, &Station::bed_depth)) *
                         skewed(touch.of(currents_[touch.link].skew), 2 * touch.across / width);
    const auto rise = [&](double outside) { return bed_rise(std::max(0.0, width / 2 + outside), width, depth, cell_); };
    const double earthworks = touch.of(course, &Station::earthworks);
    const double own_bed = touch.of(course, &Station::own_bed);
    // A bed of the ground's own needs only a low bank, however deep it is.
    const double lowering = std::lerp(1.0, std::min(1.0, least_depth_ / depth), own_bed);
    return {rise(touch.outside),
            rise(bank) * (bank > 0 ? lowering : 1),
            touch.of(verges_[touch.link]),
            earthworks * (1 - own_bed),
            earthworks,
            own_bed * well_within(touch)};
  }

  [[nodiscard]] Work work_of_lake(const Touch& touch, double bank) const {
    const Lake& lake = network_.lakes[touch.lake];
    const double slope = std::max(lake.own_bed ? 0 : lake.depth, least_depth_) / (kLakeShoreCells * cell_);
    Work work{slope * touch.outside, slope * bank,    kLakeShoreCells * cell_,
              lake.earthworks,       lake.earthworks, well_within(touch)};
    // A shore of the ground's own keeps its slope. Only cells on the wrong side of the outline change.
    if (lake.own_bed && touch.outside > 0) work.digging = 0;
    if (lake.own_bed && touch.outside <= 0) work.kept = 1;
    return work;
  }

  void carve_tile(const Waterside& side) {
    const Window area = layout_.window(side.tile);
    // Read in one go, so that the waits for memory overlap.
    std::array<float, kTileCells> before;
    for (int y = 0; y < area.height; ++y)
      std::copy_n(&heights_(area.x, area.y + y), area.width, &before[y * kTileSide]);
    const double shore = kShoreCells * cell_;
    std::array<float, kTileCells> cut{};
    std::array<float, kTileCells> floor{};
    std::array<float, kTileCells> banking{};
    std::array<float, kTileCells> kept{};
    for (const Touch& touch : side.touches) {
      const int i = touch.offset;
      const double bank = std::min<double>(side.beyond[i], shore);
      const Work work = touch.link >= 0 ? work_of_river(touch, bank) : work_of_lake(touch, bank);
      const double excess = before[i] - side.level[i] - work.ceiling;
      const auto within_verge = [&](double out) { return out <= shore ? 1 : 1 - smoothstep(shore, work.verge, out); };
      cut[i] = std::max(cut[i], static_cast<float>(excess * work.digging * within_verge(touch.outside)));
      // Banks stand only round all the water together, so that none dams a confluence.
      floor[i] += static_cast<float>(touch.weight * work.floor);
      banking[i] += static_cast<float>(touch.weight * work.banking * within_verge(side.beyond[i]));
      kept[i] = std::max(kept[i], static_cast<float>(work.kept));
    }
    const double sea = network_.sea_level.value_or(-HUGE_VAL);
    for (int i = 0; i < kTileCells; ++i) {
      if (std::isinf(side.beyond[i]) || std::isnan(before[i])) continue;
      float height = before[i] - cut[i];
      if (before[i] > sea) height += banking[i] * (1 - kept[i]) * std::max(0.0F, side.level[i] + floor[i] - height);
      if (steps_.step > 0 && (height != before[i] || side.beyond[i] < shore)) {
        height = on_steps(height, side.level[i], steps_);
      }
      heights_(area.x + i % kTileSide, area.y + i / kTileSide) = height;
    }
  }

  Grid<float>& heights_;
  Plane layout_{heights_.width(), heights_.height()};
  Relief ground_;
  double cell_;
  double least_depth_ = least_bed_depth(kLeastBedCells * cell_);
  const Network& network_;
  HeightSteps steps_;
  std::vector<Current> currents_;
  std::vector<std::vector<double>> verges_;
};

}  // namespace

void carve(Grid<float>& heights, Spacing spacing, const Network& network, HeightSteps steps) {
  Carver(heights, spacing, network, steps).run();
}

}  // namespace flowbake
