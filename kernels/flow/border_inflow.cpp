#include "kernels/flow/border_inflow.hpp"

#include <cmath>

namespace flowbake {
namespace {

struct Crossing {
  int x = 0;
  int y = 0;
  float inflow = 0;
  float blocked = 0;
};

// Moves what is blocked in [begin, end) to the free cells that cross the same way in the same stretch of water.
void move_aside(const std::vector<Crossing>& edge, int begin, int end, Plane& inflow) {
  double lost = 0;
  for (int i = begin; i < end; ++i) lost += edge[i].inflow * edge[i].blocked;
  const auto same_way = [&](int i) { return edge[i].inflow * lost > 0; };
  int first = begin;
  int last = end;
  while (first > 0 && same_way(first - 1)) --first;
  while (last < std::ssize(edge) && same_way(last)) ++last;
  const auto share = [&](int i) {
    const double distance = i + 0.5 - (begin + end) / 2.0;
    return edge[i].blocked > 0 ? 0 : std::abs(edge[i].inflow) / (distance * distance);
  };
  double shares = 0;
  for (int i = first; i < last; ++i) shares += share(i);
  if (shares == 0) return;
  for (int i = first; i < last; ++i) {
    const double kept_out = i >= begin && i < end ? edge[i].inflow * edge[i].blocked : 0;
    inflow.touch(edge[i].x, edge[i].y) += static_cast<float>(lost * share(i) / shares - kept_out);
  }
}

void clear_edge(Window cells, Plane& inflow, const Plane& obstacles) {
  std::vector<Crossing> edge;
  for (int y = cells.y; y < cells.y + cells.height; ++y) {
    for (int x = cells.x; x < cells.x + cells.width; ++x) edge.push_back({x, y, inflow(x, y), obstacles(x, y)});
  }
  for (int begin = 0; begin < std::ssize(edge);) {
    int end = begin;
    while (end < std::ssize(edge) && edge[end].blocked > 0) ++end;
    if (end > begin) move_aside(edge, begin, end, inflow);
    begin = end + 1;
  }
}

}  // namespace

void move_border_inflow_aside(Plane& inflow, const Plane& obstacles) {
  const int width = inflow.width();
  const int height = inflow.height();
  for (const Window edge : {Window{0, 0, width, 1}, Window{0, height - 1, width, 1}, Window{0, 0, 1, height},
                            Window{width - 1, 0, 1, height}}) {
    clear_edge(edge, inflow, obstacles);
  }
}

}  // namespace flowbake
