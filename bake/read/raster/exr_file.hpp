#pragma once

#include <ImfInputFile.h>
#include <ImfStdIO.h>

#include <fstream>

#include "bake/base/error.hpp"

namespace flowbake {

/// We open it ourselves, since on Windows OpenEXR fails on a name with letters past U+FFFF.
struct ExrFile {
  explicit ExrFile(const std::filesystem::path& path)
      : bytes(path, std::ios::binary), stream(bytes, to_utf8(path).c_str()), image(stream) {}

  std::ifstream bytes;
  Imf::StdIFStream stream;
  Imf::InputFile image;
};

}  // namespace flowbake
