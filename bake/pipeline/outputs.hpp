#pragma once

#include "bake/job/job.hpp"
#include "bake/pipeline/frames.hpp"
#include "bake/pipeline/level_outputs.hpp"

namespace flowbake {

struct Preview;
class Witness;

/// How a bake ends.
struct Delivery {
  bool strict = false;  // a warning in the log fails the job before any output is replaced
  bool force = false;   // even the files of a tile that has not changed are replaced
  /// If set, it gets what the previews would show, and no file is written.
  std::function<void(const Preview&, const Site&)> show{};
  /// If set, it gets the water before it is finished; of a timeline, the middle frame.
  std::function<void(const FlowField&)> solved{};
  /// If set, it tells of inputs that the job does not name, which no output may replace either.
  const Witness* witness = nullptr;
};

/// Finishes the water and writes the files of the job's plan, which it returns. No earlier output is replaced until
/// every new one is whole. The frames of a timeline are asked for twice: to find the speed that all share, and to be
/// written.
std::vector<std::filesystem::path> write_outputs(const Job& job, Frames frames, const Site& site,
                                                 const Delivery& delivery, Log& log);

}  // namespace flowbake
