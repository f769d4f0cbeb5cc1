#include "kernels/terrain/cut.hpp"

#include <deque>

#include "kernels/rivers/hydraulic_geometry.hpp"
#include "kernels/terrain/spillway.hpp"

namespace flowbake {
namespace {

constexpr double kSameLevel = 0.005;  // m
constexpr double kLeastWall = 3;      // m over the water, which the simulation may raise
constexpr double kWallDepths = 4;     // the same for a large river
constexpr double kRounding = 1e-6;    // of a discharge
constexpr double kTrickle = 1e-9;     // m³/s: tells still water that goes on beyond the cut from a puddle
constexpr int kNoStretch = -1;

// A cell of the frame's border.
struct Post {
  int x = 0;
  int y = 0;
  bool is_cut = false;
  bool is_corner = false;
  float depth = 0;
  double arrives = 0;  // m³/s
  double leaves = 0;
  StationIndex way_out{};
  int stretch = kNoStretch;
};

// Wet posts in a row. Only their sum counts, so that a river that grazes the border is left alone.
struct Stretch {
  double arrives = 0;
  double leaves = 0;
  double conveyance = 0;
  double level = -HUGE_VAL;
  StationIndex way_out{};
  std::optional<float> held{};
  bool is_exit = false;
};

double conveyance_of(const Post& post) { return post.depth * std::sqrt(post.depth); }

// Clockwise.
std::vector<Post> posts_round(const Part& part, const Frame& frame, const Water& water, const Grid<float>& bed,
                              const Grid<Exit>& exits) {
  const int right = frame.width - 1;
  const int bottom = frame.height - 1;
  std::vector<Post> posts;
  const auto add = [&](int x, int y) {
    const bool is_cut = (x == 0 && std::isfinite(part.low.x)) || (x == right && std::isfinite(part.high.x)) ||
                        (y == 0 && std::isfinite(part.low.y)) || (y == bottom && std::isfinite(part.high.y));
    const bool is_land = !std::isnan(bed(x, y)) && exits(x, y) != Exit::kSea && exits(x, y) != Exit::kOutlet;
    posts.push_back({x, y, is_cut && is_land, (x == 0 || x == right) && (y == 0 || y == bottom)});
    if (posts.back().is_cut) posts.back().depth = water.depth(x, y) * water.wet(x, y);
  };
  for (int x = 0; x < right; ++x) add(x, 0);
  for (int y = 0; y < bottom; ++y) add(right, y);
  for (int x = right; x > 0; --x) add(x, bottom);
  for (int y = bottom; y > 0; --y) add(0, y);
  return posts;
}

// Each goes to the nearest post, a wet one if that lies within the river's width.
void book_crossings(const Part& part, const Frame& frame, const Network& network, std::vector<Post>& posts) {
  for (size_t link = 0; link < network.links.size(); ++link) {
    const Course& course = network.links[link].course;
    for (size_t i = 1; i < course.size(); ++i) {
      const Station& from = course[i - 1];
      const Point to = course[i].at;
      if (part.contains(from.at) == part.contains(to)) continue;
      Post& post = *std::ranges::min_element(posts, {}, [&](const Post& other) {
        const double distance = distance_to_segment(frame.centre(other.x, other.y), from.at, to);
        return std::pair(!other.is_cut, distance + (other.depth > 0 ? 0 : from.width));
      });
      if (!post.is_cut) continue;
      (part.contains(to) ? post.arrives : post.leaves) += from.discharge;
      if (!part.contains(to)) post.way_out = {link, i};
      if (post.depth == 0) post.depth = static_cast<float>(from.depth);
    }
  }
}

bool is_lake_level(double level, const Network& network) {
  return std::ranges::any_of(network.lakes,
                             [&](const Lake& lake) { return std::abs(lake.level - level) < kSameLevel; });
}

std::vector<Stretch> find_stretches(const Network& network, const Water& water, const Grid<float>& bed,
                                    std::vector<Post>& posts) {
  // A lake may lie all round, and its water must still come in by one side and leave by another.
  const auto ends_stretch = [&](const Post& post) {
    return post.depth == 0 || (post.is_corner && is_lake_level(water.level(post.x, post.y), network));
  };
  std::ranges::rotate(posts, std::ranges::find_if(posts, ends_stretch));
  std::vector<Stretch> stretches;
  for (size_t i = 0; i < posts.size(); ++i) {
    Post& post = posts[i];
    if (post.depth == 0) continue;
    if (i == 0 || posts[i - 1].depth == 0 || ends_stretch(post)) stretches.emplace_back();
    post.stretch = static_cast<int>(stretches.size()) - 1;
    Stretch& stretch = stretches.back();
    stretch.arrives += post.arrives;
    stretch.leaves += post.leaves;
    if (post.leaves > 0) stretch.way_out = post.way_out;
    stretch.conveyance += conveyance_of(post);
    const bool is_wet = water.wet(post.x, post.y) > 0;
    stretch.level = std::max<double>(stretch.level, is_wet ? water.level(post.x, post.y) : bed(post.x, post.y));
  }
  return stretches;
}

void choose_exit(const Part& part, const Network& network, const Relief& ground, Stretch& stretch) {
  stretch.is_exit = stretch.leaves > stretch.arrives * (1 + kRounding);
  if (!stretch.is_exit) return;
  const Spillway spillway = spillway_below(stretch.way_out, network, ground);
  const bool is_lake = is_lake_level(stretch.level, network);
  if (is_lake || spillway.level > stretch.level)
    stretch.held = static_cast<float>(std::max(stretch.level, spillway.level));
  // A lake that spills within the part finds its own level, and only gives up the discharge here.
  if (is_lake && part.contains(spillway.at)) stretch.is_exit = false;
}

// Gives each dry post of a valley's floor to the nearest stretch.
void spread_over_floors(const std::vector<Stretch>& stretches, const Grid<float>& bed, std::vector<Post>& posts) {
  std::deque<size_t> front;
  for (size_t i = 0; i < posts.size(); ++i) {
    if (posts[i].stretch != kNoStretch) front.push_back(i);
  }
  for (; !front.empty(); front.pop_front()) {
    const int owner = posts[front.front()].stretch;
    const Stretch& stretch = stretches[owner];
    const double wall = std::max(kLeastWall, kWallDepths * ChannelSize(stretch.arrives).depth);
    for (const size_t step : {size_t{1}, posts.size() - 1}) {
      const size_t i = (front.front() + step) % posts.size();
      if (posts[i].stretch != kNoStretch || std::abs(bed(posts[i].x, posts[i].y) - stretch.level) > wall) continue;
      posts[i].stretch = owner;
      front.push_back(i);
    }
  }
}

}  // namespace

Cut cut_out(const Part& part, const Frame& frame, const Network& network, const Relief& ground, const Water& water,
            const Grid<float>& bed, Grid<Exit>& exits) {
  std::vector<Post> posts = posts_round(part, frame, water, bed, exits);
  if (posts.empty()) return {};
  book_crossings(part, frame, network, posts);
  std::vector<Stretch> stretches = find_stretches(network, water, bed, posts);
  for (Stretch& stretch : stretches) choose_exit(part, network, ground, stretch);
  spread_over_floors(stretches, bed, posts);
  Cut cut;
  for (const Post& post : posts) {
    if (!post.is_cut) continue;
    const auto cell = static_cast<uint32_t>(exits.index(post.x, post.y));
    exits[cell] = Exit::kEdge;
    if (post.stretch == kNoStretch) continue;
    const Stretch& stretch = stretches[post.stretch];
    if (stretch.is_exit) {
      cut.weirs[cell] = stretch.held;
      continue;
    }
    exits[cell] = Exit::kNone;
    if (post.depth == 0) continue;
    cut.inflow[cell] = (stretch.arrives - stretch.leaves + kTrickle) * conveyance_of(post) / stretch.conveyance;
  }
  return cut;
}

}  // namespace flowbake
