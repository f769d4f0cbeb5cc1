#include "bake/pipeline/outputs.hpp"

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/base/witness.hpp"
#include "bake/material/tiles.hpp"
#include "bake/pipeline/meshes.hpp"
#include "bake/pipeline/plan.hpp"
#include "bake/write/engines/engine_material.hpp"
#include "bake/write/engines/engines.hpp"
#include "bake/write/level/level_image.hpp"
#include "bake/write/level/rivers_geojson.hpp"
#include "bake/write/output_set.hpp"
#include "bake/write/preview/previews.hpp"
#include "bake/write/preview/still.hpp"
#include "bake/write/textures/textures.hpp"
#include "kernels/in_order.hpp"

namespace flowbake {
namespace {

/// Runs the plan. It is handed each value as that becomes known, and writes the files that are made from it.
struct Writer {
  const Job& job;
  Log& log;
  Plan plan;
  OutputSet outputs;
  bool spares_tiles = false;  // a tile's file that has the right bytes is left as it is

  template <typename From>
  void write(const From& from, int part = kWhole) {
    const std::vector<const OutputFile*> files = plan.made_by<Encoder<From>>(part);
    parallel_for(static_cast<int>(files.size()), [&](int i) {
      const std::string bytes = std::get<Encoder<From>>(files[i]->make)(from);
      if (!spares_tiles || part == kWhole || !outputs.keep(files[i]->name, bytes)) outputs.write(files[i]->name, bytes);
    });
  }

  template <typename From>
  [[nodiscard]] bool wants(int part = kWhole) const {
    return !plan.made_by<Encoder<From>>(part).empty();
  }

  void write(const FlowField& field, int part = kWhole) {
    for (const OutputFile* file : plan.made_by<FieldWriter>(part)) {
      const std::string fault = std::get<FieldWriter>(file->make)(field, outputs.reserve(file->name));
      if (!fault.empty()) outputs.fail_to_write(file->name, fault);
    }
  }
};

std::vector<std::filesystem::path> inputs_of(const Job& job, const Witness* witness) {
  std::vector<std::filesystem::path> inputs = job.guarded;
  for (const auto& [file, print] : witness ? witness->seen() : Sightings{}) {
    if (print.stamp.size > 0 && to_utf8(to_path(file).filename()).starts_with(job.name))
      inputs.push_back(to_path(file));
  }
  inputs.push_back(job.path);
  for (const Digest& key : job.keys) inputs.insert(inputs.end(), key.paths.begin(), key.paths.end());
  return inputs;
}

Length finish_length(const Keyed<LengthSpec>& length, const Canvas& canvas) {
  const double longest = limits::kFinishTexels * canvas.spacing().finest();
  if (length && length->in_metres && length->value > longest) {
    fail("{}: {}m is more than {} texels. Use at most {:.4g}m, or a smaller canvas.size.", length.place, length->value,
         limits::kFinishTexels, longest);
  }
  return length ? Length{length->value, length->in_metres} : Length{};
}

FinishSettings finish_settings(const FinishSpec& spec, const Canvas& canvas) {
  return {finish_length(spec.blur, canvas), finish_length(spec.edge_fade, canvas), *spec.fade_border, spec.max_speed};
}

std::string_view remedy_for_stillness(const LayerSpec& layer) {
  if (const auto* terrain = std::get_if<TerrainSpec>(&layer.source)) {
    if (*terrain->method == TerrainMethod::kNone) return R"(A terrain of the method "none" gives only heights. )";
    return "Add inflows or rain, or lower catchment; check that the terrain has relief above sea_level. ";
  }
  if (std::get_if<PatternSpec>(&layer.source)) return "Give the pattern a speed, and its banks room to flow in. ";
  if (std::get_if<FlowmapSpec>(&layer.source)) {
    return "Check that the texture is not neutral all over, and its mask_channel not black. ";
  }
  if (std::get_if<SplineSpec>(&layer.source)) {
    return "Give the lines a speed or a discharge, and a width of more than a texel. ";
  }
  return "Check that the input holds velocities. ";
}

void warn_of_stillness(const Job& job, Log& log) {
  std::string remedies;
  for (const LayerSpec& layer : job.layers) {
    const std::string_view remedy = remedy_for_stillness(layer);
    if (remedies.find(remedy) == std::string::npos) remedies += remedy;
  }
  log.warn(
      fmt::format("{}: no water moves, so the flowmap is neutral. {}See that canvas.bounds, weights, masks and "
                  "obstacles leave the water in.",
                  to_utf8(job.path), remedies));
}

void stop_if_warned(const Job& job, bool strict, const Log& log) {
  if (!strict || log.warnings().empty()) return;
  fail("{}: --strict makes a warning fail the job, so nothing was written. The first was: {}", to_utf8(job.path),
       log.warnings().front());
}

std::vector<Compression> write_textures(const FinishedField& finished, const Preset& preset, int part, Writer& writer) {
  const Image image(finished, preset, *writer.job.output.mips);
  writer.write(image, part);
  return image.compressions;
}

void write_engine_files(const Preset& preset, int part, Writer& writer) {
  if (!writer.wants<EngineMaterial>(part)) return;
  writer.write(describe_material(writer.job, preset, writer.log), part);
}

/// The files of `output.level` and `output.surface`, for a part or the whole.
void name_level_files(const Job& job, const std::string& tag, Preset& preset) {
  if (*job.output.level) preset.level = level_file(job.name, tag, "tif");
  if (has_level_exr(job.output)) preset.level_exr = level_file(job.name, tag, "exr");
  if (preset.surface) preset.surface->file = surface_file(job.name, tag);
}

void write_level(const LevelMap& level, const std::optional<Tiling>& tiling, Writer& writer) {
  if (!tiling) return writer.write(LevelImage{level, level.canvas, {level.canvas}});
  parallel_for(tiling->columns * tiling->rows, [&](int i) {
    if (!writer.wants<LevelImage>(i)) return;
    const Window area = window_of(*tiling, i).grown(tiling->overlap, tiling->overlap);
    writer.write(LevelImage{level, canvas_of(level.canvas, area), {level.canvas, area.x, area.y}}, i);
  });
}

void write_surface(const LevelMap& level, Preset& preset, Writer& writer) {
  std::vector<int> parts;
  for (int i = 0; i < std::ssize(writer.plan.parts); ++i) {
    if (writer.wants<Model>(i)) parts.push_back(i);
  }
  if (parts.empty()) parts.push_back(0);  // the whole; or any, for the preset's sake
  std::vector<Model> models = water_models(writer.job, level, parts, preset);
  parallel_for(static_cast<int>(models.size()), [&](int i) {
    if (preset.tiling) models[i].name += writer.plan.parts[parts[i]].tag;
    writer.write(models[i], preset.tiling ? parts[i] : kWhole);
  });
}

/// Each of the four spends much of its time in a library that uses one thread, so they run side by side.
void write_for_level(FlowField& field, const Site& site, Preset& preset, Writer& writer) {
  const Job& job = writer.job;
  const OutputSpec& output = job.output;
  const bool has_level = output.surface || (*output.level && !preset.timeline);
  if (has_level || *output.terrain || *output.rivers) writer.log.stage("level");
  if (has_level && field.water.wet.has_tiles()) note_if_flat(field.water, writer.log);
  const LevelMap level = has_level ? carry_under_banks(field) : LevelMap{};
  std::vector<std::function<void()>> tasks;
  if (writer.wants<CarvedTerrain>()) tasks.emplace_back([&] { writer.write(carve_terrain(job, site, field.ground)); });
  if (writer.wants<MappedRivers>())
    tasks.emplace_back([&] { writer.write(MappedRivers{site.network, field.canvas.space}); });
  if (has_level) tasks.emplace_back([&] { write_level(level, preset.tiling, writer); });
  if (output.surface) tasks.emplace_back([&] { write_surface(level, preset, writer); });
  parallel_for(static_cast<int>(tasks.size()), [&](int i) { tasks[i](); });

  name_level_files(job, writer.plan.tag, preset);
  if (site.terrain) preset.terrain = TerrainFile{*site.terrain, *output.terrain ? terrain_file(job) : ""};
  if (*output.rivers) preset.rivers = rivers_file(job.name);
}

void write_tiles(const FinishedField& whole, Preset& preset, Writer& writer) {
  std::vector<Preset> tiles;
  for (int i = 0; i < std::ssize(writer.plan.parts); ++i) {
    Preset& tile = tiles.emplace_back(preset_of_tile(preset, i));
    tile.name += writer.plan.parts[i].tag;
    tile.textures = writer.plan.parts[i].textures;
    name_level_files(writer.job, writer.plan.parts[i].tag, tile);
    // The preset states how many levels a tile's texture has, so it needs one.
    if (!writer.plan.parts[i].is_chosen && (i > 0 || !writer.wants<Preset>())) continue;
    add_compressions(write_textures(cut_tile(whole, *preset.tiling, i), tile, i, writer), preset.textures);
    write_engine_files(tile, i, writer);
    writer.log.progress((i + 1.0) / static_cast<double>(writer.plan.parts.size()));
  }
  if (!std::ranges::all_of(writer.plan.parts, &Part::is_chosen)) {
    for (FlowFile& file : preset.textures.formats) file.result.error.reset();  // it is not that of the whole
  }
  preset.tiles = std::move(tiles);
}

/// A few at a time, each to its own textures or to its place in the atlas, which is returned.
FinishedField write_frames(const Frames& frames, const FinishSettings& settings, Pace pace, Preset& preset,
                           Writer& writer) {
  const std::optional<Flipbook>& book = preset.flipbook;
  FinishedField atlas = book ? blank_atlas(*book) : FinishedField{};
  const auto make = [&](int i) {
    FlowField field = frames.solve(i);
    writer.write(field, i);
    if (*writer.job.output.level) writer.write(LevelImage{carry_under_banks(field), field.canvas, {field.canvas}}, i);
    FinishedField finished = finish(std::move(field), settings, pace);
    if (book) return std::pair(std::move(finished), std::vector<Compression>());
    return std::pair(FinishedField{}, write_textures(finished, preset, i, writer));
  };
  stream_in_order(frames.count(), frames_at_once(), 2 * frames_at_once(), make, [&](int i, const auto& made) {
    if (book) paste_frame(made.first, i, *book, atlas);
    add_compressions(made.second, preset.textures);
    writer.log.progress((i + 1.0) / frames.count());
  });
  if (book) add_compressions(write_textures(atlas, preset, kWhole, writer), preset.textures);
  return atlas;
}

void write_mesh(const FinishedField& finished, Preset& preset, Writer& writer) {
  const Job& job = writer.job;
  if (!job.canvas.mesh) return;
  if (!*job.canvas.mesh->in_vertices) preset.uv_set = job.canvas.mesh->uv_set;
  for (const OutputFile* file : writer.plan.made_by<Encoder<Model>>()) {
    const Model model = coloured_mesh(job, preset, finished, writer.log);
    writer.write(model);
    preset.mesh = {file->name, model.surface.origin, model.surface.origin_height};
  }
}

}  // namespace

std::vector<std::filesystem::path> write_outputs(const Job& job, Frames frames, const Site& site,
                                                 const Delivery& delivery, Log& log) {
  const OutputSpec& output = job.output;
  const bool strict = delivery.strict;
  Writer writer{job,
                log,
                plan_outputs(job, frames.timeline),
                {job.output_dir, inputs_of(job, delivery.witness)},
                output.tiles && !delivery.force};
  if (delivery.show) writer.plan.files.clear();
  Preset preset{job.name, find_engine(*output.engine), writer.plan.textures};
  preset.encoding = choose_encoding(preset.engine, output);
  preset.packs = choose_packs(output, preset.encoding);
  if (output.tiles) preset.tiling = lay_out_tiles(*output.tiles, preset.engine, frames.canvas);
  if (frames.timeline && frames.timeline->kind == Timeline::Kind::kFlipbook) {
    preset.flipbook = lay_out_flipbook(output.flipbook, frames.canvas, job.canvas.size.given, frames.count(), log);
    frames = frames_of_flipbook(frames, *preset.flipbook);
  }
  preset.timeline = frames.timeline;
  FinishSettings settings = finish_settings(job.finish, frames.canvas);
  const Look look = read_look(job.material);
  settings.travel_time = is_molten(job.material, look);

  // Of a timeline, the middle frame gives the material and the previews, at the pace of all.
  std::optional<Pace> pace;
  if (frames.timeline) {
    stop_if_warned(job, strict, log);
    log.stage("measure");
    pace = measure_frames(frames, settings, log);
  }
  FlowField field = frames.solve(frames.count() / 2);
  stop_if_warned(job, strict, log);
  if (delivery.solved) delivery.solved(field);
  if (!*output.preview) field.ground.reset();
  if (!writer.plan.made_by<FieldWriter>().empty()) log.stage("field");
  writer.write(field);
  write_for_level(field, site, preset, writer);

  if (!frames.timeline) log.stage("finish");
  FinishedField finished = fit_to_mesh(job.canvas, finish(std::move(field), settings, pace), log);
  preset.canvas = finished.field.canvas;
  preset.max_speed = finished.max_speed;
  preset.max_bank_distance = finished.max_bank_distance;
  preset.material = choose_material(job.material, look, preset.engine, finished, log);
  if (!finished.moves) warn_of_stillness(job, log);
  stop_if_warned(job, strict, log);

  log.stage("write");
  FinishedField atlas;
  if (pace) {
    atlas = write_frames(frames, settings, *pace, preset, writer);
  } else if (preset.tiling) {
    write_tiles(finished, preset, writer);
  } else {
    add_compressions(write_textures(finished, preset, kWhole, writer), preset.textures);
  }
  write_mesh(finished, preset, writer);
  writer.write(preset);
  write_engine_files(preset, kWhole, writer);
  report_compression(preset.textures, log);
  stop_if_warned(job, strict, log);

  if (writer.wants<Preview>() || delivery.show) {
    log.stage("preview");
    if (finished.field.ground && !*output.terrain) carve_shown(*finished.field.ground, site.network);
    Preview preview{
        job, preset, finished, preset.flipbook ? atlas : finished, textured_mesh(job.canvas, frames.canvas.space),
        look};
    if (delivery.show) {
      delivery.show(preview, site);
    } else {
      preview.still = draw_still(finished, look, job.name);
      preview.written = &writer.outputs;
      writer.write(preview);
    }
  }
  std::vector<std::filesystem::path> written = writer.outputs.commit();
  log.stage("");
  return written;
}

}  // namespace flowbake
