#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

namespace flowbake {

/// A dense image whose row 0 is the northern edge. Moves, but is copied only by clone().
template <typename T>
class Grid {
 public:
  Grid() = default;
  /// Leaves the cells unset, so that the threads that fill them also pay for the first touch.
  Grid(int width, int height) : width_(width), height_(height), cells_(new T[size()]) {}
  Grid(int width, int height, T value) : Grid(width, height) { std::fill_n(data(), size(), value); }

  [[nodiscard]] Grid clone() const {
    Grid copy(width_, height_);
    std::copy_n(data(), size(), copy.data());
    return copy;
  }

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] size_t size() const { return static_cast<size_t>(width_) * height_; }
  [[nodiscard]] bool empty() const { return !cells_; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * width_ + x; }

  T* data() { return cells_.get(); }
  [[nodiscard]] const T* data() const { return cells_.get(); }
  T* row(int y) { return data() + index(0, y); }
  [[nodiscard]] const T* row(int y) const { return data() + index(0, y); }
  std::span<T> cells() { return {data(), size()}; }
  [[nodiscard]] std::span<const T> cells() const { return {data(), size()}; }
  T& operator[](size_t i) { return cells_[i]; }
  const T& operator[](size_t i) const { return cells_[i]; }
  T& operator()(int x, int y) { return cells_[index(x, y)]; }
  const T& operator()(int x, int y) const { return cells_[index(x, y)]; }

 private:
  int width_ = 0;
  int height_ = 0;
  std::unique_ptr<T[]> cells_;
};

}  // namespace flowbake
