#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bake/job/job.hpp"
#include "bake/material/preset.hpp"
#include "bake/mesh/surface.hpp"
#include "bake/write/output_file.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

struct Preview {
  const Job& job;
  const Preset& preset;
  const FinishedField& finished;  // of a timeline, the middle frame
  const FinishedField& textured;  // the same, or a flipbook's atlas
  std::optional<Surface> mesh;    // that the textures were baked into
  const Look& look;
  Grid<Rgb> still{};
  const OutputSet* written = nullptr;  // holds the preset's textures
};

/// A baked texture as the live page holds it.
struct PageMap {
  std::string property;
  RgbRows rows;
  std::string file;  // the output that has the same texels, if one does
};

std::vector<PageMap> page_maps(const Preview& preview);

/// What the live page reads, but for the maps; page/bake.js is the other side. It has the 3D view's grids only with
/// `output.preview`.
nlohmann::json describe_bake(const Preview& preview);

/// The still picture, and the live page that holds all it needs.
OutputFiles preview_files(const std::string& name);

}  // namespace flowbake
