// Distances between the nodes of a network along its links, upstream or down, by A* (Hart, Nilsson and Raphael 1968).
#pragma once

#include <cstdint>
#include <unordered_map>

#include "kernels/rivers/network.hpp"

namespace flowbake {

class Waterways {
 public:
  /// Links must end on their nodes.
  explicit Waterways(const Network& network);

  /// Remembers what it has found, so one should serve one neighbourhood, on one thread.
  class Finder {
   public:
    explicit Finder(const Waterways& ways) : ways_(ways) {}

    /// Whether some way from one node to another is shorter than `metres`.
    bool is_within(double metres, int from, int to);

   private:
    struct Known {
      double metres = 0;  // the shortest way, or else a length that it is not under
      bool is_found = false;
    };
    struct Step {
      double least_total = 0;
      double so_far = 0;
      int node = 0;
    };
    Known search(double limit, int from, int to);

    const Waterways& ways_;
    std::unordered_map<uint64_t, Known> known_;
    std::vector<Step> front_;
    std::vector<int> passed_;  // sorted
  };

 private:
  struct Arm {
    int far_node = 0;
    double metres = 0;
  };
  std::vector<Point> places_;
  std::vector<std::vector<Arm>> arms_;
};

}  // namespace flowbake
