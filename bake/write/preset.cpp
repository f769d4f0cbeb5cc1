#include "bake/write/preset.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

namespace flowbake {
namespace {

using Json = nlohmann::ordered_json;

/// `red` and `green` give the way in the image that a code above 128 points.
Json describe_encoding(const Encoding& encoding, double max_speed) {
  const char* across = encoding.red_left ? "left" : "right";
  const char* along = encoding.green_down ? "down" : "up";
  return {{"layout", encoding.layout == Layout::kVelocity ? "velocity" : "direction-speed"},
          {"red", encoding.swap_red_green ? along : across},
          {"green", encoding.swap_red_green ? across : along},
          {"neutral", 128},
          {"range", 127},
          {"max_speed", max_speed},
          {"srgb", false}};
}

Json describe_channels(const Encoding& encoding, const std::string& blue_file) {
  const Json blue = blue_file.empty() ? "flow.b" : blue_role(encoding) + ".r";
  const bool velocity = encoding.layout == Layout::kVelocity;
  return {{"mask", velocity ? blue : Json()},
          {"speed", velocity ? Json() : blue},
          {"foam", "aux.r"},
          {"bank_distance", "aux.g"},
          {"noise", "aux.b"}};
}

Json describe_textures(const Encoding& encoding, const TextureNames& textures) {
  Json files{{"flow", textures.flow}, {"aux", textures.aux}};
  if (!textures.blue.empty()) files[blue_role(encoding)] = textures.blue;
  return files;
}

Json describe_error(const FlowError& error, double max_speed) {
  const auto rounded = [](double value) { return std::round(value * 1e5) / 1e5; };
  return {{"mean_degrees", rounded(error.mean_degrees())},
          {"worst_degrees", rounded(error.worst_degrees())},
          {"mean_speed", rounded(error.mean_speed() * max_speed)},
          {"worst_speed", rounded(error.worst_speed() * max_speed)}};
}

Json describe_formats(const Delivery& delivery, const TextureNames& textures) {
  const std::string role = blue_role(delivery.encoding);
  Json formats = Json::object();
  for (const FlowFile& file : textures.formats) {
    Json& entry = formats[file.format];
    entry["textures"]["flow"] = file.flow;
    if (!file.blue.empty()) entry["textures"][role] = file.blue;
    entry["channels"][role] = describe_channels(delivery.encoding, file.blue)[role];
    entry["compression"] = file.compression;
    entry["levels"] = file.levels;
    if (file.error) entry["error"] = describe_error(*file.error, delivery.finished.max_speed);
  }
  return formats;
}

Json describe_packs(const Delivery& delivery, const TextureNames& textures) {
  Json packs = Json::object();
  for (size_t i = 0; i < textures.packs.size(); ++i) {
    const Pack& pack = delivery.textures.packs[i];
    const Json ways = describe_encoding(pack.packing.encoding, 0);
    Json& entry = packs[pack.name];
    entry["file"] = textures.packs[i];
    for (const Channel channel : pack.packing.channels) entry["channels"].push_back(name_of(channel));
    entry["flow_x"] = ways["red"];
    entry["flow_y"] = ways["green"];
    if (std::ranges::count(pack.packing.channels, Channel::kDepth) > 0) entry["max_depth"] = pack.packing.max_depth;
  }
  return packs;
}

Json describe_properties(const Properties& properties, const TextureNames& textures) {
  Json object = Json::object();
  for (const auto& [name, property] : properties) {
    std::visit([&, &key = name](const auto& value) { object[key] = value; }, property);
  }
  if (object["_FlowMap"] == "") object["_FlowMap"] = textures.flow;
  return object;
}

Json describe_flipbook(const Flipbook& book, const Timeline& timeline) {
  return {{"columns", book.columns},
          {"rows", book.rows},
          {"frames", book.frames},
          {"gutter", book.gutter},
          {"frame_size", {book.frame.width, book.frame.height}},
          {"atlas_size", {book.width(), book.height()}},
          {"fps", timeline.fps},
          {"loop", book.loop},
          {"blended_frames", book.blended},
          {"first", timeline.numbers.front()}};
}

Json describe_sequence(const Timeline& timeline, const TextureNames& first) {
  const auto pattern_of = [](const std::string& name) {
    return name.substr(0, name.rfind('_')) + "_####" + name.substr(name.rfind('.'));
  };
  const std::vector<int>& numbers = timeline.numbers;
  return {{"flow", pattern_of(first.flow)},
          {"aux", pattern_of(first.aux)},
          {"first", numbers.front()},
          {"last", numbers.back()},
          {"step", numbers.size() > 1 ? numbers[1] - numbers[0] : 1},
          {"frames", numbers.size()},
          {"fps", timeline.fps}};
}

/// One key a line with each list on its key's line, which reads and diffs better than one number a line.
std::string to_text(const Json& value, int indent) {
  if (!value.is_structured()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::vector<std::string> parts;
  for (const auto& item : value.items()) {
    const std::string key = value.is_object() ? fmt::format("{:{}}{}: ", "", indent + 2, to_text(item.key(), 0)) : "";
    parts.push_back(key + to_text(item.value(), value.is_object() ? indent + 2 : indent));
  }
  if (value.is_array()) return fmt::format("[{}]", fmt::join(parts, ", "));
  return fmt::format("{{\n{}\n{}}}", fmt::join(parts, ",\n"), std::string(indent, ' '));
}

}  // namespace

std::string encode_preset(const Delivery& delivery, const TextureNames& textures, std::string_view more_keys) {
  const Canvas& canvas = delivery.finished.field.canvas;
  Json preset{
      {"version", 1},
      {"name", delivery.name},
      {"engine", delivery.engine.name},
      {"look", delivery.material.look},
      {"textures", describe_textures(delivery.encoding, textures)},
      {"size", {canvas.width, canvas.height}},
      {"bounds", {canvas.bounds.xmin, canvas.bounds.ymin, canvas.bounds.xmax, canvas.bounds.ymax}},
      {"size_m", {canvas.size_in_metres().x, canvas.size_in_metres().y}},
      {"encoding", describe_encoding(delivery.encoding, delivery.finished.max_speed)},
      {"channels", describe_channels(delivery.encoding, textures.blue)},
      {"max_bank_distance", delivery.finished.max_bank_distance},
      {"tile_size", delivery.material.tile_size},
      {"properties", describe_properties(delivery.material.properties, textures)},
  };
  if (delivery.textures.formats != TextureChoices().formats) preset["formats"] = describe_formats(delivery, textures);
  if (!textures.packs.empty()) preset["packs"] = describe_packs(delivery, textures);
  if (delivery.flipbook) {
    preset["flipbook"] = describe_flipbook(*delivery.flipbook, *delivery.timeline);
  } else if (delivery.timeline) {
    preset["sequence"] = describe_sequence(*delivery.timeline, textures);
  }
  preset.update(Json::parse(more_keys));
  return to_text(preset, 0) + "\n";
}

}  // namespace flowbake
