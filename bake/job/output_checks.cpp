#include "bake/job/reading.hpp"

#include <algorithm>
#include <set>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"

namespace flowbake {
namespace {

void settle_textures(OutputSpec& output) {
  std::vector<std::string>& formats = *output.formats;
  if (output.engine != "generic") formats.emplace_back("png");
  std::set<std::string> listed;
  std::erase_if(formats, [&](const std::string& format) { return !listed.insert(format).second; });
  if (output.compression == "astc" && listed.contains("dds")) {
    fail(R"({}: a DDS file cannot hold ASTC. Choose "bc5" or "none", or the format "ktx2".)", output.compression.place);
  }
  // The job's other files end their names in these.
  std::set<std::string> taken{"noise", "cells", "normal", "ramp",  "flow",    "flow16",
                              "aux",   "mask",  "speed",  "field", "preview", "mesh"};
  if (!output.packs) output.packs.emplace();
  for (PackSpec& pack : *output.packs) {
    if (!pack.format) pack.format = "png";
    if (taken.insert(*pack.name).second) continue;
    fail("{}: another output is named \"{}\" too. Give this pack another name.", pack.place, *pack.name);
  }
}

void check_meshes_and_tiles(const Job& job) {
  const auto& mesh = job.canvas.mesh;
  const auto& tiles = job.output.tiles;
  const auto& surface = job.output.surface;
  if ((mesh || tiles || surface) && (job.has_time(SimTime::kSequence) || job.has_time(SimTime::kFlipbook))) {
    fail(R"({}: does not go with a sequence or a flipbook. Remove it, or set the source's time to "mean".)",
         mesh ? mesh.place : (tiles ? tiles.place : surface.place));
  }
  if (tiles && mesh) fail("{}: a mesh needs one whole texture. Remove either the tiles or canvas.mesh.", tiles.place);
  if (const auto& properties = job.material.properties; tiles && properties && properties->contains("_FlowMap")) {
    fail("{}: each tile has a flowmap of its own. Remove this, or output.tiles.", properties->at("_FlowMap").place);
  }
  if (mesh && surface) fail("{}: the job has a mesh already. Remove either this or canvas.mesh.", surface.place);
  if (mesh && *job.canvas.wrap) fail("{}: a mesh does not tile. Remove canvas.wrap.", mesh.place);
}

void check_texture_size(const Job& job) {
  const auto& size = job.canvas.size;
  const auto& tiles = job.output.tiles;
  if (!size) return;
  const auto [columns, rows] = tiles ? *tiles->count : std::array{1, 1};
  // One number is the longer side, whichever that is. The tiles are checked again once it is known.
  const int across = size->size() == 1 ? std::max(columns, rows) : columns;
  if (size->front() <= across * limits::kTextureSide &&
      size->back() <= (size->size() == 1 ? across : rows) * limits::kTextureSide)
    return;
  fail("{}: is not allowed, as a texture has at most {} texels on a side. Lower it, or cut it into more output.tiles.",
       size.place, limits::kTextureSide);
}

void check_level_sources(const Job& job) {
  const OutputSpec& output = job.output;
  if (*output.terrain && !job.first_source<TerrainSpec>()) {
    fail("{}: carves a terrain source, and the job has none. Add one, or remove this.", output.terrain.place);
  }
  if (*output.rivers && !job.first_source<TerrainSpec>() && !job.first_source<SplineSpec>()) {
    fail("{}: only terrain and spline sources have rivers, and the job has neither. Remove it.", output.rivers.place);
  }
}

}  // namespace

void settle_outputs(Job& job) {
  auto& surface = job.output.surface;
  if (const bool* wanted = std::get_if<bool>(&*surface); wanted && !*wanted) surface.reset();
  check_meshes_and_tiles(job);
  check_texture_size(job);
  check_level_sources(job);
  settle_textures(job.output);
}

}  // namespace flowbake
