#include "bake/write/outputs.hpp"

#include "bake/field/error.hpp"
#include "bake/write/field_tiff.hpp"
#include "bake/write/finish_settings.hpp"
#include "bake/write/png.hpp"
#include "bake/write/preset.hpp"
#include "bake/write/preview/still.hpp"
#include "bake/write/textures.hpp"

namespace flowbake {
namespace {

/// Takes every text for a path: one that is none names no file, and so protects nothing.
void collect_inputs(const Setting& setting, std::vector<std::filesystem::path>& inputs) {
  if (setting.is_text() && setting.given()) inputs.push_back(setting.path());
  if (setting.is_array()) {
    for (const Setting& item : setting.items()) collect_inputs(item, inputs);
  }
  if (setting.is_object()) {
    for (const std::string& key : setting.keys()) {
      if (key != "properties") collect_inputs(setting[key], inputs);  // those may name our own textures
    }
  }
}

std::vector<std::filesystem::path> inputs_of(const Job& job) {
  std::vector<std::filesystem::path> inputs{job.path};
  collect_inputs(job.settings, inputs);
  return inputs;
}

std::string_view remedy_for_stillness(const Setting& source) {
  const Setting type = source["type"];
  if (type.is("terrain") && source["method"].is("none"))
    return R"(A terrain of the method "none" gives only heights. )";
  if (type.is("terrain"))
    return "Add inflows or rain, or lower catchment; check that the terrain has relief above sea_level. ";
  if (type.is("pattern")) return "Give the pattern a speed, and its banks room to flow in. ";
  if (type.is("flowmap")) return "Check that the texture is not neutral all over, and its mask_channel not black. ";
  if (type.is("spline")) return "Give the lines a speed or a discharge, and a width of more than a texel. ";
  return "Check that the input holds velocities. ";
}

void warn_of_stillness(const Job& job, const FinishedField& finished, Log& log) {
  if (finished.moves) return;
  std::string remedies;
  for (const Setting& source : job.settings["sources"].items()) {
    const std::string_view remedy = remedy_for_stillness(source);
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

}  // namespace

std::vector<std::filesystem::path> deliver(const Job& job, FlowField field, bool strict, Log& log) {
  const Setting output = job.settings["output"];
  const FinishSettings finish_settings = read_finish_settings(job.settings["finish"], field.canvas);
  const Look look = read_look(job.settings["material"]["look"]);
  stop_if_warned(job, strict, log);
  if (!output["preview"].flag()) field.ground.reset();

  OutputSet outputs(job.output_dir, inputs_of(job));
  if (output["field"].flag()) {
    log.stage("field");
    write_field_tiff(field, job.name + "_field.tif", outputs);
  }

  log.stage("finish");
  const Engine engine = find_engine(output["engine"]);
  Delivery delivery{job.name, engine, choose_encoding(engine, output), finish(std::move(field), finish_settings), {}};
  delivery.material = choose_material(job.settings["material"], look, engine, delivery.finished, log);
  warn_of_stillness(job, delivery.finished, log);
  stop_if_warned(job, strict, log);

  log.stage("write");
  const TextureNames textures = write_textures(delivery, output["formats"], outputs);
  outputs.write(job.name + ".material.json", encode_preset(delivery, textures));
  if (output["preview"].flag()) {
    log.stage("preview");
    outputs.write(job.name + "_preview.png", encode_png(draw_still(delivery.finished, look, job.name)));
  }
  std::vector<std::filesystem::path> written = outputs.commit();
  log.stage("");
  return written;
}

}  // namespace flowbake
