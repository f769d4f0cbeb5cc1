#include "bake/examine/check.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace flowbake {
namespace {

using Verdict = std::optional<Flaw>;
constexpr bool kFault = true;
constexpr bool kAdvice = false;

template <typename Test>
Marks mark(const Specimen& map, const Test& test) {
  Marks marks{.texels = {map.width(), map.height()}, .box = {}};
  parallel_for(map.height(), [&](int y) {
    for (int x = 0; x < map.width(); ++x) marks.texels(x, y) = test(x, y) ? 1 : 0;
  });
  int left = map.width();
  int right = 0;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (marks.texels(x, y) == 0) continue;
      if (marks.count++ == 0) marks.first = {x, y};
      left = std::min(left, x);
      right = std::max(right, x);
      marks.box = {left, marks.first[1], right - left + 1, y - marks.first[1] + 1};
    }
  }
  return marks;
}

int whole_code(float code) { return static_cast<int>(std::clamp(code + 0.5F, 0.0F, 255.0F)); }

/// How often each pair of codes occurs.
struct Census {
  explicit Census(const Specimen& map) : total(map.red.size()) {
    for (size_t i = 0; i < total; ++i) ++pairs(whole_code(map.red[i]), whole_code(map.green[i]));
  }
  [[nodiscard]] size_t still() const { return pairs(127, 127) + pairs(127, 128) + pairs(128, 127) + pairs(128, 128); }
  /// The code of red (0) or green (1) that a share of the texels lie at or below.
  [[nodiscard]] int percentile(int channel, double share) const {
    size_t seen = 0;
    for (int code = 0; code < 255; ++code) {
      for (int other = 0; other < 256; ++other) seen += channel == 0 ? pairs(code, other) : pairs(other, code);
      if (static_cast<double>(seen) >= share * static_cast<double>(total)) return code;
    }
    return 255;
  }

  Grid<size_t> pairs{256, 256, 0};
  size_t total;
};

Verdict all_neutral(const Census& census) {
  if (census.still() < census.total) return {};
  return Flaw{"all-neutral", kFault, "Every texel is neutral.", "Nothing moves.",
              "Check that the right layer was exported, and that the bake's water lies inside its bounds."};
}

/// Where 128 goes when it is converted to sRGB, or from it.
bool is_gamma_grey(int code, int within) { return std::abs(code - 187) <= within || std::abs(code - 55) <= within; }

/// The grey that stands where neutral should: that of a background, or else the middle of a flow that runs all ways.
std::optional<int> false_neutral(const Specimen& map, const Census& census) {
  const auto commonest =
      static_cast<int>(std::ranges::max_element(census.pairs.cells()) - census.pairs.cells().begin());
  const int red = commonest % 256;
  const int green = commonest / 256;
  const size_t count = census.pairs[commonest];
  if (10 * census.still() > count) return {};
  if (std::abs(red - green) <= 1 && 20 * count > census.total) {
    // An even diagonal current is grey too, but it does not lie on land.
    const auto on_land = [&](int x, int y) { return map.blue(x, y) < 1 && whole_code(map.red(x, y)) == red; };
    if (map.blue_is_mask && 2 * mark(map, on_land).count > count) return red;
    const bool near_neutral = std::abs(red - 128) <= 12;
    const bool black_background = red == 0 && count < census.total;
    if (map.preset.empty() && (is_gamma_grey(red, 2) || near_neutral || black_background)) return red;
  }
  const int middle = census.percentile(0, 0.5);
  const auto spreads = [&](int channel) {
    return census.percentile(channel, 0.02) < middle - 30 && census.percentile(channel, 0.98) > middle + 30;
  };
  const bool centred = is_gamma_grey(middle, 4) && std::abs(census.percentile(1, 0.5) - middle) <= 4;
  return map.preset.empty() && centred && spreads(0) && spreads(1) ? std::optional(middle) : std::nullopt;
}

Verdict neutral_shifted(const Specimen& map, const Census& census) {
  const std::optional<int> found = false_neutral(map, census);
  if (!found) return {};
  const int grey = *found;
  const bool gamma = is_gamma_grey(grey, 4);
  return Flaw{"neutral-shifted",
              kFault,
              fmt::format("Still water is at {}, not 128{}.", grey, gamma ? ", as after an sRGB conversion" : ""),
              "Everything drifts diagonally, still water too.",
              gamma ? "Export it again as linear (non-colour) data, with no view transform."
                    : "Fill the background with (128, 128), and export it with no levels or colour correction.",
              mark(map, [&](int x, int y) {
                return std::abs(whole_code(map.red(x, y)) - grey) <= 1 &&
                       std::abs(whole_code(map.green(x, y)) - grey) <= 1;
              })};
}

Verdict colour_chunk(const Specimen& map) {
  if (map.format.find(" sRGB ") != std::string::npos) {
    return Flaw{"colour-chunk", kFault, "The file marks its texels as sRGB.",
                "The GPU turns 128 into 55, so everything drifts diagonally.", "Export it in a linear (UNORM) format."};
  }
  if (map.colour_chunks.empty()) return {};
  return Flaw{"colour-chunk", kFault, fmt::format("The PNG has colour chunks: {}.", fmt::join(map.colour_chunks, ", ")),
              "Importers and browsers that obey them change the codes, and the water drifts.",
              "Save it without gamma or a colour profile."};
}

Verdict alpha(const Specimen& map) {
  if (map.opacity.empty()) return {};
  Marks marks = mark(map, [&](int x, int y) { return map.opacity(x, y) < 0.998F; });
  if (marks.count == 0) return {};
  return Flaw{"alpha",
              kFault,
              "Alpha is below 1.",
              "Importers rewrite red and green under low alpha and weight mips by it, so the flow changes there.",
              "Save it as RGB. If the shader needs the alpha, turn off Fix Alpha Border in Godot, or Alpha Is "
              "Transparency in Unity.",
              std::move(marks)};
}

Verdict too_long(const Specimen& map) {
  // BC5 may move each code by a fourteenth of its block's range.
  const double limit = map.finely_compressed ? 1.2 : 1.01;
  Marks marks = mark(map, [&](int x, int y) {
    const Point about_half{map.red(x, y) / 127.5 - 1, map.green(x, y) / 127.5 - 1};
    return length(map.vector(x, y)) > limit && length(about_half) > limit;
  });
  if (marks.count == 0) return {};
  return Flaw{"too-long",
              kFault,
              fmt::format("Vectors are longer than {}.", limit),
              "The pattern stretches there, and runs faster on the diagonals than along the axes.",
              "Clamp each vector's length, not each channel. Baking it as a flowmap source does that.",
              std::move(marks)};
}

/// How far the step from the texel before (x, y) stands out from the steps on both sides. Capped, so that a few true
/// edges cannot outweigh the rest.
float step_at(const Specimen& map, int x, int y, int dx, int dy) {
  float step = 0;
  for (const Grid<float>* codes : {&map.red, &map.green}) {
    const auto at = [&](int i) { return (*codes)(x + i * dx, y + i * dy); };
    step += std::abs(1.5F * (at(0) - at(-1)) - 0.5F * (at(1) - at(-2)));
  }
  return std::min(step, 12.0F);
}

/// Whether steps along one axis are greater on most edges of blocks than in their middles.
bool steps_at_edges(const Specimen& map, int block, bool across) {
  const int lines = ((across ? map.width() : map.height()) - 2) / block;
  const int span = across ? map.height() : map.width();
  std::vector<double> edges(std::max(lines, 0));
  std::vector<double> middles(edges.size());
  std::vector<double> counts(edges.size());
  const int dx = across ? 1 : 0;
  const int dy = 1 - dx;
  parallel_for(static_cast<int>(edges.size()), [&](int line) {
    for (int i = 0; i < span; ++i) {
      const int x = across ? (line + 1) * block : i;
      const int y = across ? i : (line + 1) * block;
      if (!map.moves(x, y) && !map.moves(x - dx * block / 2, y - dy * block / 2)) continue;
      edges[line] += step_at(map, x, y, dx, dy);
      middles[line] += step_at(map, x - dx * block / 2, y - dy * block / 2, dx, dy);
      ++counts[line];
    }
  });
  int used = 0;
  int stepped = 0;
  for (size_t line = 0; line < edges.size(); ++line) {
    used += edges[line] + middles[line] > 0 ? 1 : 0;
    stepped += edges[line] > middles[line] ? 1 : 0;
  }
  const auto sum = [](const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); };
  return used >= 6 && 10 * stepped >= 7 * used && sum(edges) > 1.3 * sum(middles) &&
         sum(edges) - sum(middles) > 0.4 * sum(counts);
}

Verdict block_steps(const Specimen& map) {
  if (map.finely_compressed) return {};
  Flaw flaw{"block-steps", kFault, "", "The water moves in squares, and still water may creep.",
            "Go back to the original, and store it as PNG, BC5, BC7 or ASTC."};
  for (const int block : {4, 8}) {
    if (!steps_at_edges(map, block, true) || !steps_at_edges(map, block, false)) continue;
    flaw.cause = fmt::format("The flow steps every {} texels, as after DXT1, ETC or JPEG compression.", block);
    flaw.marks = mark(map, [&](int x, int y) {
      if (x < 2 || y < 2 || x + 1 >= map.width() || y + 1 >= map.height()) return false;
      return (x % block == 0 && step_at(map, x, y, 1, 0) > 2) || (y % block == 0 && step_at(map, x, y, 0, 1) > 2);
    });
    return flaw;
  }
  if (!map.format.starts_with("JPEG JFIF") && map.format.find(" DXT") == std::string::npos) return {};
  flaw.cause = fmt::format("It is {}, which stores colour coarsely and in blocks.", map.format);
  return flaw;
}

Verdict neutral_at_127(const Specimen& map, const Census& census) {
  const size_t low = census.pairs(127, 127);
  if (100 * low < census.total || low <= 2 * census.pairs(128, 128)) return {};
  return Flaw{"neutral-127",
              kAdvice,
              "Still water is at 127, not 128.",
              "It creeps at 0.4 to 0.8% of full speed.",
              "Decode it as (255 c - 127) / 127, or bake it as a flowmap source, which makes it 128.",
              mark(map, [&](int x, int y) { return whole_code(map.red(x, y)) == 127 && !map.moves(x, y); })};
}

Verdict banding(const Specimen& map, const Census& census) {
  constexpr int kFewCodes = 32;
  int low = 128;
  int high = 128;
  for (int i = 0; i < 256 * 256; ++i) {
    if (census.pairs[i] == 0) continue;
    low = std::min({low, i % 256, i / 256});
    high = std::max({high, i % 256, i / 256});
  }
  if (!map.eight_bit || std::max(128 - low, high - 128) >= kFewCodes) return {};
  return Flaw{"banding", kAdvice, fmt::format("Red and green use only the codes {} to {}.", low, high),
              "Speed and direction change in visible bands.",
              "Export it over the full range (in a bake, lower finish.max_speed), and lower the shader's strength."};
}

Verdict abrupt_turns(const Specimen& map) {
  const auto is_brisk = [&](int x, int y) {
    const bool unit = map.encoding.layout == Layout::kDirectionSpeed && !map.blue.empty();
    return (unit ? map.blue(x, y) / 255 : length(map.vector(x, y))) > 0.2;
  };
  Marks marks = mark(map, [&](int x, int y) {
    const auto opposes = [&](int u, int v) {
      return map.red.contains(u, v) && dot(map.vector(x, y), map.vector(u, v)) < 0 && is_brisk(u, v);
    };
    return is_brisk(x, y) && (opposes(x + 1, y) || opposes(x, y + 1));
  });
  if (marks.count < 8) return {};  // the eye of a whirl has a few
  return Flaw{"abrupt-turn",
              kAdvice,
              "The direction turns by more than 90 degrees from one texel to the next.",
              "The pattern tears along a line.",
              "Blur the flow there (in a bake, raise finish.blur), or slow it where currents meet.",
              std::move(marks)};
}

Verdict into_mask_edge(const Specimen& map) {
  if (!map.blue_is_mask) return {};
  const auto towards_land = [&](int x, int y) {
    if (x < 1 || y < 1 || x + 1 >= map.width() || y + 1 >= map.height() || map.blue(x, y) < 128) return Point{};
    Point fall;
    for (int i = -1; i <= 1; ++i) {
      fall = fall +
             Point{map.blue(x - 1, y + i) - map.blue(x + 1, y + i), map.blue(x + i, y - 1) - map.blue(x + i, y + 1)};
    }
    return length(fall) > 384 ? unit(fall) : Point{};
  };
  const auto aground = [&](double green_sign) {
    return mark(map, [&](int x, int y) {
      const Point flow{map.on_image(x, y).x, map.on_image(x, y).y * green_sign};
      return dot(flow, towards_land(x, y)) > std::max(0.4, 0.8 * length(flow));
    });
  };
  Marks marks = aground(1);
  if (map.preset.empty()) {  // green may point either way, so the kinder reading counts
    if (Marks other = aground(-1); other.count < marks.count) marks = std::move(other);
  }
  if (marks.count < 8) return {};
  return Flaw{"into-mask-edge",
              kAdvice,
              "The flow runs straight across the edge of the mask in blue.",
              "Water slides under the bank.",
              "Turn the flow along the bank, or fade it there (in a bake, raise finish.edge_fade).",
              std::move(marks)};
}

Verdict blue_at_zero(const Specimen& map) {
  if (map.blue.empty() || map.encoding.layout != Layout::kVelocity) return {};
  Marks marks = mark(map, [&](int x, int y) { return map.blue(x, y) < 0.5F && length(map.vector(x, y)) > 0.04; });
  if (marks.count < 8) return {};
  return Flaw{"blue-zero",
              kAdvice,
              "Blue is 0 under moving water.",
              "A shader that multiplies the flow by blue freezes there.",
              "For such a shader, fill blue with 255 wherever the water moves.",
              std::move(marks)};
}

/// Whether every `step`th texel, interpolated, gives the moving texels back to about a code.
bool survives_thinning(const Specimen& map, int step) {
  const int columns = (map.width() - 1) / step * step;
  const int rows = (map.height() - 1) / step * step;
  std::vector<std::array<size_t, 2>> counts(rows);  // moving, spoilt
  parallel_for(rows, [&](int y) {
    const int top = y - y % step;
    const double down = static_cast<double>(y - top) / step;
    for (int x = 0; x < columns; ++x) {
      if (!map.moves(x, y)) continue;
      const int left = x - x % step;
      const double along = static_cast<double>(x - left) / step;
      const auto in_row = [&](int v) { return map.vector(left, v) * (1 - along) + map.vector(left + step, v) * along; };
      ++counts[y][0];
      counts[y][1] += 127 * length(in_row(top) * (1 - down) + in_row(top + step) * down - map.vector(x, y)) > 2 ? 1 : 0;
    }
  });
  size_t moving = 0;
  size_t spoilt = 0;
  for (const auto& row : counts) {
    moving += row[0];
    spoilt += row[1];
  }
  return 100 * spoilt < moving;
}

Verdict oversized(const Specimen& map) {
  const int side = std::max(map.width(), map.height());
  int enough = 0;
  for (int step = 4; side / step >= 256 && survives_thinning(map, step); step *= 2) enough = side / step;
  if (enough == 0) return {};
  return Flaw{"oversized", kAdvice, fmt::format("It is {} texels across, but {} would hold its flow.", side, enough),
              "The same motion, for many times the memory.",
              fmt::format("Export it at {0} (in a bake, --size {0}), unless the mask needs the detail.", enough)};
}

}  // namespace

std::vector<Flaw> find_flaws(const Specimen& specimen) {
  std::vector<Flaw> flaws;
  const auto add = [&](Verdict verdict) {
    if (verdict) flaws.push_back(std::move(*verdict));
    return verdict.has_value();
  };
  const Census census(specimen);
  // With either of these, the vectors mean nothing.
  const bool unreadable = add(all_neutral(census)) || add(neutral_shifted(specimen, census));
  add(colour_chunk(specimen));
  add(alpha(specimen));
  add(block_steps(specimen));
  if (unreadable) return flaws;
  add(too_long(specimen));
  add(neutral_at_127(specimen, census));
  add(banding(specimen, census));
  add(abrupt_turns(specimen));
  add(into_mask_edge(specimen));
  add(blue_at_zero(specimen));
  add(oversized(specimen));
  return flaws;
}

}  // namespace flowbake
