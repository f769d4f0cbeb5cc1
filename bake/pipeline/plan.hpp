// The files that a job writes. Writing, dry runs and the checks for collisions all read this one list.
#pragma once

#include <algorithm>

#include "bake/job/job.hpp"
#include "bake/material/preset.hpp"
#include "bake/write/output_file.hpp"

namespace flowbake {

/// A tile or a frame.
struct Part {
  std::string tag;  // ends its files' stems: "_x0_y1", "_0049"
  TextureNames textures;
  bool is_chosen = true;
};

struct Plan {
  OutputFiles files;  // by part, the whole's first
  std::vector<Part> parts;
  TextureNames textures;  // as the preset gives them
  std::string tag;        // stands for that of any part, in the preset

  /// In the job's output folder, sorted.
  [[nodiscard]] std::vector<std::string> names() const;

  /// The files of a part whose function is of this type.
  template <typename Function>
  [[nodiscard]] std::vector<const OutputFile*> made_by(int part = kWhole) const {
    std::vector<const OutputFile*> found;
    for (const OutputFile& file : std::ranges::equal_range(files, part, {}, &OutputFile::part)) {
      if (std::holds_alternative<Function>(file.make)) found.push_back(&file);
    }
    return found;
  }
};

/// Reads no file and solves nothing. `timeline` is that of the job's sequence or flipbook.
Plan plan_outputs(const Job& job, const std::optional<Timeline>& timeline);

}  // namespace flowbake
