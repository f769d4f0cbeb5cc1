#include "kernels/terrain/drainage.hpp"

#include <cmath>
#include <unordered_set>
#include <utility>

#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/levels.hpp"
#include "kernels/rivers/waterside.hpp"
#include "kernels/terrain/confluences.hpp"
#include "kernels/terrain/depressions.hpp"
#include "kernels/terrain/lakes.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/routing.hpp"

namespace flowbake {
namespace {

// On a very small terrain, streams of the least width would otherwise cover the land.
constexpr double kLeastCatchmentCells = 100;
constexpr double kBesideRiverCells = 2;
constexpr double kBackwaterDepths = 3;  // a river sinks at most this far to meet a lake beside it
constexpr double kLargestEndGap = 0.3, kExitAside = 0.6, kShortestStream = 0.01;  // in widths
constexpr double kProgressFilled = 0.25, kProgressRouted = 0.5;

// Cells that are changed for the routing, and put back.
class Stamps {
 public:
  Stamps(Grid<float>& heights, Grid<Exit>& exits) : heights_(heights), exits_(exits) {}
  Stamps(const Stamps&) = delete;
  Stamps& operator=(const Stamps&) = delete;
  ~Stamps() { lift(); }

  void set(uint32_t cell, float height, Exit exit) {
    saved_.emplace_back(cell, std::exchange(heights_[cell], height), std::exchange(exits_[cell], exit));
  }
  void lift() {
    for (; !saved_.empty(); saved_.pop_back()) {
      const auto [cell, height, exit] = saved_.back();
      heights_[cell] = height;
      exits_[cell] = exit;
    }
  }

 private:
  Grid<float>& heights_;
  Grid<Exit>& exits_;
  std::vector<std::tuple<uint32_t, float, Exit>> saved_;
};

Supply supply_of(const Relief& ground, const Grid<Exit>& exits, const DrainageSettings& settings) {
  const Grid<float>& heights = ground.heights;
  const double land = parallel_sum(0, heights.size(), [&](size_t begin, size_t end) {
    int count = 0;
    for (size_t i = begin; i < end; ++i) count += int{!std::isnan(heights[i])} & int{exits[i] != Exit::kSea};
    return count;
  });
  Supply supply{settings.rain * ground.spacing.area(), std::max(settings.catchment * land, kLeastCatchmentCells), {}};
  for (const Inflow& inflow : settings.inflows) {
    supply.inflows.emplace_back(lowest_cell(inflow, heights), inflow.discharge);
  }
  return supply;
}

// A hollow beside a station of a drawn river, which floods it to about its own level.
struct Backwater {
  size_t link = 0;
  size_t station = 0;
  uint32_t cell = 0;
};

std::vector<Backwater> backwaters_of(const Network& drawn, const Grid<float>& surface, const Relief& ground) {
  std::vector<Backwater> found;
  for (size_t link = 0; link < drawn.links.size(); ++link) {
    const Course& course = drawn.links[link].course;
    for (size_t i = 1; i < course.size(); ++i) {
      const Station& station = course[i];
      const Point ahead = unit(station.at - course[i - 1].at) * (station.width / 2 + kBesideRiverCells * ground.cell());
      for (const Point at : {station.at + normal_to(ahead), station.at - normal_to(ahead)}) {
        const Point cells = ground.to_cells(at);
        if (!ground.contains(at) || !surface.contains(static_cast<int>(cells.x), static_cast<int>(cells.y))) continue;
        const auto cell = static_cast<uint32_t>(surface.index(static_cast<int>(cells.x), static_cast<int>(cells.y)));
        const double under = station.level - surface[cell];
        if (surface[cell] > ground.heights[cell] && under > -station.depth &&
            under < kBackwaterDepths * station.bed_depth) {
          found.push_back({link, i, cell});
        }
      }
    }
  }
  return found;
}

// Rain that fills a dip in level ground, and has never run downhill, soaks away round it.
std::vector<bool> soaking_reaches(const std::vector<Reach>& reaches, const Grid<float>& surface, const Lakes& lakes) {
  std::vector<size_t> root(reaches.size());
  std::vector<bool> runs(reaches.size());
  std::vector<bool> has_dip(reaches.size());
  for (size_t r = 0; r < reaches.size(); ++r) {
    const Reach& reach = reaches[r];
    const float level = surface[reach.cells.back()];
    root[r] = reach.parent < 0 ? r : root[reach.parent];
    if (surface[reach.cells.front()] != level || reach.first_fed < reach.cells.size()) runs[root[r]] = true;
    for (const int lake : lakes.on_reach[r]) {
      if (lake >= 0 && lakes.all[lake].level < level) has_dip[root[r]] = true;
    }
  }
  std::vector<bool> soaks(reaches.size());
  for (size_t r = 0; r < reaches.size(); ++r) soaks[r] = has_dip[root[r]] && !runs[root[r]];
  return soaks;
}

int nearest_link(const Network& network, Point at) {
  std::pair nearest{HUGE_VAL, -1};
  for (int link = 0; link < std::ssize(network.links); ++link) {
    for (const Station& station : network.links[link].course) {
      nearest = std::min(nearest, {length(station.at - at) - station.width / 2, link});
    }
  }
  return nearest.second;
}

// Smoothing may have moved a channel's end off its exit.
void lead_to(Point exit, Channel& channel) {
  Site last = channel.sites.back();
  if (channel.sites.size() > 1) {
    const Point heading = unit(last.station.at - channel.sites.rbegin()[1].station.at);
    const Point way = exit - last.station.at;
    // An exit between its banks needs no turn.
    if (std::abs(cross(heading, way)) < last.station.width * kExitAside) {
      if (dot(heading, way) < kLargestEndGap * last.station.width) return;
      exit = last.station.at + heading * dot(heading, way);
    }
  }
  // A stream that starts on its exit still needs a length.
  last.station.at = exit == last.station.at ? exit + Point{kShortestStream * last.station.width, 0} : exit;
  last.rain = last.inflow = 0;
  channel.sites.push_back(last);
}

class Drainer {
 public:
  Drainer(Grid<float>& heights, Spacing spacing, Grid<Exit>& exits, const DrainageSettings& settings,
          const Network& drawn)
      : ground_{heights, spacing}, exits_(exits), settings_(settings), drawn_(drawn), stamps_(heights, exits) {
    for (const auto& [cell, level] : cells_under(drawn, ground_)) {
      if (exits[cell] == Exit::kSea || std::isnan(heights[cell])) continue;
      stamps_.set(cell, level, Exit::kOutlet);
      drawn_cells_.insert(cell);
    }
    for (const uint32_t cell : settings.blocked) stamps_.set(cell, NAN, Exit::kNone);
  }

  Drainage run() {
    if (const std::optional<size_t> trapped = route()) return {{}, {}, trapped};
    settings_.progress(kProgressRouted);
    lay_channels();
    join_channels();
    parallel_for(static_cast<int>(reaches_.size()), [&](int r) {
      Channel& channel = channels_[drawn_.links.size() + r];
      if (!channel.sites.empty()) choose_beds(channel, lakes_.all, ground_, settings_.channels);
    });
    Drainage result{link_channels(channels_, drawn_), {}, {}};
    result.network.lakes = std::move(lakes_.all);
    std::erase_if(result.network.lakes, [](const Lake& lake) { return lake.outline.empty(); });
    if (settings_.wet_sea && settings_.sea_level) {
      result.network.append({{}, 0, find_seas(ground_, static_cast<float>(*settings_.sea_level))});
    }
    for (Lake& lake : result.network.lakes) lake.earthworks = settings_.channels.keep_ground ? 0 : 1;
    result.network.sea_level = settings_.sea_level;
    for (const Channel& channel : channels_) {
      for (const Site& site : channel.sites) {
        if (site.rain > 0) result.springs.push_back({site.station.at, site.station.width / 2, site.rain});
      }
    }
    return result;
  }

 private:
  // Returns an inflow that is trapped, if one is.
  std::optional<size_t> route() {
    const Grid<float>& heights = ground_.heights;
    const Supply supply = supply_of(ground_, exits_, settings_);
    Routes routes(heights.width(), heights.height());
    surface_ = fill_depressions(heights, exits_, ground_.spacing, settings_.breach, routes);
    settings_.progress(kProgressFilled);
    route_across_flats(surface_, heights, routes);
    for (size_t i = 0; i < supply.inflows.size(); ++i) {
      if (routes[follow_to_end(routes, supply.inflows[i].first)] != kLeaves) return i;
    }
    reaches_ = trace_reaches(routes, heights, supply);
    return {};
  }

  // A drawn river lies level with the lakes that it runs through.
  void find_lakes_and_backwaters() {
    const std::vector<Backwater> backwaters = backwaters_of(drawn_, surface_, ground_);
    const size_t routed = reaches_.size();
    for (const auto& [link, station, cell] : backwaters) {
      const double discharge = drawn_.links[link].discharge;
      reaches_.push_back({{cell, cell}, {discharge, discharge}, {}, {}, 2});
    }
    lakes_ = find_lakes(reaches_, surface_, ground_, exits_);
    reaches_.resize(routed);
    for (size_t i = 0; i < backwaters.size(); ++i) {
      double& level = drawn_.links[backwaters[i].link].course[backwaters[i].station].level;
      if (const int lake = lakes_.on_reach[routed + i][0]; lake >= 0) level = std::min(level, lakes_.all[lake].level);
    }
    if (!backwaters.empty()) lower_downstream(drawn_);
  }

  void lay_channels() {
    stamps_.lift();
    find_lakes_and_backwaters();
    const std::vector<bool> soaks = soaking_reaches(reaches_, surface_, lakes_);
    // Obstacles are no banks.
    for (const uint32_t cell : settings_.blocked) surface_[cell] = ground_.heights[cell];

    for (const Link& link : drawn_.links) {
      Channel& channel = channels_.emplace_back();
      for (const Station& station : link.course) channel.sites.push_back({station});
    }
    channels_.resize(drawn_.links.size() + reaches_.size());
    parallel_for(static_cast<int>(reaches_.size()), [&](int r) {
      if (soaks[r]) return;
      channels_[drawn_.links.size() + r] =
          lay_channel(reaches_[r], lakes_.on_reach[r], {surface_, ground_.spacing}, ground_, settings_.channels);
    });
    surface_ = {};
  }

  // Several routes may leave by one wide mouth. Returns one of the routed channels before `end`, or -1.
  [[nodiscard]] int river_with_mouth_at(Point at, int end) const {
    for (auto c = static_cast<int>(drawn_.links.size()); c < end; ++c) {
      if (channels_[c].sites.empty() || channels_[c].parent >= 0) continue;
      const Station& mouth = channels_[c].sites.back().station;
      if (length(mouth.at - at) < kExitAside * mouth.width) return c;
    }
    return -1;
  }

  void join_channels() {
    const auto first = static_cast<int>(drawn_.links.size());
    for (size_t r = 0; r < reaches_.size(); ++r) {
      const Reach& reach = reaches_[r];
      if (reach.first_fed < reach.cells.size()) channels_[first + r].must_stay = true;
      if (reach.parent >= 0) channels_[first + reach.parent].must_stay = true;
    }
    for (size_t r = 0; r < reaches_.size(); ++r) {
      Channel& channel = channels_[first + r];
      if (channel.sites.empty()) continue;
      const uint32_t end = reaches_[r].cells.back();
      if (reaches_[r].parent >= 0) {
        channel.parent = first + reaches_[r].parent;
      } else if (drawn_cells_.contains(end)) {
        channel.parent = nearest_link(drawn_, ground_.centre(end));
      } else {
        channel.parent = river_with_mouth_at(channel.sites.back().station.at, first + static_cast<int>(r));
        if (channel.parent < 0) lead_to(ground_.centre(end), channel);
      }
      join_parent(channel, channels_);
      if (channel.sites.empty()) continue;
      const double lowest = settings_.lowest_level();
      fit_levels(channel, channels_, lakes_.all, lowest, exits_[end] == Exit::kSea ? lowest : NAN);
    }
  }

  Relief ground_;
  const Grid<Exit>& exits_;
  const DrainageSettings& settings_;
  Network drawn_;
  Stamps stamps_;
  std::unordered_set<uint32_t> drawn_cells_;
  Grid<float> surface_;
  std::vector<Reach> reaches_;
  Lakes lakes_;
  std::vector<Channel> channels_;  // the drawn links, and then one for each reach
};

}  // namespace

std::vector<std::pair<uint32_t, float>> cells_under(const Network& network, const Relief& ground) {
  const Grid<float>& heights = ground.heights;
  const Plane layout(heights.width(), heights.height());
  std::vector<std::vector<std::pair<uint32_t, float>>> tiles(layout.tile_count());
  visit_waterside(network, ground, {heights.width(), heights.height(), ground.spacing}, {}, [&](const Waterside& side) {
    layout.for_each_cell(side.tile, [&](int x, int y, int i) {
      if (side.beyond[i] < 0) tiles[side.tile].emplace_back(heights.index(x, y), side.level[i]);
    });
  });
  std::vector<std::pair<uint32_t, float>> cells;
  for (const auto& tile : tiles) cells.insert(cells.end(), tile.begin(), tile.end());
  return cells;
}

Drainage drain(Grid<float>& heights, Spacing spacing, Grid<Exit>& exits, const DrainageSettings& settings,
               const Network& drawn) {
  return Drainer(heights, spacing, exits, settings, drawn).run();
}

}  // namespace flowbake
