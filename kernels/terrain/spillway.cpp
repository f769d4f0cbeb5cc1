#include "kernels/terrain/spillway.hpp"

#include "kernels/rivers/hydraulic_geometry.hpp"

namespace flowbake {
namespace {

constexpr double kGravity = 9.81;
constexpr double kHighestHead = 3;    // in the depths of a natural channel
constexpr int kTrialLevels = 48;      // up to that
constexpr double kWidestSection = 4;  // in its widths, on each side

// Outward from the middle, of the water that lies within the river's own width or is joined to it.
double sum_of_depths(const std::vector<double>& heights, size_t own_samples, double level) {
  double sum = 0;
  for (size_t i = 0; i < heights.size(); ++i) {
    if (std::isnan(heights[i])) return HUGE_VAL;  // it runs off the terrain
    if (i >= own_samples && heights[i] >= level) break;
    sum += std::max(0.0, level - heights[i]);
  }
  return sum;
}

// The least energy head that takes the discharge through a section, which is that of critical flow.
double critical_head(const Station& station, Point heading, const Relief& ground) {
  const ChannelSize natural(station.discharge);
  const double step = ground.cell() / 2;
  std::array<std::vector<double>, 2> sides;
  for (int i = 0; i * step < kWidestSection * std::max(natural.width, station.width); ++i) {
    const Point aside = normal_to(heading) * ((i + 0.5) * step);
    sides[0].push_back(ground.at(station.at + aside));
    sides[1].push_back(ground.at(station.at - aside));
  }
  const auto own_samples = static_cast<size_t>(station.width / 2 / step) + 1;
  double least = HUGE_VAL;
  for (int trial = -kTrialLevels; trial <= kTrialLevels; ++trial) {
    const double level = station.level + kHighestHead * natural.depth * trial / kTrialLevels;
    const double area =
        step * (sum_of_depths(sides[0], own_samples, level) + sum_of_depths(sides[1], own_samples, level));
    if (area > 0) least = std::min(least, level + station.discharge * station.discharge / (2 * kGravity * area * area));
  }
  return least;
}

}  // namespace

Spillway spillway_below(StationIndex start, const Network& network, const Relief& ground) {
  const std::vector<Network::Node> nodes = network.nodes();
  const Station& first = network.links[start.link].course[start.station];
  Spillway spillway{first.at, -HUGE_VAL};
  // Drawn rivers may run in a ring.
  for (size_t followed = 0; followed < network.links.size(); ++followed) {
    const Link& link = network.links[start.link];
    for (size_t i = start.station; i < link.course.size(); ++i) {
      const Station& station = link.course[i];
      const double highest = station.level + kHighestHead * ChannelSize(station.discharge).depth;
      if (highest < spillway.level) return spillway;
      if (station.level == first.level) spillway.at = station.at;
      const double head = critical_head(station, unit(station.at - link.course[i - 1].at), ground);
      if (head < highest) spillway.level = std::max(spillway.level, head);
    }
    if (nodes[link.to].out.empty()) break;
    start = {static_cast<size_t>(nodes[link.to].out[0]), 1};
  }
  return spillway;
}

}  // namespace flowbake
