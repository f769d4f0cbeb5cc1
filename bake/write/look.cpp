#include "bake/write/look.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "bake/field/embedded.hpp"
#include "bake/field/error.hpp"
#include "bake/field/limits.hpp"

namespace flowbake {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kBuiltIn = "water, lava or lava-ramp";
constexpr std::array kComputed{"_FlowStrength", "_Speed", "_FlowSpeed", "_FlowCycle", "_BaseMap_ST", "_FlowTexture_ST"};

bool is_numbers(const Json& value, size_t fewest, size_t most) {
  return value.is_array() && value.size() >= fewest && value.size() <= most &&
         std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_number(); });
}

double to_positive(const Json& value, const std::string& place) {
  if (!value.is_number() || value < 1e-3 || value > 1e6) fail("{}: must be a number from 0.001 to 1000000.", place);
  return value.get<double>();
}

Interval to_interval(const Json& value, double least, const std::string& place) {
  if (!is_numbers(value, 2, 2) || value[0] < least || value[1] < 1e-6 || value[0] > value[1] || value[1] > 1e6) {
    fail("{}: must be [low, high], in that order and from {:g} to 1000000.", place, least);
  }
  return {value[0].get<double>(), value[1].get<double>()};
}

ColourRamp to_ramp(const Json& value, const std::string& place) {
  const auto is_colour = [](const Json& item) {
    return is_numbers(item, 3, 3) &&
           std::all_of(item.begin(), item.end(), [](const Json& part) { return part >= 0 && part <= 1; });
  };
  if (!value.is_array() || value.empty() || !std::all_of(value.begin(), value.end(), is_colour)) {
    fail("{}: must be a list of [red, green, blue] colours, with parts from 0 to 1.", place);
  }
  return value.get<ColourRamp>();
}

Property to_property(const Json& value, const std::string& place) {
  if (value.is_null()) return {};
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (!is_numbers(value, 2, 4)) fail("{}: must be a number, a text, a list of 2 to 4 numbers, or null.", place);
  return value.get<std::vector<double>>();
}

void add_properties(const Json& object, const std::string& place, Properties& properties) {
  if (!object.is_object()) fail("{}: must be an object of shader properties.", place);
  for (const auto& item : object.items()) {
    if (std::ranges::find(kComputed, item.key()) != kComputed.end()) {
      fail("{}.{}: is computed for each bake. Set strength, flow_speed, flow_cycle or tile_size in the look instead.",
           place, item.key());
    }
    properties[item.key()] = to_property(item.value(), place + "." + item.key());
  }
}

void apply_key(const std::string& key, const Json& value, const std::string& place, Look& look) {
  if (key == "tile_size") {
    look.tile_size = to_positive(value, place);
  } else if (key == "max_stretch") {
    look.max_stretch = to_positive(value, place);
  } else if (key == "strength") {
    look.strength = to_interval(value, 1e-6, place);
  } else if (key == "flow_speed") {
    look.flow_speed = to_interval(value, 0, place);
  } else if (key == "flow_cycle") {
    look.flow_cycle = to_interval(value, 1e-6, place);
  } else if (key == "speed_colors") {
    look.speed_colours = to_ramp(value, place);
  } else if (key == "land_colors") {
    look.land_colours = to_ramp(value, place);
  } else if (key == "properties") {
    add_properties(value, place, look.properties);
  } else if (key != "extends") {
    fail(
        "{}: unknown key. A look takes extends, tile_size, max_stretch, strength, flow_speed, flow_cycle, "
        "speed_colors, land_colors and properties.",
        place);
  }
}

/// Null if there is none of that name.
Json built_in_look(const std::string& name) {
  const auto file = embedded_files().find("configs/looks/" + name + ".json");
  return file != embedded_files().end() ? Json::parse(file->second) : Json();
}

Look to_look(const Json& document, const std::string& file) {
  Look look;
  if (document.contains("extends")) {
    const Json& name = document["extends"];
    const Json parent = name.is_string() ? built_in_look(name.get<std::string>()) : Json();
    if (parent.is_null()) fail("{}: extends: names no built-in look. Use {}.", file, kBuiltIn);
    look = to_look(parent, file);
  }
  for (const auto& item : document.items()) apply_key(item.key(), item.value(), file + ": " + item.key(), look);
  return look;
}

Json read_look_file(const Setting& look) {
  const std::string name = to_utf8(look.path());
  std::error_code error;
  std::ifstream file;
  if (std::filesystem::is_regular_file(look.path(), error)) file.open(look.path(), std::ios::binary);
  if (!file.is_open()) {
    fail("{}: {} is neither a built-in look nor a file that can be read. Use {}, or check the path.", look.place(),
         name, kBuiltIn);
  }
  if (std::filesystem::file_size(look.path()) > limits::kJobBytes)
    fail("{}: is too large for a look. Check the path.", name);
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > limits::kJobNesting) fail("{}: is nested too deeply for a look. Check the path.", name);
    return true;
  };
  try {
    Json document = Json::parse(file, limit_depth, true, true);
    if (!document.is_object()) fail("{}: a look is a JSON object. Put its keys between braces.", name);
    document.emplace("extends", "water");
    return document;
  } catch (const Json::exception& fault) {
    const std::string_view text = fault.what();
    fail("{}: {}. Mend the JSON there.", name, text.substr(text.find(' ') + 1));
  }
}

}  // namespace

Look read_look(const Setting& look) {
  const Json built_in = built_in_look(look.text());
  const bool own = built_in.is_null();
  Look result = own ? to_look(read_look_file(look), to_utf8(look.path())) : to_look(built_in, look.text());
  result.name = own ? to_utf8(look.path().stem()) : look.text();
  return result;
}

}  // namespace flowbake
