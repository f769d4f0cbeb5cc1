#pragma once

#include <string>

#include "bake/field/encode.hpp"
#include "bake/write/engine.hpp"
#include "bake/write/material.hpp"

namespace flowbake {

/// All that the writers of textures, presets and engine files share about one bake.
struct Delivery {
  std::string name;
  Engine engine;
  Encoding encoding;
  FinishedField finished;
  Material material;
};

/// The textures' file names, as the preset gives them.
struct TextureNames {
  std::string flow;
  std::string aux;
};

}  // namespace flowbake
