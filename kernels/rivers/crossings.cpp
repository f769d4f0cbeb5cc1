#include "kernels/rivers/crossings.hpp"

#include "kernels/rivers/clip_network.hpp"
#include "kernels/rivers/segment_index.hpp"

namespace flowbake {
namespace {

// A tributary that falls into a river may cross it just short of their junction.
bool meet_near(const Link& a, const Link& b, Point place, double reach) {
  const auto meets_at = [&](int node, const Station& end) {
    return (node == b.from || node == b.to) && length(end.at - place) < reach;
  };
  return meets_at(a.from, a.course.front()) || meets_at(a.to, a.course.back());
}

// On one storey, and with no two levels that differ even for the thinnest rivers.
bool is_flat(const std::vector<Link>& links) {
  double lowest = NAN;
  double highest = NAN;
  for (const Link& link : links) {
    if (link.storey != links.front().storey) return false;
    for (const Station& station : link.course) {
      lowest = std::fmin(lowest, station.level);
      highest = std::fmax(highest, station.level);
    }
  }
  return !levels_differ(lowest, highest, 0);
}

}  // namespace

std::vector<Underpass> find_underpasses(const Network& network) {
  const std::vector<Link>& links = network.links;
  if (is_flat(links)) return {};
  const SegmentIndex index = SegmentIndex::of(links);
  const auto station = [&](const SegmentIndex::Segment& segment, double along) {
    const Course& course = links[segment.line].course;
    return between(course[segment.number], course[segment.number + 1], along);
  };
  std::vector<Underpass> found;
  const auto try_under = [&](const SegmentIndex::Segment& low, const Station& here, const SegmentIndex::Segment& high,
                             const Station& there) {
    const Link& lower = links[low.line];
    const Link& upper = links[high.line];
    const bool by_level = levels_differ(here.level, there.level, std::min(here.width, there.width));
    if (by_level ? here.level > there.level : lower.storey >= upper.storey) return;
    if (meet_near(lower, upper, here.at, here.width + there.width)) return;
    found.push_back({low.line, high.line, low.number, there.width, here.at, unit(high.to - high.from)});
  };
  for (const auto& [first, second, along] : index.crossings()) {
    const Station on_first = station(*first, along.first);
    const Station on_second = station(*second, along.second);
    try_under(*first, on_first, *second, on_second);
    try_under(*second, on_second, *first, on_first);
  }
  std::ranges::stable_sort(found, {}, [](const Underpass& pass) { return std::pair(pass.lower, pass.station); });
  return found;
}

Network open_underpasses(const Network& network, Spacing spacing) {
  constexpr double kBankCells = 2.5;  // more than the depth of the strip in which water enters at a free end
  constexpr double kFurthestInWidths = 10;
  std::vector<std::vector<bool>> keep;
  for (const Link& link : network.links) keep.emplace_back(link.course.size(), true);
  for (const Underpass& pass : find_underpasses(network)) {
    const Course& course = network.links[pass.lower].course;
    const Point heading = unit(course[pass.station + 1].at - course[pass.station].at);
    const auto is_hidden = [&](int s) {
      const Point offset = course[s].at - pass.at;
      const double corner = course[s].width / 2 * std::abs(dot(heading, pass.upper_heading));
      const double clear = pass.upper_width / 2 + corner + kBankCells * spacing.coarsest();
      return std::abs(cross(pass.upper_heading, offset)) < clear && length(offset) < kFurthestInWidths * clear;
    };
    keep[pass.lower][pass.station] = false;
    for (int s = pass.station - 1; s >= 0 && is_hidden(s); --s) keep[pass.lower][s] = false;
    for (int s = pass.station + 1; s < std::ssize(course) && is_hidden(s); ++s) keep[pass.lower][s] = false;
  }
  return clip_network(network, [&](const Link& link) { return keep[&link - network.links.data()]; });
}

}  // namespace flowbake
