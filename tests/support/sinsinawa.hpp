#pragma once

#include <optional>
#include <string>

namespace flowbake::test {

/// A bake of the Sinsinawa's lidar, along its surveyed centre line.
struct Survey {
  double wet_share = 0;
  double median_degrees = 0;  // off the line
  double median_speed = 0;
};

/// None without the real data.
std::optional<Survey> survey_sinsinawa(const std::string& method);

}  // namespace flowbake::test
