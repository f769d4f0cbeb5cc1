// `output.tiles`: one finished field, cut up.
#pragma once

#include "bake/job/job.hpp"
#include "bake/write/delivery.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

struct WrittenTiles {
  TextureNames names;       // with {x} and {y} for the tiles' numbers
  std::string preset_keys;  // a JSON object
};

/// Writes each tile's textures, and its material.
WrittenTiles write_tiles(const Job& job, const Delivery& delivery, OutputSet& outputs, Log& log);

}  // namespace flowbake
