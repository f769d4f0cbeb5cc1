#include "bake/read/texture/flow_texture.hpp"

#include "bake/base/error.hpp"
#include "bake/base/witness.hpp"
#include "bake/job/json_text.hpp"
#include "bake/read/raster/raster.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

// NAME.material.json for NAME_flow.* and NAME_flow16.*, or else an empty path.
fs::path preset_beside(const fs::path& texture) {
  const std::string stem = to_utf8(texture.stem());
  for (const std::string_view ending : {"_flow", "_flow16"}) {
    if (!stem.ends_with(ending)) continue;
    const fs::path preset =
        texture.parent_path() / to_path(stem.substr(0, stem.size() - ending.size()) + ".material.json");
    std::error_code ignored;
    if (fs::is_regular_file(consult(preset), ignored)) return preset;
  }
  return {};
}

void require(bool sound, const Value& preset, const char* key) {
  if (sound) return;
  fail("{}: is missing or not as flowbake writes it. Bake the preset again, or move it away from the texture.",
       preset.place(key));
}

Decoding decoding_of(const Value& preset) {
  const Value& encoding = preset["encoding"];
  const auto is_across = [](const std::string& way) { return way == "left" || way == "right"; };
  const bool swapped = is_across(encoding["green"].text);
  const std::string& across = encoding[swapped ? "green" : "red"].text;
  const std::string& along = encoding[swapped ? "red" : "green"].text;
  const std::string& layout = encoding["layout"].text;
  const double max_speed = encoding["max_speed"].number;
  require(is_across(across) && (along == "up" || along == "down"), preset, "encoding.red or encoding.green");
  require(layout == "velocity" || layout == "direction-speed", preset, "encoding.layout");
  require(max_speed > 0 && max_speed < 1e9, preset, "encoding.max_speed");
  return {
      {layout == "velocity" ? Layout::kVelocity : Layout::kDirectionSpeed, across == "left", along == "down", swapped},
      max_speed};
}

void place_by(const Value& preset, FlowTexture& texture) {
  const std::vector<Value>& edges = preset["bounds"].children;
  const std::vector<Value>& metres = preset["size_m"].children;
  const auto is_length = [](double length) { return length > 1e-9 && length < 1e10; };
  require(edges.size() == 4, preset, "bounds");
  const Bounds bounds{edges[0].number, edges[1].number, edges[2].number, edges[3].number};
  require(is_length(bounds.width()) && is_length(bounds.height()), preset, "bounds");
  require(metres.size() == 2 && is_length(metres[0].number) && is_length(metres[1].number), preset, "size_m");
  texture.canvas.bounds = bounds;
  texture.canvas.space.metres_per_unit = {metres[0].number / bounds.width(), metres[1].number / bounds.height()};
  texture.placed = true;
}

Grid<float> rescaled(Grid<float> values, double factor, double offset = 0) {
  parallel_blocks(0, values.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) values[i] = static_cast<float>(values[i] * factor + offset);
  });
  return values;
}

Grid<float> read_foam(const Value& preset, const Canvas& canvas, Log& log) {
  const Value& aux = preset["textures"]["aux"];
  std::error_code ignored;
  if (aux.kind != Value::Kind::kText || !fs::is_regular_file(consult(aux.path()), ignored)) return {};
  Raster raster = read_raster({aux.path(), aux.place("textures.aux"), {}}, log);
  if (raster.width() != canvas.width || raster.height() != canvas.height) {
    log.note(fmt::format("{}: its size is not the flow texture's, so its foam is left out.", raster.name));
    return {};
  }
  return rescaled(std::move(raster.bands[0].values), 1 / raster.samples.high);
}

// BC5 has no blue, so a bake puts its mask or speed in a second file.
Grid<float> read_blue_file(const Value& preset, const fs::path& texture, const FlowTexture& flow, Log& log) {
  const std::string role = flow.decoding.encoding.layout == Layout::kVelocity ? "mask" : "speed";
  const Value& file = preset["formats"][extension_of(texture).substr(1)]["textures"][role];
  require(file.kind == Value::Kind::kText, preset, "formats");
  Raster raster = read_raster({file.path(), preset.place("formats"), {}}, log);
  if (raster.width() != flow.canvas.width || raster.height() != flow.canvas.height) {
    fail("{}: its size is not that of {}. Bake both again.", raster.name, to_utf8(texture));
  }
  return std::move(raster.bands[0].values);
}

// Tools write still water as 127, as 128 or, in finer formats, as one half. The commonest of those is taken for it.
float guess_neutral(const FlowCodes& codes, float usual) {
  std::array<size_t, 3> counts{};
  for (const Grid<float>* channel : {&codes.red, &codes.green}) {
    for (const float code : channel->cells()) {
      const float halves = 2 * (code - 127);
      if (halves > -0.1F && halves < 2.1F && std::abs(halves - std::round(halves)) < 0.02F)
        ++counts[std::lround(halves)];
    }
  }
  const auto commonest = std::ranges::max_element(counts) - counts.begin();
  return counts[commonest] > 2 * counts[std::lround(2 * (usual - 127))] ? 127 + 0.5F * static_cast<float>(commonest)
                                                                        : usual;
}

bool holds_signed_vectors(const Raster& raster) {
  return !raster.samples.whole && std::min(raster.bands[0].range.low, raster.bands[1].range.low) < -0.01F;
}

FlowCodes take_codes(Raster& raster, bool is_signed) {
  const double factor = 255 / (raster.samples.high - raster.samples.low);
  const double offset = -raster.samples.low * factor;
  const auto vector_channel = [&](int band) {
    return rescaled(std::move(raster.bands[band].values), is_signed ? 127 / raster.samples.high : factor,
                    is_signed ? 128 : offset);
  };
  Grid<float> blue = raster.has_colour() ? rescaled(std::move(raster.bands[2].values), factor, offset)
                                         : Grid<float>(raster.width(), raster.height(), 255);
  return {vector_channel(0), vector_channel(1), std::move(blue), {}, {}};
}

void warn_of_clamping(const Raster& raster, bool is_signed, Log& log) {
  const ValueRange range{is_signed ? -1.0F : 0.0F, 1};
  const size_t count = raster.samples.whole ? 0 : count_outside(raster, 2, range);
  if (count == 0) return;
  log.warn(
      fmt::format("{}: {} values of red and green lie outside {:g} to 1, so a texture with its max_speed clamps them. "
                  "If they are velocities, with 0 for still water, set neutral to 0.",
                  raster.name, count, range.low));
}

/// The length of the longest of some signed vectors, or 1 if that is more.
double reach_of(const FlowCodes& codes) {
  double longest = 127;
  for (size_t i = 0; i < codes.red.size(); ++i) {
    longest = std::max(longest, length(Point{codes.red[i] - 128.0, codes.green[i] - 128.0}));  // NaN is passed over
  }
  return longest / 127;
}

void apply_keys(const FlowmapSpec& settings, Decoding& decoding) {
  decoding.encoding.green_down = settings.green_down.value_or(decoding.encoding.green_down);
  decoding.encoding.red_left = settings.red_left.value_or(decoding.encoding.red_left);
  if (settings.direction_speed) {
    decoding.encoding.layout = *settings.direction_speed ? Layout::kDirectionSpeed : Layout::kVelocity;
  }
  decoding.max_speed = settings.max_speed.value_or(decoding.max_speed);
  if (settings.neutral > 0) {
    decoding.neutral = static_cast<float>(*settings.neutral);
    decoding.loose_neutral = false;
  }
  decoding.range = std::min(decoding.neutral, 255 - decoding.neutral);
}

Grid<float> take_mask(const Keyed<MaskChannel>& channel, const FlowTexture& texture, Raster& raster) {
  const bool blue_is_speed = texture.decoding.encoding.layout == Layout::kDirectionSpeed;
  if (channel == MaskChannel::kAlpha) {
    if (raster.opacity.empty()) fail("{}: {} has no alpha. Choose \"blue\" or \"none\".", channel.place, raster.name);
    return std::move(raster.opacity);
  }
  if (channel == MaskChannel::kBlue && blue_is_speed) {
    fail("{}: in the layout direction-speed, blue is the speed. Choose \"alpha\" or \"none\".", channel.place);
  }
  const bool from_blue = channel ? channel == MaskChannel::kBlue : texture.placed && !blue_is_speed;
  return from_blue ? rescaled(texture.codes.blue.clone(), 1.0 / 255) : Grid<float>{};
}

void check_channels(const Raster& raster, const FlowmapSpec& settings, Log& log) {
  if (raster.bands.size() < 2) {
    fail("{}: is grey, but a flowmap needs red and green. Save it as RGB; a heightmap is a source of type \"terrain\".",
         raster.name);
  }
  if (!raster.has_colour() && (settings.direction_speed == true || settings.mask_channel == MaskChannel::kBlue)) {
    fail("{}: has no blue, to give a speed or a mask. Leave out layout and mask_channel.", raster.name);
  }
  if (raster.transform) {
    log.warn(
        fmt::format("{}: the georeferencing of a flowmap is not used. Remove it and set canvas.bounds.", raster.name));
  }
}

}  // namespace

FlowTexture read_flow_texture(const FlowmapSpec& settings, Log& log) {
  Raster raster = read_raster({*settings.path, settings.path.place, {}, true}, log);
  check_channels(raster, settings, log);
  FlowTexture texture;
  texture.canvas = {raster.width(), raster.height(), {0, 0, 1.0 * raster.width(), 1.0 * raster.height()}, {}};
  const bool is_velocity = settings.neutral == 0;
  const bool is_signed = is_velocity || holds_signed_vectors(raster);
  if (!is_velocity) warn_of_clamping(raster, is_signed, log);
  texture.codes = take_codes(raster, is_signed);
  Decoding& decoding = texture.decoding;

  const fs::path preset_path = preset_beside(*settings.path);
  if (!preset_path.empty()) {
    const Value preset = read_json(preset_path);
    decoding = decoding_of(preset);
    place_by(preset, texture);
    if (raster.format.ends_with("BC5")) texture.codes.blue = read_blue_file(preset, *settings.path, texture, log);
    texture.codes.foam = read_foam(preset, texture.canvas, log);
    log.note(
        fmt::format("{}: taking its bounds, encoding, max_speed and water mask from {}, unless the job gives them.",
                    raster.name, to_utf8(preset_path.filename())));
  } else if (!is_signed) {
    decoding.loose_neutral = raster.samples.high == 255;
    decoding.neutral = guess_neutral(texture.codes, decoding.loose_neutral ? 128 : 127.5F);
  }
  apply_keys(settings, decoding);
  texture.top_speed = decoding.max_speed * (is_velocity ? reach_of(texture.codes) : 1);
  texture.codes.wet = take_mask(settings.mask_channel, texture, raster);
  if (preset_path.empty()) {
    log.note(fmt::format(
        "{}: read with green {}, max_speed {:g} m/s and {}. Set green, max_speed or neutral if that is wrong.",
        raster.name, decoding.encoding.green_down ? "down" : "up", decoding.max_speed,
        is_signed ? "signed values" : fmt::format("neutral {:g}", decoding.neutral)));
  }
  return texture;
}

}  // namespace flowbake
