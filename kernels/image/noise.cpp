#include "kernels/image/noise.hpp"

#include <cstddef>

namespace flowbake {
namespace {

struct Knots {
  int first = 0;
  std::array<float, 4> weights{};
};

Knots knots_at(int cell, int cells, int lattice) {
  const double position = ((cell % cells + cells) % cells + 0.5) * lattice / cells;
  const auto t = static_cast<float>(position - static_cast<int>(position));
  const float s = 1 - t;
  return {static_cast<int>(position),
          {s * s * s / 6, (4 - 3 * t * t * (1 + s)) / 6, (4 - 3 * s * s * (1 + t)) / 6, t * t * t / 6}};
}

}  // namespace

TilingNoise::TilingNoise(int width, int height, int lattice_columns, int lattice_rows, uint32_t seed)
    : height_(height), lattice_columns_(lattice_columns), lattice_rows_(lattice_rows), seed_(seed) {
  for (int x = 0; x < width; ++x) {
    const Knots knots = knots_at(x, width, lattice_columns);
    span_ends_.resize(knots.first + 1, x);
    span_ends_.back() = x + 1;
    for (size_t k = 0; k < 4; ++k) weights_[k].push_back(knots.weights[k]);
  }
}

void TilingNoise::row(int y, float* out) const {
  const Knots down = knots_at(y, height_, lattice_rows_);
  std::vector<float> line(lattice_columns_ + 3);
  for (int k = 0; k < 4; ++k) {
    const int lattice_row = (down.first + k) % lattice_rows_;
    for (int i = 0; i < lattice_columns_; ++i) line[i] += down.weights[k] * hash_to_unit(i, lattice_row, seed_);
  }
  for (int i = 0; i < 3; ++i) line[lattice_columns_ + i] = line[i % lattice_columns_];
  const auto& [first, second, third, fourth] = weights_;
  int x = 0;
  for (size_t span = 0; span < span_ends_.size(); ++span) {
    const std::array knot{line[span], line[span + 1], line[span + 2], line[span + 3]};
    for (const int end = span_ends_[span]; x < end; ++x) {
      out[x] = (knot[0] * first[x] + knot[2] * third[x]) + (knot[1] * second[x] + knot[3] * fourth[x]);
    }
  }
}

}  // namespace flowbake
