#pragma once

#include <string>

#include "bake/field/encode.hpp"
#include "bake/field/timeline.hpp"
#include "bake/write/engine.hpp"
#include "bake/write/flipbook.hpp"
#include "bake/write/material.hpp"

namespace flowbake {

/// All that the writers of textures, presets and engine files share about one bake.
struct Delivery {
  std::string name;
  Engine engine;
  Encoding encoding;
  FinishedField finished;  // of a sequence or flipbook, the middle frame, with the pace of all
  Material material;
  std::optional<Timeline> timeline{};
  std::optional<Flipbook> flipbook{};
};

/// The textures' file names, as the preset gives them. Of a sequence, the first frame's.
struct TextureNames {
  std::string flow;
  std::string aux;
};

}  // namespace flowbake
