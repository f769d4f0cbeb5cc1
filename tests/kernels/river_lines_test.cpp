#include <numbers>

#include "kernels/rivers/bank_rings.hpp"
#include "kernels/rivers/banks.hpp"
#include "kernels/rivers/clip_network.hpp"
#include "kernels/rivers/crossings.hpp"
#include "kernels/rivers/curve.hpp"
#include "kernels/rivers/discharge.hpp"
#include "kernels/rivers/gaps.hpp"
#include "kernels/rivers/hydraulic_geometry.hpp"
#include "kernels/rivers/junctions.hpp"
#include "kernels/rivers/orientation.hpp"
#include "kernels/rivers/overlaps.hpp"
#include "kernels/rivers/segment_index.hpp"
#include "kernels/rivers/smooth_along.hpp"
#include "kernels/rivers/waterways.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace flowbake::test {
namespace {

constexpr double kWidth = 4;

Course course_of(const Polyline& points, double level = NAN) {
  Course course;
  for (const Point point : points) course.push_back({.at = point, .width = kWidth, .level = level});
  return course;
}

DrawnLine line_of(const Polyline& points, int number, double level = NAN) {
  DrawnLine line;
  line.course = straight_through(course_of(points, level), 1);
  line.likely_width = kWidth;
  line.number = number;
  return line;
}

/// Two streams that meet at (100, 50), and the river that leaves them eastward.
std::vector<DrawnLine> confluence() {
  return {line_of({{0, 0}, {100, 50}}, 0), line_of({{0, 100}, {100, 50}}, 1), line_of({{100, 50}, {200, 50}}, 2)};
}

const Link& link_of(const Network& network, int line) { return *std::ranges::find(network.links, line, &Link::line); }

}  // namespace

TEST_CASE("smoothing along a line keeps a trend between pinned ends, and takes out a zigzag") {
  std::vector<double> ramp(21);
  std::vector<double> zigzag(ramp.size());
  for (int i = 0; i < std::ssize(ramp); ++i) {
    ramp[i] = 3 + 0.5 * i;
    zigzag[i] = i % 2;
  }
  const std::vector<double> radius(ramp.size(), 6);
  const std::vector<double> trend = smooth_along(ramp, radius, Ends::kPinned);
  for (size_t i = 0; i < ramp.size(); ++i) CHECK(trend[i] == Approx(ramp[i]));
  for (const double value : smooth_along(zigzag, radius, Ends::kAveraged)) CHECK(value == Approx(0.5).margin(0.01));
}

TEST_CASE("a curve through twelve points of a circle keeps to it, and straight spans keep to the chords") {
  constexpr double kRadius = 50;
  Polyline points;
  for (int i = 0; i <= 12; ++i) {
    const double angle = (i % 12) * std::numbers::pi / 6;
    points.push_back(Point{std::cos(angle), std::sin(angle)} * kRadius);
  }
  for (const Station& station : curve_through(course_of(points), 1)) {
    REQUIRE(length(station.at) == Approx(kRadius).epsilon(0.005));
  }
  CHECK(length(straight_through(course_of(points), 1)) == Approx(24 * kRadius * std::sin(std::numbers::pi / 12)));
}

TEST_CASE("a channel's width, depth and speed carry its discharge, and grow as its powers") {
  const ChannelSize brook(1);
  const ChannelSize river(100);
  CHECK(river.width * river.depth * river.speed == Approx(100));
  CHECK(river.width / brook.width == Approx(10));
  CHECK(river.depth / brook.depth == Approx(std::pow(100, 0.4)));
  CHECK(ChannelSize::of_width(25).width == Approx(25));
}

TEST_CASE("the index of segments misses none that a plain search finds") {
  const std::vector<DrawnLine> lines = confluence();
  const Point place{93, 49};
  const auto found = SegmentIndex::of(lines).near(place, 3);
  CHECK(found.size() < 60);
  for (int l = 0; l < std::ssize(lines); ++l) {
    const Course& course = lines[l].course;
    for (int s = 0; s + 1 < std::ssize(course); ++s) {
      if (distance_to_segment(place, course[s].at, course[s + 1].at) > 3 + kWidth / 2) continue;
      CHECK(std::ranges::any_of(found, [&](const auto& segment) { return segment.line == l && segment.number == s; }));
    }
  }
  CHECK(crossing_of({0, 0}, {4, 0}, {1, -1}, {1, 1}) == std::pair(0.25, 0.5));
  CHECK(!crossing_of({0, 0}, {4, 0}, {0, 1}, {4, 1}));
}

TEST_CASE("in a grid of lines each crossing is found once, and the way between nodes follows the lines") {
  constexpr int kLines = 12;
  std::vector<DrawnLine> lines;
  for (int i = 0; i < kLines; ++i) {
    const double at = 20.5 + 20 * i;
    lines.push_back(line_of({{0, at}, {261, at}}, 2 * i));
    lines.push_back(line_of({{at, 0}, {at, 261}}, 2 * i + 1));
  }
  CHECK(SegmentIndex::of(lines).crossings().size() == size_t{kLines} * kLines);

  lines.push_back(line_of({{0, 300}, {261, 300}}, 2 * kLines));
  const Network network = join_lines(lines);
  const auto node_at = [&](Point place) {
    return std::ranges::min(network.links, {}, [&](const Link& link) { return length(link.course[0].at - place); })
        .from;
  };
  const Waterways ways(network);
  Waterways::Finder finder(ways);
  const int start = node_at({40.5, 40.5});
  for (const double metres : {10.0, 139.0, 141.0, 139.0, 1000.0}) {
    CHECK(finder.is_within(metres, start, node_at({100.5, 120.5})) == (metres > 60 + 80));
    CHECK(!finder.is_within(metres, start, node_at({0, 300})));
  }
}

TEST_CASE("a line that stops near another joins it, and one that stops far off is a gap") {
  const auto lines_with_gap = [](double metres) {
    return std::vector{line_of({{0, 0}, {200, 0}}, 0), line_of({{100, 100}, {100, metres}}, 1)};
  };
  CHECK(join_lines(lines_with_gap(4)).links.size() == 3);
  const std::vector<DrawnLine> apart = lines_with_gap(15);
  CHECK(join_lines(apart, 20).links.size() == 3);
  const Network network = join_lines(apart);
  REQUIRE(network.links.size() == 2);
  const std::vector<Gap> gaps = find_gaps(network, apart);
  REQUIRE(gaps.size() == 1);
  CHECK(gaps[0].metres == Approx(15));
}

TEST_CASE("lines meet where they cross at one height, and else the lower passes under") {
  const auto crossing = [](double upper) {
    return join_lines({line_of({{0, 50.5}, {100, 50.5}}, 0, upper), line_of({{50.5, 0}, {50.5, 100}}, 1, 0)});
  };
  CHECK(crossing(0).links.size() == 4);
  CHECK(find_underpasses(crossing(0)).empty());
  const Network aqueduct = crossing(10);
  const std::vector<Underpass> passes = find_underpasses(aqueduct);
  REQUIRE(passes.size() == 1);
  CHECK(aqueduct.links[passes[0].lower].line == 1);
  CHECK(length(passes[0].at - Point{50.5, 50.5}) < 0.01);
  CHECK(open_underpasses(aqueduct, {}).links.size() == 3);
}

TEST_CASE("a river carries the sum of its streams") {
  std::vector<DrawnLine> lines = confluence();
  lines[0].discharge = 2;
  lines[1].discharge = 3;
  Network network = join_lines(lines);
  CHECK(size_network(network, lines, kWidth).empty());
  CHECK(link_of(network, 2).discharge == Approx(5));
}

TEST_CASE("a river drawn against its streams is turned round") {
  std::vector<DrawnLine> lines = confluence();
  std::ranges::reverse(lines[2].course);
  Network network = join_lines(lines);
  CHECK(orient_network(network, lines).turned_by_shape == std::vector{2});
  CHECK(link_of(network, 2).course.back().at == Point{200, 50});
}

TEST_CASE("the copy of a line is removed") {
  std::vector<DrawnLine> lines = confluence();
  lines.push_back(line_of({{100, 50}, {200, 50}}, 3));
  CHECK(remove_overlaps(lines, 1).whole == std::vector{3});
  CHECK(lines.size() == 3);
}

TEST_CASE("clipping the middle from a link leaves two with free ends") {
  const Network whole = join_lines({line_of({{0, 0}, {100, 0}}, 0)});
  const Network clipped = clip_network(whole, [](const Link& link) {
    std::vector<bool> kept;
    for (const Station& station : link.course) kept.push_back(std::abs(station.at.x - 50) > 9.5);
    return kept;
  });
  REQUIRE(clipped.links.size() == 2);
  for (const Link& link : clipped.links) CHECK(length(link.course) == Approx(40));
  for (const Network::Node& node : clipped.nodes()) CHECK(node.degree() == 1);
}

TEST_CASE("two open banks make one area, whichever way they are drawn") {
  const Polyline north{{0, 0}, {50, 2}, {100, 0}};
  for (const Polyline& south : {Polyline{{0, 10}, {100, 10}}, Polyline{{100, 10}, {0, 10}}}) {
    const BankRings rings = ring_banks({north, south}, {});
    REQUIRE(rings.areas.size() == 1);
    const Polyline& ring = rings.areas[0][0];
    double area = 0;
    for (size_t i = 0; i < ring.size(); ++i) area += cross(ring[i], ring[(i + 1) % ring.size()]) / 2;
    CHECK(std::abs(area) == Approx(900));
  }
  CHECK(ring_banks({{{0, 0}, {100, 0}}}, {}).unpaired == std::vector{0});
}

TEST_CASE("a line is drawn only outside the water whose banks are given") {
  const Plane pond = disc_of(200, 100, {100, 50}, 30);
  const Banks banks(pond, {});
  CHECK((banks.contain({100, 50}) && !banks.contain({20, 50})));
  const Network drawn = banks.stretches_to_draw(join_lines({line_of({{0, 50}, {200, 50}}, 0)}));
  REQUIRE(drawn.links.size() == 2);
  for (const Link& link : drawn.links) CHECK(length(link.course) == Approx(70).margin(2 * kWidth));
}

}  // namespace flowbake::test
