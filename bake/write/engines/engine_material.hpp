#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bake/write/delivery.hpp"

namespace flowbake {

/// A texture file, and how to import it.
struct EngineTexture {
  std::string file;
  bool srgb = false;
  bool repeat = false;
  bool mipmaps = false;
  bool ours = true;     // or else the job's material.properties name it
  bool shared = false;  // by the tiles of a set
};

/// A uniform of the shader, with its value.
struct Parameter {
  enum class Kind : uint8_t { kNumber, kVector, kColour, kTexture };

  std::string name;
  Kind kind = Kind::kNumber;
  std::array<double, 4> value{};  // colours are sRGB
  EngineTexture texture;          // white if it has no file
};

/// A bake's material, in terms that every engine shares.
struct EngineMaterial {
  const Delivery* delivery;
  std::string name;
  std::string identity;
  std::filesystem::path folder;
  std::vector<Parameter> parameters;
  std::vector<EngineTexture> textures;   // each file once
  std::vector<EngineTexture> imports{};  // the files that need import settings from us, in the material or not
  bool haze = false;                     // it costs a copy of the screen, so its code is left out unless asked for

  [[nodiscard]] size_t index_of(const EngineTexture& texture) const;
  /// The identifier that follows `key` at the top of a file that is already in the output folder.
  [[nodiscard]] std::optional<std::string> earlier_value(const std::string& file, std::string_view key) const;
};

EngineMaterial describe_material(const Delivery& delivery, const TextureNames& textures, const std::string& identity,
                                 const std::filesystem::path& folder);

enum class ShaderLanguage : uint8_t { kGlsl, kHlsl };

/// Godot starts its clock again after this many seconds, and our Unreal material does the same.
constexpr double kClockWrap = 3600;

/// The flow maths, the clock and the surfaces, with no declarations of uniforms. `wrap` is 0 for an endless clock.
std::string shader_functions(ShaderLanguage language, double wrap);

}  // namespace flowbake
