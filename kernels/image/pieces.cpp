#include "kernels/image/pieces.hpp"

#include <cstdint>

#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

/// The weight, at a cell, of the piece from `begin` to `end` of a line. Those of all pieces add up to 1.
float share_of(int cell, int begin, int end, int cells, int fade) {
  const auto past = [&](int border) {
    return std::clamp(0.5F + (static_cast<float>(cell - border) + 0.5F) / static_cast<float>(fade), 0.0F, 1.0F);
  };
  return (begin == 0 ? 1 : past(begin)) - (end == cells ? 0 : past(end));
}

}  // namespace

int piece_side(const Grid<float>& values) {
  constexpr size_t kMostWhole = size_t{16385} * 16385;
  constexpr int kSide = 4096;
  return values.size() > kMostWhole ? kSide : std::max(values.width(), values.height());
}

std::vector<Window> pieces_of(const Grid<float>& values, int side) {
  const auto border = [side](int cells, int i) {
    return static_cast<int>(int64_t{cells} * i / ((cells + side - 1) / side));
  };
  std::vector<Window> pieces;
  for (int row = 0; row * side < values.height(); ++row) {
    for (int column = 0; column * side < values.width(); ++column) {
      const int x = border(values.width(), column);
      const int y = border(values.height(), row);
      pieces.push_back({x, y, border(values.width(), column + 1) - x, border(values.height(), row + 1) - y});
    }
  }
  return pieces;
}

void filter_in_pieces(Grid<float>& values, int side, const std::function<void(Grid<float>&)>& filter) {
  const std::vector<Window> pieces = pieces_of(values, side);
  if (pieces.size() == 1) return filter(values);
  const int margin = side / 32;
  Grid<float> change(values.width(), values.height());
  parallel_for(change.height(), [&](int y) { std::fill_n(change.row(y), change.width(), 0.0F); });
  for (const Window& own : pieces) {
    const int left = std::max(0, own.x - margin);
    const int top = std::max(0, own.y - margin);
    Grid<float> piece(std::min(values.width(), own.x + own.width + margin) - left,
                      std::min(values.height(), own.y + own.height + margin) - top);
    parallel_for(piece.height(), [&](int y) { std::copy_n(&values(left, top + y), piece.width(), piece.row(y)); });
    filter(piece);
    std::vector<float> across(piece.width());
    for (int x = 0; x < piece.width(); ++x) {
      across[x] = share_of(left + x, own.x, own.x + own.width, values.width(), margin);
    }
    parallel_for(piece.height(), [&](int y) {
      const float down = share_of(top + y, own.y, own.y + own.height, values.height(), margin);
      for (int x = 0; x < piece.width(); ++x) {
        change(left + x, top + y) += down * across[x] * (piece(x, y) - values(left + x, top + y));
      }
    });
  }
  parallel_blocks(0, values.size(), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) values[i] += change[i];
  });
}

}  // namespace flowbake
