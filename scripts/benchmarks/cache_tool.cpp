// Makes the caches of the example and the benchmark, and is the benchmark's peer. suite_cache.py builds it.
//
//   cache_tool example FOLDER   cache_tool sheet FOLDER SIDE FRAMES   cache_tool read FILE...
#include <algorithm>
#include <cmath>
#include <complex>
#include <iostream>
#include <numbers>

#include "tests/support/volumes.hpp"

namespace {

using flowbake::test::TestGrid;
using flowbake::test::Triple;
using Kind = TestGrid::Kind;

constexpr double kTurn = 2 * std::numbers::pi;

std::string frame_name(const std::string& stem, int frame) {
  return stem + "." + std::to_string(10000 + frame).substr(1) + ".vdb";
}

/// Y up: water circles a pond with a rock in it, and a small eddy rides round once in the frames.
void write_example(const std::filesystem::path& folder) {
  constexpr int kFrames = 8;
  constexpr double kVoxel = 0.25;
  using Place = std::complex<double>;
  const auto place = [=](int i, int k) { return Place(i - 19.5, k - 19.5) * kVoxel; };
  const auto distance = [=](int i, int j, int k) {
    const Place at = place(i, k);
    const double shore = 4.2 + 0.25 * std::sin(3 * std::arg(at));
    const double height = (j - 5.5) * kVoxel;
    return std::max({height, 0.4 * (std::abs(at) - shore) - 0.3 * height, -1 - height, 0.8 - std::abs(at)});
  };
  for (int frame = 1; frame <= kFrames; ++frame) {
    const auto velocity = [=](int i, int j, int k) -> std::optional<Triple> {
      if (distance(i, j, k) > kVoxel) return {};
      const auto swirl = [](Place from, double core) { return Place(0, -1) * from / (std::norm(from) + core * core); };
      const Place eddy = std::polar(2.5, -kTurn * frame / kFrames);
      const Place flow = 3.0 * swirl(place(i, k), 1) - 1.2 * swirl(place(i, k) - eddy, 0.5);
      return Triple{flow.real(), 0, flow.imag()};
    };
    const auto surface = [=](int i, int j, int k) -> std::optional<Triple> {
      if (distance(i, j, k) > kVoxel) return {};
      return Triple{distance(i, j, k)};
    };
    TestGrid vel{"vel", Kind::kVector, velocity, {40, 8, 40}, {kVoxel, kVoxel, kVoxel}, {-4.875, -1.375, -4.875}};
    vel.half = true;
    TestGrid level_set = vel;
    level_set.name = "surface";
    level_set.kind = Kind::kLevelSet;
    level_set.value = surface;
    flowbake::test::write_vdb(folder / frame_name("pond", frame), {vel, level_set});
  }
}

/// A heaving sheet that fills a tenth of a cube, with staggered full floats.
void write_sheet(const std::filesystem::path& folder, int side, int frames) {
  const double scale = side / 256.0;
  for (int frame = 1; frame <= frames; ++frame) {
    std::vector<double> wave(2 * side + 40);
    for (size_t i = 0; i < wave.size(); ++i) wave[i] = std::sin(0.05 * static_cast<double>(i) / scale + 0.13 * frame);
    const auto velocity = [&](int i, int j, int k) -> std::optional<Triple> {
      if (std::abs(j / scale - 128 - 50 * (wave[i / 2] + wave[k / 3 + 40])) > 12.8) return {};
      return Triple{1 + wave[k + j] * wave[i], 0.2 * wave[i + k] * wave[j], wave[i + j] * wave[k]};
    };
    flowbake::test::write_vdb(folder / frame_name("sheet", frame),
                              {{"vel", Kind::kStaggered, velocity, {side, side, side}, {0.1, 0.1, 0.1}}});
  }
}

void read_all(const std::vector<std::string>& files) {
  flowbake::test::VdbCounts last;
  for (const std::string& file : files) last = flowbake::test::read_vdb(file);
  std::cout << last.active_voxels << " voxels, " << last.bytes << " bytes in the last frame\n";
}

}  // namespace

int main(int count, char** words) {
  const std::string command = count > 2 ? words[1] : "";
  if (command == "example") {
    write_example(words[2]);
  } else if (command == "sheet" && count == 5) {
    write_sheet(words[2], std::stoi(words[3]), std::stoi(words[4]));
  } else if (command == "read") {
    read_all({words + 2, words + count});
  } else {
    std::cerr << "usage: cache_tool example FOLDER | sheet FOLDER SIDE FRAMES | read FILE...\n";
    return 2;
  }
}
