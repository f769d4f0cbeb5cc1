// time_filters FILE SIDE: prints the least seconds that the blur, the distance transform and a plain copy take.
// The file holds three square planes of floats: east, north and wet.
#include <chrono>
#include <fstream>
#include <iostream>
#include <limits>
#include <string>

#include "kernels/grid.hpp"
#include "kernels/image/confined_filter.hpp"
#include "kernels/image/distance.hpp"

namespace {

using flowbake::Grid;
using flowbake::Plane;

Plane read_plane(std::istream& file, Grid<float>& dense) {
  file.read(reinterpret_cast<char*>(dense.data()), static_cast<std::streamsize>(dense.cells().size_bytes()));
  Plane plane(dense.width(), dense.height());
  for (int y = 0; y < dense.height(); ++y) {
    for (int x = 0; x < dense.width(); ++x) {
      if (dense(x, y) != 0) plane.touch(x, y) = dense(x, y);
    }
  }
  return plane;
}

void print_fastest(const std::function<void()>& work) {
  double least = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::cout << least << '\n';
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 2;
  std::ifstream file(words[1], std::ios::binary);
  Grid<float> dense(std::stoi(words[2]), std::stoi(words[2]));
  const Plane east = read_plane(file, dense);
  const Plane north = read_plane(file, dense);
  const Plane wet = read_plane(file, dense);
  Grid<float> copy = dense.clone();
  print_fastest([&] {
    for (const Plane* part : {&east, &north}) flowbake::blur_within_water(*part, wet, {4, 4});
  });
  print_fastest([&] { flowbake::distance_to_dry(wet, {1, 1}, false); });
  print_fastest([&] { std::ranges::copy(dense.cells(), copy.data()); });
  return file && std::ranges::equal(dense.cells(), copy.cells()) ? 0 : 1;
}
