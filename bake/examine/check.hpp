// What spoils a flowmap, whichever tool made it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bake/field/encode.hpp"

namespace flowbake {

/// A texture under examination. Colours are codes from 0 to 255, which need not be whole.
struct Specimen {
  std::string name;
  std::string format;
  std::string preset;  // the file that explained it, if any
  Grid<float> red;
  Grid<float> green;
  Grid<float> blue;     // empty if the format has none
  Grid<float> opacity;  // 0 to 1; may be empty
  std::vector<std::string> colour_chunks;
  Encoding encoding;
  bool eight_bit = true;
  bool finely_compressed = false;  // as BC5, BC7 or ASTC, which suit flow
  bool blue_is_mask = false;

  [[nodiscard]] int width() const { return red.width(); }
  [[nodiscard]] int height() const { return red.height(); }
  /// Red and green, with 1 for full speed.
  [[nodiscard]] Point vector(int x, int y) const { return {(red(x, y) - 128) / 127.0, (green(x, y) - 128) / 127.0}; }
  /// The same with x to the right and y downward.
  [[nodiscard]] Point on_image(int x, int y) const;
  /// False for 127 and 128 alike.
  [[nodiscard]] bool moves(int x, int y) const {
    return std::abs(red(x, y) - 127.5F) > 0.51F || std::abs(green(x, y) - 127.5F) > 0.51F;
  }
};

/// Some of a texture's texels.
struct Marks {
  Grid<uint8_t> texels;  // empty for the file as a whole
  size_t count = 0;
  Window box;
  std::array<int, 2> first{};
};

struct Flaw {
  std::string id;
  bool is_fault = false;  // else advice
  std::string cause;
  std::string effect;
  std::string remedy;
  Marks marks{};
};

/// Takes the encoding from a preset beside the texture, if there is one.
Specimen read_specimen(const std::filesystem::path& path);

/// Faults, then advice.
std::vector<Flaw> find_flaws(const Specimen& specimen);

std::string flaws_as_text(const Specimen& specimen, const std::vector<Flaw>& flaws);
std::string flaws_as_json(const Specimen& specimen, const std::vector<Flaw>& flaws);
Grid<Rgb> draw_flaws(const Specimen& specimen, const std::vector<Flaw>& flaws);

}  // namespace flowbake
