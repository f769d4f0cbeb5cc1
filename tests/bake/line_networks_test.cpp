// Line networks as they really are. Each case is also mirrored, turned and rescaled.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "kernels/image/noise.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

using Points = std::vector<std::vector<double>>;

// Lays a case on the map. Its lengths, widths and heights are all scaled.
struct Pose {
  Point east;
  Point north;

  [[nodiscard]] double scale() const { return length(east); }
  Point operator()(Point p) const { return east * p.x + north * p.y; }

  [[nodiscard]] std::string text(Points points) const {
    for (std::vector<double>& numbers : points) {
      const Point at = (*this)({numbers[0], numbers[1]});
      numbers[0] = at.x;
      numbers[1] = at.y;
      if (numbers.size() > 2) numbers[2] *= scale();
    }
    return fmt::format("{}", points);
  }
  [[nodiscard]] std::string line(const Points& points, double width, const std::string& keys = "") const {
    return fmt::format(R"({{"points": {}, "width": {}{}}})", text(points), width * scale(), keys);
  }
  // Through a cross-section, in the direction `way`.
  [[nodiscard]] double discharge(const Baked& baked, Point at, Point way, double reach = 20) const {
    const Point ahead = (*this)(unit(way) * reach);
    return baked.discharge((*this)(at)-Point{-ahead.y, ahead.x}, (*this)(at) + Point{-ahead.y, ahead.x});
  }
  [[nodiscard]] Sample at(const Baked& baked, Point p) const { return baked.at((*this)(p).x, (*this)(p).y); }
};

Pose any_pose() {
  const Pose pose = GENERATE(Pose{{1, 0}, {0, 1}}, Pose{{0.12, 0.16}, {0.16, -0.12}}, Pose{{-6, 8}, {-8, -6}});
  UNSCOPED_INFO("scale " << pose.scale());
  return pose;
}

std::string job_of(const std::vector<std::string>& lines, const std::string& keys = "", int size = 384) {
  return fmt::format(R"({{"sources": [{{"type": "spline", "lines": [{}]{}}}], "canvas": {{"size": {}}}}})",
                     fmt::join(lines, ","), keys, size);
}

Baked bake(const std::vector<std::string>& lines, const std::string& keys = "") {
  return bake_field(Folder(), job_of(lines, keys));
}

nlohmann::json inspected(const std::vector<std::string>& lines, const std::string& keys = "") {
  const Folder folder;
  const Outcome outcome = run_flowbake({"inspect", "--json", folder.write("a.flow.json", job_of(lines, keys))});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return nlohmann::json::parse(outcome.out)["sources"][0];
}

std::string carrying(double discharge) { return fmt::format(R"(, "discharge": {})", discharge); }

Points reversed_if(bool reverse, Points points) {
  if (reverse) std::ranges::reverse(points);
  return points;
}

std::string feature(const std::string& points, const std::string& properties = "") {
  return fmt::format(
      R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "LineString", "coordinates": {}}}}})",
      properties, points);
}

std::string collection(const std::vector<std::string>& features) {
  return fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})", fmt::join(features, ","));
}

}  // namespace

TEST_CASE("a reach that rises a little flows with its network, wherever it lies and however it was drawn") {
  const Pose pose = any_pose();
  const bool upstream = GENERATE(false, true);
  // The heights of the main stem's four nodes, and of a tributary's spring.
  const auto z = GENERATE(std::array{30.0, 26.0, 26.3, 20.0, 33.0}, std::array{30.0, 26.0, 22.0, 22.3, 33.0},
                          std::array{25.8, 26.0, 22.0, 20.0, 33.0}, std::array{30.0, 26.0, 22.0, 20.0, 25.8});
  const auto line = [&](const Points& points, const std::string& keys = "") {
    return pose.line(reversed_if(upstream, points), 10, keys);
  };
  const std::vector lines{line({{0, 0, z[0]}, {200, 10, z[1]}}, carrying(10)), line({{200, 10, z[1]}, {400, 0, z[2]}}),
                          line({{400, 0, z[2]}, {600, 10, z[3]}}),
                          line({{100, 120, z[4]}, {200, 10, z[1]}}, carrying(5)),
                          line({{300, -120, 31}, {400, 0, z[2]}}, carrying(3))};
  CAPTURE(upstream, z);
  const Baked baked = bake(lines);
  CHECK(pose.discharge(baked, {520, 6}, {1, 0}) == Approx(18).epsilon(0.05));
  CHECK_THAT(baked.err, Contains("rises a little") && !Contains("warning"));
}

TEST_CASE("plain heights win over the network's shape, and water that then vanishes is reported") {
  const Pose pose{{1, 0}, {0, 1}};
  CHECK(inspected({pose.line({{0, 0, 10}, {100, 0, 40}}, 8), pose.line({{100, 0, 40}, {200, 0, 30}}, 8)})["mouths"] ==
        2);
  const auto found = inspected({pose.line({{0, 0, 40}, {100, 0, 20}}, 8), pose.line({{100, 0, 20}, {200, 0, 30}}, 8),
                                pose.line({{200, 0, 30}, {300, 0, 10}}, 8)});
  CHECK_THAT(found["warnings"].dump(), Contains("vanishes"));
}

TEST_CASE("a tree that could as well be a delta gets a warning, until something says which it is") {
  const Pose pose = any_pose();
  const auto tree = [&](double mouth, double springs) {
    return std::vector{pose.line({{0, 0, mouth}, {300, 0, (mouth + springs) / 2}}, 20),
                       pose.line({{300, 0, (mouth + springs) / 2}, {520, 130, springs}}, 12),
                       pose.line({{300, 0, (mouth + springs) / 2}, {560, -100, springs}}, 14)};
  };
  CHECK_THAT(inspected(tree(0, 0))["warnings"].dump(), Contains("`direction`"));
  for (const auto& found : {inspected(tree(0, 0), R"(, "direction": "reverse")"), inspected(tree(1, 5))}) {
    CHECK(found["warnings"].empty());
    CHECK(found["mouths"] == 1);
  }
}

TEST_CASE("points that a line lists twice give the river once") {
  const Pose pose = any_pose();
  const Points once{{0, 0}, {100, 40}, {200, -20}, {300, 30}, {400, 0}};
  // The whole list again, or a piece that overlaps the one before it.
  const auto [from, to] = GENERATE(std::pair(0, 5), std::pair(1, 3));
  Points twice = once;
  twice.insert(twice.begin() + to, once.begin() + from, once.begin() + to);
  const Baked clean = bake({pose.line(once, 8, carrying(6))});
  const Baked pasted = bake({pose.line(twice, 8, carrying(6))});
  CHECK(std::ranges::equal(pasted.east.cells(), clean.east.cells()));
  CHECK(pose.discharge(pasted, {100, 40}, {1, 0}) == Approx(6).epsilon(0.05));
}

TEST_CASE("a line that stops short of another gets a warning, and joins with snap") {
  const Pose pose = any_pose();
  const bool upstream = GENERATE(false, true);
  const std::vector lines{pose.line({{0, 0}, {400, 0}}, 8, carrying(7)),
                          pose.line(reversed_if(upstream, {{80, 150}, {200, 22}}), 8, carrying(4))};
  CHECK_THAT(inspected(lines)["warnings"].dump(), Contains("`snap`"));
  const auto apart = inspected(lines, R"(, "snap": 0)");
  CHECK(apart["warnings"].empty());
  CHECK(apart["mouths"] == 2);
  // A reach that takes in the tributary's other end too must not make a loop of it.
  for (const double snap : {25, 200}) {
    const Baked joined = bake(lines, fmt::format(R"(, "snap": {})", snap * pose.scale()));
    CHECK(pose.discharge(joined, {300, 0}, {1, 0}) == Approx(11).epsilon(0.05));
    CHECK_THAT(joined.err, !Contains("warning"));
  }
  CHECK_THAT(inspected({pose.line({{0, 0}, {200, 0}}, 8), pose.line({{230, 0}, {400, 0}}, 8)})["warnings"].dump(),
             Contains("`snap`"));
  CHECK(inspected({pose.line({{0, 0}, {400, 0}}, 8), pose.line({{0, 25}, {300, 25}}, 8)})["warnings"].empty());
}

TEST_CASE("a line that overshoots another gets a warning, and is trimmed with snap") {
  const Pose pose = any_pose();
  const std::vector lines{pose.line({{0, 0}, {400, 0}}, 8, carrying(7)),
                          pose.line({{80, 150}, {200, -25}}, 8, carrying(4))};
  CHECK_THAT(inspected(lines)["warnings"].dump(), Contains("overshoots") && Contains("`snap`"));
  const Baked joined = bake(lines, fmt::format(R"(, "snap": {})", 31 * pose.scale()));
  CHECK(pose.discharge(joined, {300, 0}, {1, 0}) == Approx(11).epsilon(0.05));
  CHECK(pose.at(joined, {196, -19}).wet == 0);
  CHECK_THAT(joined.err, !Contains("warning"));
}

TEST_CASE("a line that doubles back on itself is one river") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{0, 0}, {100, 20}, {250, -10}, {100, 20}, {0, 0}}, 10, carrying(6))});
  CHECK(pose.discharge(baked, {100, 20}, {1, 0}) == Approx(6).epsilon(0.05));
  CHECK_THAT(baked.err, Contains("back along itself"));
}

TEST_CASE("lines that are hardly longer than wide do not all vanish") {
  const Pose pose = any_pose();
  const double width = GENERATE(12, 20, 300);
  const Baked baked = bake({pose.line({{0, 10}, {15, 18}, {32, 14}}, width), pose.line({{6, 30}, {15, 18}}, width)});
  CHECK(pose.at(baked, {6, 13}).speed() + pose.at(baked, {24, 16}).speed() > 0);
}

TEST_CASE("two arms with one spring and one mouth do not run in a circle") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{0, 0}, {150, 40}, {300, 0}}, 10, carrying(6)),
                            pose.line({{0, 0}, {150, -40}, {300, 0}}, 10, carrying(3))});
  CHECK(pose.discharge(baked, {150, 40}, {1, 0}) == Approx(6).epsilon(0.05));
  CHECK(pose.discharge(baked, {150, -40}, {1, 0}) == Approx(3).epsilon(0.05));
}

TEST_CASE("a canal at height 0 passes under an aqueduct") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{0, 0, 0}, {300, 0, 0}}, 8, carrying(12)),
                            pose.line({{150, -150, 20}, {150, 150, 19}}, 8, carrying(2))});
  CHECK(pose.discharge(baked, {250, 0}, {1, 0}) == Approx(12).epsilon(0.05));
  CHECK(pose.discharge(baked, {150, 100}, {0, 1}) == Approx(2).epsilon(0.05));
}

TEST_CASE("a copy of a line, or of a part of it, adds no water") {
  const Pose pose = any_pose();
  const Points river{{0, 0}, {100, 20}, {200, -10}, {300, 0}};
  const Points copy = GENERATE_COPY(Points(river), reversed_if(true, river), Points{{100, 20}, {200, -10}},
                                    Points{{0, 3.5}, {100, 23.5}, {200, -6.5}, {300, 3.5}},
                                    Points{{1, 0.5}, {50, 10.6}, {100, 19.5}, {200, -9.5}, {299, 0.4}});
  const Baked baked = bake({pose.line(river, 10, carrying(6)), pose.line(copy, 10, carrying(6))});
  for (const Point at : {Point{100, 20}, {200, -10}})
    CHECK(pose.discharge(baked, at, {1, 0}) == Approx(6).epsilon(0.05));
  CHECK_THAT(baked.err, Contains("warning") && Contains("duplicate"));
}

TEST_CASE("a tributary that is traced on down the main stem adds its water once") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{20, 90}, {120, 0}, {220, 20}, {320, 0}}, 6, carrying(2)),
                            pose.line({{0, 0}, {120, 0}, {220, 20}, {320, 0}}, 12, carrying(9))});
  CHECK(pose.discharge(baked, {220, 20}, {1, 0}) == Approx(11).epsilon(0.05));
  CHECK_THAT(baked.err, Contains("runs along") && !Contains("warning"));
}

TEST_CASE("lines that cross at different heights keep their own water") {
  const Pose pose = any_pose();
  const double slant = GENERATE(0, 150);
  const bool cut_there = GENERATE(false, true);
  std::vector<std::string> lines;
  const auto add = [&](const Points& points, double discharge) {
    if (!cut_there) return lines.push_back(pose.line(points, 8, carrying(discharge)));
    lines.push_back(pose.line({points[0], points[1]}, 8, carrying(discharge)));
    lines.push_back(pose.line({points[1], points[2]}, 8));
  };
  add({{0, 0, 10}, {150, 0, 9}, {300, 0, 8}}, 12);
  add({{150 - slant, -150, 30}, {150, 0, 29.5}, {150 + slant, 150, 29}}, 2);
  const Baked baked = bake(lines);
  CAPTURE(slant, cut_there);
  for (const double t : {-0.5, 0.5}) {
    CHECK(pose.discharge(baked, {150 + 150 * t, 0}, {1, 0}) == Approx(12).epsilon(0.05));
    CHECK(pose.discharge(baked, {150 + slant * t, 150 * t}, {slant, 150}) == Approx(2).epsilon(0.05));
  }
  CHECK(pose.at(baked, {150, 0}).degrees_from(pose({slant, 150})) < 3);
  CHECK_THAT(baked.err, Contains("passes under") && !Contains("warning"));
}

TEST_CASE("a tributary that ends high above a river falls into it") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{0, 0, 10}, {300, 0, 8}}, 8, carrying(12)),
                            pose.line({{100, 150, 32}, {150, -2, 29}}, 8, carrying(2))});
  CHECK(pose.discharge(baked, {230, 0}, {1, 0}) == Approx(14).epsilon(0.05));
}

TEST_CASE("open lines as banks hold water between them, however they are drawn and cut up") {
  const Pose pose = any_pose();
  const auto wavy = [](double offset, int from, int to) {
    Points points;
    for (int x = from; x <= to; x += 20) points.push_back({1.0 * x, offset + 15 * std::sin(x / 50.0)});
    return points;
  };
  std::vector<std::string> banks;
  const bool in_pieces = GENERATE(false, true);
  const auto drawn = in_pieces ? std::vector{wavy(14, 160, 300), reversed_if(true, wavy(-14, 0, 300)),
                                             reversed_if(true, wavy(14, 0, 140)),
                                             Points{{72, 12}, {86, 12}, {86, 18}, {72, 18}, {72, 12}}}
                               : std::vector{wavy(14, 0, 300), wavy(-14, 0, 300)};
  for (const Points& points : drawn) banks.push_back(feature(pose.text(points)));
  const Folder folder;
  folder.write("banks.geojson", collection(banks));
  const Baked baked =
      bake_field(folder, job_of({fmt::format(R"({{"points": {}}})", pose.text(wavy(0, 0, 300)))},
                                R"(, "discharge": 12, "banks": {"path": "banks.geojson", "crs": "local"})"));
  for (const double x : {40, 150, 260}) {
    const double y = 15 * std::sin(x / 50);
    CHECK(pose.discharge(baked, {x, y}, {1, 0}) == Approx(12).epsilon(0.05));
    for (const double aside : {-17, -11, 0, 11, 17})
      CHECK(pose.at(baked, {x, y + aside}).wet == (std::abs(aside) < 14 ? 1 : 0));
  }
  CHECK(pose.at(baked, {79, 15}).wet == (in_pieces ? 0 : 1));
  CHECK_THAT(baked.err, !Contains("warning"));
}

TEST_CASE("a lone bank gets a warning, and a wide line along the river is the water itself") {
  const Folder folder;
  const std::string job = job_of({R"({"points": [[0, 0], [200, 0]], "width": 6})"},
                                 R"(, "banks": {"path": "banks.geojson", "crs": "local"})");
  folder.write("banks.geojson", collection({feature("[[0, 14], [200, 14]]")}));
  CHECK_THAT(bake_field(folder, job).err, Contains("none opposite"));
  folder.write("banks.geojson", collection({feature("[[0, 1], [200, 1]]", R"("width": 30)")}));
  CHECK(bake_field(folder, job).at(100, 13).wet == 1);
}

TEST_CASE("banks with a soft edge hold the same water as with a hard one") {
  const int side = GENERATE(48, 200, 600);
  const Folder folder;
  const auto bake_lake = [&](double feather) {
    std::string image = fmt::format("P5 {0} {0} 255\n", side);
    for (int i = 0; i < side * side; ++i) {
      const Point at = Point{i % side + 0.5, std::floor(1.0 * i / side) + 0.5} * (100.0 / side);
      image += static_cast<char>(std::lround(255 / (1 + std::exp((length(at - Point{50, 50}) - 35) / feather))));
    }
    folder.write("lake.pgm", image);
    return bake_field(folder, R"({"sources": [{"type": "spline", "banks": "lake.pgm", "width": 13, "speed": 0.5,
        "lines": [{"points": [[-5, 40], [105, 60]]}]}], "canvas": {"size": 200, "bounds": [0, 0, 100, 100]}})");
  };
  const Baked hard = bake_lake(20.0 / side);
  const Baked soft = bake_lake(2.5);
  CHECK(std::ranges::max(soft.east.cells()) < 1.5);
  CHECK(soft.at(50, 50).east == Approx(hard.at(50, 50).east).epsilon(0.05));
  CHECK(soft.at(50, 83).wet == 1);
  CHECK(soft.at(50, 87).wet == 0);
}

TEST_CASE("a straight curve keeps its legs and its corner") {
  const Pose pose = any_pose();
  const Baked baked = bake({pose.line({{20, 260}, {260, 260}, {260, 40}}, 8, carrying(5))}, R"(, "curve": "straight")");
  for (int along = 30; along <= 260; along += 10) {
    CHECK(pose.at(baked, {1.0 * along, 260}).wet == 1);
    CHECK(pose.at(baked, {260, std::max(50.0, 1.0 * along)}).wet == 1);
  }
  CHECK(pose.at(baked, {150, 260}).degrees_from(pose({1, 0})) < 1);
  CHECK(pose.discharge(baked, {260, 150}, {0, -1}) == Approx(5).epsilon(0.05));
}

TEST_CASE("a speed for each point is met by the sizes that are left out") {
  const std::string sizes = GENERATE(R"("width": 10)", R"("depth": 1)", R"("discharge": 9)");
  const Baked baked =
      bake({R"({"points": [[0, 0], [60, 0], [140, 0], [200, 0]], "speed": [0.5, 0.5, 2, 2], )" + sizes + "}"},
           R"(, "profile": "flat")");
  CAPTURE(sizes);
  CHECK(baked.at(25, 0).east == Approx(0.5).epsilon(0.03));
  CHECK(baked.at(100, 0).east == Approx(1.25).epsilon(0.03));
  CHECK(baked.at(175, 0).east == Approx(2).epsilon(0.03));
  CHECK_THAT(
      inspected({R"({"points": [[0, 0], [99, 0]], "speed": [1, 3], "width": 9, "depth": 1})"})["warnings"].dump(),
      Contains("not honoured"));
}

TEST_CASE("OpenStreetMap's weirs carry no water, and its aqueducts cross without joining") {
  const Pose pose = any_pose();
  const Folder folder;
  const std::string width = fmt::format(R"("width": "{} ft")", 30 * pose.scale() / 0.3048);
  folder.write("ways.geojson",
               collection({feature(pose.text({{0, 0}, {300, 0}}), R"("waterway": "river", "discharge": 9, )" + width),
                           feature(pose.text({{60, -60}, {60, 60}}), R"("waterway": "weir", "width": "varies")"),
                           feature(pose.text({{90, -60}, {90, 60}}), R"("highway": "track")"),
                           feature(pose.text({{180, -90}, {180, 90}}),
                                   R"("waterway": "canal", "bridge": "aqueduct", "discharge": 1, )" + width)}));
  const Baked baked = bake_field(
      folder, R"({"sources": [{"type": "spline", "path": "ways.geojson", "crs": "local"}], "canvas": {"size": 300}})");
  CHECK(pose.at(baked, {120, 13}).wet == 1);
  for (const Point land : {Point{120, 17}, {60, 40}, {90, 40}}) CHECK(pose.at(baked, land).wet == 0);
  CHECK(pose.discharge(baked, {250, 0}, {1, 0}) == Approx(9).epsilon(0.05));
  CHECK_THAT(baked.err, Contains("weir (1)") && !Contains("warning"));
}

TEST_CASE("a river whose width tag is free text stays a river") {
  const Folder folder;
  folder.write("ways.geojson",
               collection({feature("[[0, 0], [300, 0]]", R"("waterway": "river", "width": "narrow")")}));
  const Baked baked = bake_field(
      folder,
      R"({"sources": [{"type": "spline", "path": "ways.geojson", "crs": "local", "width": 8}], "canvas": {"size": 300}})");
  CHECK(baked.at(150, 2).wet == 1);
  CHECK_THAT(baked.err, Contains("warning") && Contains("narrow"));
}

TEST_CASE("hundreds of random lines are cut at every crossing") {
  constexpr int kCount = 150;
  std::vector<std::pair<Point, Point>> ends;
  std::vector<std::string> lines;
  for (int i = 0; i < kCount; ++i) {
    const auto random = [&](int k) { return 5000.0 * hash_to_unit(i, k, 7); };
    ends.emplace_back(Point{random(0), random(1)}, Point{random(2), random(3)});
    lines.push_back(Pose{{1, 0}, {0, 1}}.line({{random(0), random(1)}, {random(2), random(3)}}, 0.05));
  }
  int crossings = 0;
  for (const auto& [a, b] : ends) {
    for (const auto& [c, d] : ends) {
      crossings += cross(b - a, c - a) * cross(b - a, d - a) < 0 && cross(d - c, a - c) * cross(d - c, b - c) < 0;
    }
  }
  CHECK(inspected(lines)["reaches"].get<double>() == Approx(kCount + crossings).epsilon(0.01));
}

}  // namespace flowbake::test
