#include "bake/pipeline/plan.hpp"

#include <fmt/core.h>

#include "bake/write/engines/engines.hpp"
#include "bake/write/field_tiff.hpp"
#include "bake/write/glb.hpp"
#include "bake/write/level/carved_terrain.hpp"
#include "bake/write/level/level_image.hpp"
#include "bake/write/level/rivers_geojson.hpp"
#include "bake/write/preview/previews.hpp"
#include "bake/write/textures/textures.hpp"

namespace flowbake {
namespace {

void add(OutputFiles files, int part, Plan& plan) {
  for (OutputFile& file : files) plan.files.push_back({std::move(file.name), std::move(file.make), part});
}

OutputFiles field_files(const Job& job, const std::string& tag) {
  if (!*job.output.field) return {};
  return {{job.name + "_field" + tag + ".tif", write_field_tiff}};
}

OutputFiles level_files(const Job& job, const std::string& tag) {
  OutputFiles files;
  if (*job.output.level) files.push_back({level_file(job.name, tag, "tif"), encode_level_tiff});
  if (has_level_exr(job.output)) files.push_back({level_file(job.name, tag, "exr"), encode_level_exr});
  if (job.output.surface) files.push_back({surface_file(job.name, tag), encode_glb});
  return files;
}

void plan_whole_textures(const Job& job, Plan& plan) {
  plan.textures = name_textures(job, "");
  add(texture_files(job.output, plan.textures), kWhole, plan);
}

void plan_tiles(const Job& job, Plan& plan) {
  const auto [columns, rows] = *job.output.tiles->count;
  plan.tag = "_x{x}_y{y}";
  plan.textures = name_textures(job, plan.tag);
  for (int i = 0; i < columns * rows; ++i) {
    const std::string tag = fmt::format("_x{}_y{}", i % columns, i / columns);
    const Part& tile =
        plan.parts.emplace_back(Part{tag, name_textures(job, tag), !job.chosen || job.chosen->holds(i, columns)});
    add(texture_files(job.output, tile.textures), i, plan);
    add(level_files(job, tag), i, plan);
    add(engine_files(job, tag, tile.textures, i == 0), i, plan);
  }
}

void plan_frames(const Job& job, const Timeline& timeline, Plan& plan) {
  plan.tag = "_####";
  const bool sequence = timeline.kind == Timeline::Kind::kSequence;
  const int count = timeline.count() - (sequence ? 0 : frames_to_blend(job.output.flipbook, timeline.count()));
  for (int i = 0; i < count; ++i) {
    const std::string tag = fmt::format("_{:04}", timeline.numbers[i]);
    const Part& frame = plan.parts.emplace_back(Part{tag, name_textures(job, tag)});
    add(field_files(job, tag), i, plan);
    add(level_files(job, tag), i, plan);
    if (sequence) add(texture_files(job.output, frame.textures), i, plan);
  }
  if (!sequence) return plan_whole_textures(job, plan);
  plan.textures = plan.parts.front().textures;
}

}  // namespace

Plan plan_outputs(const Job& job, const std::optional<Timeline>& timeline) {
  const OutputSpec& output = job.output;
  Plan plan;
  if (timeline) {
    plan_frames(job, *timeline, plan);
  } else {
    add(field_files(job, ""), kWhole, plan);
    if (!output.tiles) add(level_files(job, ""), kWhole, plan);
    (output.tiles ? plan_tiles : plan_whole_textures)(job, plan);
  }
  if (job.canvas.mesh && *job.canvas.mesh->in_vertices) plan.files.push_back({job.name + "_mesh.glb", encode_glb});
  if (*output.terrain) add(terrain_files(job), kWhole, plan);
  if (*output.rivers) plan.files.push_back({rivers_file(job.name), encode_rivers});
  plan.files.push_back({preset_file(job.name), encode_preset});
  if (!output.tiles) add(engine_files(job, "", plan.textures, true), kWhole, plan);
  if (*output.preview) add(preview_files(job.name), kWhole, plan);
  std::erase_if(plan.files, [&](const OutputFile& file) {
    return job.chosen && !(file.part == kWhole ? job.chosen->rest : plan.parts[file.part].is_chosen);
  });
  std::ranges::stable_sort(plan.files, {}, &OutputFile::part);
  return plan;
}

std::vector<std::string> Plan::names() const {
  std::vector<std::string> all(files.size());
  std::ranges::transform(files, all.begin(), &OutputFile::name);
  std::ranges::sort(all);
  return all;
}

}  // namespace flowbake
