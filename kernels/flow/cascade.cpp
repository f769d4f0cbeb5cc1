#include "kernels/flow/cascade.hpp"

#include <algorithm>
#include <queue>

namespace flowbake {
namespace {

using Pipe = Reservoir::Pipe;

void add_pipe(std::vector<Pipe>& pipes, Pipe pipe) {
  auto place = std::ranges::lower_bound(pipes, pipe.to, {}, &Pipe::to);
  if (place == pipes.end() || place->to != pipe.to) place = pipes.insert(place, {pipe.to});
  place->out += pipe.out;
  place->in += pipe.in;
}

double total_rate(const Reservoir& reservoir) {
  double rate = reservoir.leak;
  for (const Pipe& pipe : reservoir.pipes) rate += pipe.out;
  return rate;
}

// What went through the reservoir now goes straight from each of its neighbours to the others.
void bypass(std::vector<Reservoir>& cascade, uint32_t index, std::vector<Pipe>& merged) {
  const Reservoir& gone = cascade[index];
  const double per_rate = 1 / total_rate(gone);
  for (const Pipe& pipe : gone.pipes) {
    Reservoir& neighbour = cascade[pipe.to];
    neighbour.supply += gone.supply * pipe.out * per_rate;
    neighbour.leak += pipe.in * gone.leak * per_rate;
    std::erase_if(neighbour.pipes, [&](const Pipe& own) { return own.to == index; });
    merged.clear();
    auto own = neighbour.pipes.begin();
    for (const Pipe& onward : gone.pipes) {
      if (onward.to == pipe.to) continue;
      while (own != neighbour.pipes.end() && own->to < onward.to) merged.push_back(*own++);
      merged.push_back(own != neighbour.pipes.end() && own->to == onward.to ? *own++ : Pipe{onward.to});
      merged.back().out += pipe.in * onward.out * per_rate;
      merged.back().in += onward.in * pipe.out * per_rate;
    }
    merged.insert(merged.end(), own, neighbour.pipes.end());
    neighbour.pipes = merged;
  }
}

}  // namespace

void join(std::vector<Reservoir>& cascade, uint32_t from, Pipe pipe) {
  add_pipe(cascade[from].pipes, pipe);
  add_pipe(cascade[pipe.to].pipes, {from, pipe.in, pipe.out});
}

std::vector<double> steady_levels(std::vector<Reservoir> cascade) {
  using Entry = std::pair<size_t, uint32_t>;  // a count of neighbours, which may be out of date, and whose it is
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (uint32_t i = 0; i < cascade.size(); ++i) queue.emplace(cascade[i].pipes.size(), i);
  std::vector<uint32_t> order;
  std::vector<Pipe> scratch;
  while (!queue.empty()) {
    const auto [neighbours, i] = queue.top();
    queue.pop();
    if (cascade[i].pipes.size() > neighbours) {
      queue.emplace(cascade[i].pipes.size(), i);
      continue;
    }
    bypass(cascade, i, scratch);
    order.push_back(i);
  }
  std::vector<double> levels(cascade.size());
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    double supply = cascade[*i].supply;
    for (const Pipe& pipe : cascade[*i].pipes) supply += pipe.in * levels[pipe.to];
    levels[*i] = supply / total_rate(cascade[*i]);
  }
  return levels;
}

}  // namespace flowbake
