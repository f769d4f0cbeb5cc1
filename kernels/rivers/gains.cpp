#include "kernels/rivers/gains.hpp"

#include "kernels/in_order.hpp"

namespace flowbake {

std::vector<Gain> gains_of(const Network& network) {
  // A small gain leaves no mark, so it need not be spread over the whole of a wide river.
  constexpr double kSmallShare = 0.02, kSmallRadius = 1.0 / 6;
  constexpr double kRoundingError = 1e-9;
  std::vector<Gain> gains;
  const auto add = [&](const Station& station, double discharge) {
    const double share = std::abs(discharge) / station.discharge;
    if (share > kRoundingError)
      gains.push_back({station.at, station.width * (share < kSmallShare ? kSmallRadius : 0.5), discharge});
  };
  for (const Link& link : network.links) {
    for (size_t i = 1; i < link.course.size(); ++i) {
      add(link.course[i], link.course[i].discharge - link.course[i - 1].discharge);
    }
  }
  for (const Network::Node& node : network.nodes()) {
    double discharge = 0;
    const Station* largest = nullptr;
    const auto count = [&](const Station& end, double sign) {
      discharge += sign * end.discharge;
      if (largest == nullptr || end.discharge > largest->discharge) largest = &end;
    };
    for (const int i : node.out) count(network.links[i].course.front(), 1);
    for (const int i : node.in) count(network.links[i].course.back(), -1);
    if (largest != nullptr) add(*largest, discharge);
  }
  return gains;
}

std::vector<std::pair<int, int>> wet_cells_near(Point at, double radius, const Plane& wet, const Frame& frame) {
  const auto cell = [](double metres, double size, int count) {
    return static_cast<int>(std::clamp<double>(metres / size, 0, count));
  };
  const Point low = at - frame.origin - Point{radius, radius};
  const Point high = low + Point{radius, radius} * 2;
  std::vector<std::pair<int, int>> cells;
  for (int y = cell(low.y, frame.spacing.y, frame.height); y <= cell(high.y, frame.spacing.y, frame.height); ++y) {
    for (int x = cell(low.x, frame.spacing.x, frame.width); x <= cell(high.x, frame.spacing.x, frame.width); ++x) {
      const Point offset = frame.centre(x, y) - at;
      if (dot(offset, offset) < radius * radius && wet(x, y) > 0) cells.emplace_back(x, y);
    }
  }
  return cells;
}

namespace {

struct Portion {
  int x = 0;
  int y = 0;
  float discharge = 0;
};

std::vector<Portion> portions_of(const Gain& gain, const Water& water, const Frame& frame) {
  constexpr int kWidenings = 4;  // the middle of a river may lie on an island or an obstacle
  constexpr double kLeastTexels = 1.3, kRimSteepness = 3;
  double radius = std::max(gain.radius, kLeastTexels * frame.spacing.coarsest());
  for (int round = 0; round < kWidenings; ++round, radius *= 2) {
    const auto cells = wet_cells_near(gain.at, radius, water.wet, frame);
    // It fades toward the rim, so that a cell there does not jump in or out.
    const auto share = [&](int x, int y) {
      const Point offset = frame.centre(x, y) - gain.at;
      return water.wet(x, y) * water.depth(x, y) *
             std::min(1.0, kRimSteepness * (1 - dot(offset, offset) / (radius * radius)));
    };
    double shares = 0;
    for (const auto& [x, y] : cells) shares += share(x, y);
    if (shares == 0) continue;
    std::vector<Portion> portions;
    portions.reserve(cells.size());
    for (const auto& [x, y] : cells)
      portions.push_back({x, y, static_cast<float>(gain.discharge * share(x, y) / shares)});
    return portions;
  }
  return {};
}

}  // namespace

void pour(std::span<const Gain> gains, const Water& water, const Frame& frame, Plane& inflow) {
  constexpr int kAtOnce = 256;
  stream_in_order(
      static_cast<int>(gains.size()), kAtOnce, kAtOnce, [&](int i) { return portions_of(gains[i], water, frame); },
      [&](int, const std::vector<Portion>& portions) {
        for (const auto [x, y, discharge] : portions) inflow.touch(x, y) += discharge;
      });
}

}  // namespace flowbake
