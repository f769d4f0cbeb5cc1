// The steady levels of linear reservoirs that feed one another, by the elimination of Grassmann, Taksar and Heyman
// (1985), which never subtracts. The reservoir with the fewest neighbours goes first.
#pragma once

#include <cstdint>
#include <vector>

namespace flowbake {

/// Rates are the m³/s that flow for each metre of the level that they leave.
struct Reservoir {
  struct Pipe {
    uint32_t to = 0;
    double out = 0;  // the rate to the other reservoir
    double in = 0;   // the rate from it
  };
  double supply = 0;        // m³/s
  double leak = 0;          // the rate out of the cascade; above 0
  std::vector<Pipe> pipes;  // in the order of `to`
};

/// Adds to the pipe between two reservoirs, at both of its ends.
void join(std::vector<Reservoir>& cascade, uint32_t from, Reservoir::Pipe pipe);

/// The levels at which each reservoir passes on all that it gets.
std::vector<double> steady_levels(std::vector<Reservoir> cascade);

}  // namespace flowbake
