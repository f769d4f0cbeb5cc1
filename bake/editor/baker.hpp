#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <stop_token>

#include "bake/batch/batch.hpp"

namespace flowbake {

/// Bakes texts of one job file for the page, one at a time. Any thread may use it. page/server.js reads the answers.
class Baker {
 public:
  Baker(std::filesystem::path file, Cache& cache) : file_(std::move(file)), cache_(cache) {}

  /// What the live page shows, with the 3D view's grids and the rivers if `whole`, and less the pieces of maps
  /// that the page has `held`. It writes no output, and cancels the view before it.
  nlohmann::json view(const std::string& text, bool whole, std::string_view held);
  /// Writes the outputs, as `flowbake bake` would if the text were saved.
  nlohmann::json bake(const std::string& text);
  /// Differs once a file that the last viewed text reads has changed.
  std::string inputs_state();

 private:
  [[nodiscard]] BatchJob load(const std::string& text) const;
  nlohmann::json show(const BatchJob& loaded, bool whole, std::string_view held, Log& log);

  std::filesystem::path file_;
  Cache& cache_;
  std::mutex latest_;  // for the next three
  std::string text_;
  Sightings seen_;
  std::stop_source stop_;
  std::mutex baking_;  // for the rest
  Sightings known_;
};

}  // namespace flowbake
