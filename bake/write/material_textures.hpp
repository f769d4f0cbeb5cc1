#pragma once

#include <string>
#include <vector>

namespace flowbake {

/// A generated texture that lets a material look right with no other asset. All but the ramp tile and want mipmaps.
struct MaterialTexture {
  std::string suffix;                   // the file's name is the job's, then this: "_noise.png"
  std::vector<std::string> properties;  // those that it fills where the preset leaves them empty
  bool ramp = false;                    // sRGB and clamped; the others are data
  std::string png;
};

/// The same for every job, and made at the first call.
const std::vector<MaterialTexture>& material_textures();

}  // namespace flowbake
