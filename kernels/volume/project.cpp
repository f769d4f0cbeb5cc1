#include "kernels/volume/project.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "kernels/volume/block_velocity.hpp"
#include "kernels/volume/liquid_surface.hpp"
#include "kernels/volume/shoreline.hpp"

namespace flowbake {
namespace {

constexpr int kColumns = kBlockSide * kBlockSide;
constexpr float kThinnestSmoke = 1e-3F;  // of the frame's densest
constexpr float kUnknown = -INFINITY;    // a level set where it has no voxels

struct Column {
  float east = 0;
  float north = 0;
  float depth = 0;  // cells; 0 where it is dry
  float top = 0;    // of the fluid, in layers
  float spray = 0;
  float inside = 0;  // also where it is dry: how far the column reaches into a level set, or its amount of particles
};

using Columns = std::array<Column, kColumns>;

/// A weighted mean of velocities.
struct Mean {
  double east = 0;
  double north = 0;
  double weight = 0;

  void add(const BlockVelocity& block, int i, double share) {
    share *= block.known[i];
    east += share * block.east[i];
    north += share * block.north[i];
    weight += share;
  }
  [[nodiscard]] Column column(double depth, float top, float spray = 0) const {
    const double scale = weight > 0 ? 1 / weight : 0;
    return {static_cast<float>(east * scale), static_cast<float>(north * scale), static_cast<float>(depth), top, spray};
  }
};

/// An unbroken run of fluid in a column, in layers.
struct Body {
  int bottom = 0;
  int top = -1;
  float thickness = 0;
  float above = 0;  // the fill of the layer over `top`
  float spray = 0;  // the thickness of what was passed over on the way down to it
};

/// The highest run that is no mere drop beside the thickest. `fill` has an empty layer at each end.
Body find_body(std::span<const float> fill, float least_fill) {
  constexpr float kThickestDrop = 8;
  std::vector<Body> runs;
  float thickest = 0;
  for (int z = static_cast<int>(fill.size()) - 2; z > 0; --z) {
    if (fill[z] < least_fill) continue;
    Body run{.top = z, .thickness = fill[z + 1], .above = fill[z + 1]};
    for (; fill[z] >= least_fill; --z) run.thickness += fill[z];
    run.thickness += fill[z];
    run.bottom = z + 1;
    thickest = std::max(thickest, run.thickness);
    runs.push_back(run);
  }
  float spray = 0;
  for (Body& run : runs) {
    run.spray = spray;
    if (run.thickness >= std::min(kThickestDrop, thickest / 2)) return run;
    spray += run.thickness;
  }
  return {};
}

/// One pile of blocks, whose voxels are sampled when they are first needed.
class Pile {
 public:
  Pile(const FluidFrame& frame, const ProjectionSettings& settings, std::span<const Index3> blocks)
      : frame_(frame), settings_(settings), blocks_(blocks) {
    for (int c = 0; c < 3; ++c) {
      const double share = std::abs(frame.to_speed.rows[0][c]) + std::abs(frame.to_speed.rows[1][c]);
      if (frame.velocity[c] && share > 1e-6 * frame.to_speed.step(c)) components_[c].emplace(frame.velocity[c]);
    }
    if (frame.matter) matter_.emplace(frame.matter);
    if (frame.solid) solid_.emplace(frame.solid);
  }

  Columns project() {
    if (settings_.projection == Projection::kAverage && !is_liquid(frame_.kind)) return average_gas();
    read_fill();
    Columns columns;
    for (int column = 0; column < kColumns; ++column) {
      columns[column] = settings_.projection == Projection::kSlice ? slice(column) : project_body(column);
      columns[column].inside = inside_of(column, columns[column].depth > 0);
    }
    return columns;
  }

 private:
  void sample_velocity(int layer_block, BlockVelocity& out) {
    bool is_first = true;
    for (int c = 0; c < 3; ++c) {
      if (!components_[c]) continue;
      components_[c]->sample({blocks_[0][0], blocks_[0][1], layer_block}, samples_);
      add_component(samples_, static_cast<float>(frame_.to_speed.rows[0][c]),
                    static_cast<float>(frame_.to_speed.rows[1][c]), frame_.split, least_cover(c),
                    std::exchange(is_first, false), out);
    }
    if (!is_first) return;
    out = {};  // no component is horizontal
    out.known.fill(frame_.split ? 0 : 1);
  }

  /// Half a staggered cell's faces are enough in one grid. Separate grids have a face more, which is no cell. Coarse
  /// voxels stop short of the bank, so any one that is near must serve.
  [[nodiscard]] float least_cover(int component) const {
    if (matter_ && std::abs(frame_.velocity[component].to_lattice.determinant()) > 1.01) return 1e-6F;
    return frame_.split ? 0.75F : 0.49F;
  }

  const BlockVelocity& velocity_at(int layer) {
    const auto [entry, is_new] = velocities_.try_emplace(layer >> 3);
    if (is_new) sample_velocity(layer >> 3, entry->second);
    return entry->second;
  }

  static int offset_at(int column, int layer) { return column * kBlockSide + (layer & 7); }
  void add(Mean& mean, int column, int layer, double weight) {
    if (weight > 0) mean.add(velocity_at(layer), offset_at(column, layer), weight);
  }

  /// How much of each cell is fluid.
  void sample_fill(Index3 block, BlockValues& fill) {
    if (!matter_) {
      fill = velocity_at(block[2] * kBlockSide).known;
      return;
    }
    matter_->sample(block, samples_);
    if (frame_.kind != Matter::kLevelSet) {
      for (int i = 0; i < kBlockVoxels; ++i) fill[i] = std::min(1.0F, samples_.sum[i] * frame_.matter_scale);
      return;
    }
    BlockValues inside;
    for (int i = 0; i < kBlockVoxels; ++i) inside[i] = cells_inside(i);
    if (solid_) {
      solid_->sample(block, samples_);
      for (int i = 0; i < kBlockVoxels; ++i) inside[i] = std::min(inside[i], -cells_inside(i));
    }
    for (int i = 0; i < kBlockVoxels; ++i) fill[i] = std::clamp(0.5F + inside[i], 0.0F, 1.0F);
    note_deepest(block[2], inside);
  }

  [[nodiscard]] float cells_inside(int i) const {
    return samples_.cover[i] < 0.49F ? kUnknown : -samples_.sum[i] / samples_.cover[i] * frame_.matter_scale;
  }

  void note_deepest(int layer_block, const BlockValues& inside) {
    for (int z = 0; z < kBlockSide; ++z) {
      if (settings_.projection == Projection::kSlice && layer_block * kBlockSide + z != sliced_layer()) continue;
      for (int column = 0; column < kColumns; ++column) {
        deepest_[column] = std::max(deepest_[column], inside[offset_at(column, z)]);
      }
    }
  }

  [[nodiscard]] float inside_of(int column, bool wet) const {
    if (frame_.kind == Matter::kLevelSet) {
      constexpr float kBarely = 1e-6F;
      if (wet) return std::max(deepest_[column], kBarely);
      return deepest_[column] == kUnknown ? 0 : std::min(deepest_[column], -kBarely);
    }
    if (settings_.projection == Projection::kSlice) return wet ? 1 : 0;
    const auto first = fill_.begin() + column * layers_;
    return std::accumulate(first, first + layers_, 0.0F);
  }

  [[nodiscard]] float least_fill() const {
    constexpr float kTwoParticles = 0.2F;  // of the usual eight
    if (frame_.kind == Matter::kParticles) return kTwoParticles;
    return frame_.kind == Matter::kDensity ? kThinnestSmoke : 0.5F;
  }

  /// Smoke can fill whole piles, so its blocks are used and dropped one by one.
  Columns average_gas() {
    // Whole blocks are added up, in vectors, and their eight layers only at the end.
    PileSums sums{};
    sums.height.fill(-INFINITY);
    BlockVelocity velocity;
    BlockValues density;
    for (const Index3 block : blocks_) {
      sample_velocity(block[2], velocity);
      if (matter_) sample_fill(block, density);
      add_filled(velocity, matter_ ? density : velocity.known, kThinnestSmoke,
                 static_cast<float>(block[2] * kBlockSide), sums);
    }
    Columns columns;
    for (int column = 0; column < kColumns; ++column) {
      const auto total = [&](const BlockValues& values) {
        return std::accumulate(&values[offset_at(column, 0)], &values[offset_at(column, 0)] + kBlockSide, 0.0);
      };
      float top = -INFINITY;
      for (int z = 0; z < kBlockSide; ++z)
        top = std::max(top, sums.height[offset_at(column, z)] + static_cast<float>(z));
      const Mean mean{total(sums.velocity.east), total(sums.velocity.north), total(sums.velocity.known)};
      columns[column] = mean.column(total(sums.cells), top + 0.5F);
    }
    return columns;
  }

  void read_fill() {
    base_ = blocks_.front()[2] * kBlockSide - 1;
    layers_ = (blocks_.back()[2] + 1) * kBlockSide + 1 - base_;
    fill_.assign(static_cast<size_t>(layers_) * kColumns, 0);
    deepest_.fill(kUnknown);
    BlockValues fill;
    for (const Index3 block : blocks_) {
      sample_fill(block, fill);
      for (int column = 0; column < kColumns; ++column) {
        std::copy_n(&fill[column * kBlockSide], kBlockSide, &fill_[column * layers_ + block[2] * kBlockSide - base_]);
      }
    }
  }

  [[nodiscard]] float fill_at(int column, int layer) const {
    return layer >= base_ && layer < base_ + layers_ ? fill_[column * layers_ + layer - base_] : 0;
  }

  /// Under a full band of particles lies liquid with none. Its velocity goes on, and a few cells further into the bed.
  int hidden_layers(int column, const Body& body) {
    constexpr int kBandLayers = 3;
    constexpr int kExtrapolatedLayers = 4;
    if (!frame_.band_floor || body.top - body.bottom + 1 < kBandLayers) return 0;
    int layer = body.bottom - 1;
    while (layer >= *frame_.band_floor && velocity_at(layer).known[offset_at(column, layer)] > 0) --layer;
    const int count = body.bottom - 1 - layer;
    return layer < *frame_.band_floor ? count : std::max(0, count - kExtrapolatedLayers);
  }

  Body body_of(int column) {
    Body body = find_body(std::span(fill_).subspan(static_cast<size_t>(column) * layers_, layers_), least_fill());
    if (body.thickness == 0) return body;
    body.bottom += base_;
    body.top += base_;
    const int hidden = hidden_layers(column, body);
    body.bottom -= hidden;
    body.thickness += static_cast<float>(hidden);
    if (frame_.kind == Matter::kDensity) body.thickness = static_cast<float>(body.top - body.bottom + 1);
    return body;
  }

  /// Smoke has no surface, so its last layer counts as full.
  [[nodiscard]] float top_of(int column, const Body& body) const {
    const float last = frame_.kind == Matter::kDensity ? 1 : fill_at(column, body.top) + body.above;
    return static_cast<float>(body.top) - 0.5F + last;
  }

  Column project_body(int column) {
    const Body body = body_of(column);
    if (body.thickness == 0) return {};
    Mean mean;
    if (settings_.projection == Projection::kSurface) {
      // Half a cell under the surface, from cells that are liquid themselves.
      const float top_share = std::min(1.0F, fill_at(column, body.top) + body.above);
      add(mean, column, body.top, top_share);
      if (body.top > body.bottom) add(mean, column, body.top - 1, 1 - top_share);
    }
    if (mean.weight == 0) {
      for (int layer = body.bottom; layer <= body.top; ++layer) {
        add(mean, column, layer, layer == body.top ? fill_at(column, layer) : 1);
      }
    }
    return mean.column(body.thickness, top_of(column, body), body.spray);
  }

  [[nodiscard]] int sliced_layer() const { return static_cast<int>(std::floor(settings_.slice_layer + 0.5)); }

  Column slice(int column) {
    const auto below = static_cast<int>(std::floor(settings_.slice_layer));
    const double past = settings_.slice_layer - below;
    const Body body = body_of(column);
    const int nearest = sliced_layer();
    const bool in_body = body.thickness > 0 && nearest >= body.bottom && nearest <= body.top;
    if (!in_body && fill_at(column, nearest) < least_fill()) return {};
    Mean mean;
    add(mean, column, below, 1 - past);
    add(mean, column, below + 1, past);
    return mean.column(body.thickness, top_of(column, body));
  }

  const FluidFrame& frame_;
  const ProjectionSettings& settings_;
  std::span<const Index3> blocks_;  // from the bottom up
  std::array<std::optional<VolumeSampler>, 3> components_;
  std::optional<VolumeSampler> matter_;
  std::optional<VolumeSampler> solid_;
  BlockSamples samples_{};
  std::map<int, BlockVelocity> velocities_;
  std::vector<float> fill_;                // column by column
  std::array<float, kColumns> deepest_{};  // cells inside a level set
  int base_ = 0;
  int layers_ = 0;
};

std::vector<Index3> blocks_with_fluid(const FluidFrame& frame, Window window) {
  std::vector<Index3> blocks = frame.matter ? lattice_blocks({&frame.matter, 1}) : lattice_blocks(frame.velocity);
  const Index3 low = Block::holding({window.x, window.y, 0});
  const Index3 high = Block::holding({window.x + window.width - 1, window.y + window.height - 1, 0});
  std::erase_if(blocks, [&](Index3 block) {
    return block[0] < low[0] || block[0] > high[0] || block[1] < low[1] || block[1] > high[1];
  });
  return blocks;
}

std::vector<std::span<const Index3>> piles_of(std::span<const Index3> blocks) {
  std::vector<std::span<const Index3>> piles;
  for (size_t begin = 0, end = 0; begin < blocks.size(); begin = end) {
    while (end < blocks.size() && blocks[end][0] == blocks[begin][0] && blocks[end][1] == blocks[begin][1]) ++end;
    piles.push_back(blocks.subspan(begin, end - begin));
  }
  return piles;
}

void store(const Columns& columns, Index3 block, const ProjectionSettings& settings, Water& water, Plane& inside) {
  for (int i = 0; i < kColumns; ++i) {
    const Column& column = columns[i];
    const int x = block[0] * kBlockSide + (i >> 3) - settings.window.x;
    const int y = settings.window.height - 1 - (block[1] * kBlockSide + (i & 7) - settings.window.y);
    if (!water.wet.contains(x, y)) continue;
    if (column.inside != 0) inside.touch(x, y) = column.inside;
    if (column.depth == 0) continue;
    water.east.touch(x, y) = column.east;
    water.north.touch(x, y) = column.north;
    water.depth.touch(x, y) = static_cast<float>(column.depth * settings.cell[2]);
    water.level.touch(x, y) = static_cast<float>(settings.height_of_layer_0 + column.top * settings.cell[2]);
    water.wet.touch(x, y) = 1;
    if (column.spray > 0) water.foam.touch(x, y) = std::min(1.0F, column.spray);
  }
}

}  // namespace

Water project(const FluidFrame& frame, const ProjectionSettings& settings) {
  const std::vector<Index3> blocks = blocks_with_fluid(frame, settings.window);
  const std::vector<std::span<const Index3>> piles = piles_of(blocks);
  std::vector<Columns> columns(piles.size());
  parallel_for(static_cast<int>(piles.size()), [&](int i) { columns[i] = Pile(frame, settings, piles[i]).project(); });
  Water water(settings.window.width, settings.window.height);
  Plane inside = water.wet.blank();
  for (size_t i = 0; i < piles.size(); ++i) store(columns[i], piles[i].front(), settings, water, inside);
  if (!is_liquid(frame.kind)) return water;
  if (frame.kind == Matter::kParticles) close_pinholes(water);
  if (settings.projection != Projection::kSlice) remove_drops(water);
  add_churn_foam(water, {settings.cell[0], settings.cell[1]});
  if (frame.kind == Matter::kParticles) inside = inside_of_particles(water.wet, inside);
  return with_soft_banks(water, inside);
}

Volume count_particles(std::span<const Particle> particles, const Affine3& to_lattice, int64_t& lost) {
  constexpr double kFarthest = 1 << 20;  // a particle that has blown up must not overflow an index
  Volume counts;
  for (const Particle& particle : particles) {
    const Vector3 at = to_lattice({particle[0], particle[1], particle[2]});
    if (!(std::abs(at[0]) + std::abs(at[1]) + std::abs(at[2]) < kFarthest)) {
      ++lost;
      continue;
    }
    const auto nearest = [&](int axis) { return static_cast<int>(std::floor(at[axis] + 0.5)); };
    ++*counts.touch({nearest(0), nearest(1), nearest(2)});
  }
  return counts;
}

float full_count(const Volume& counts) {
  std::map<float, double> particles;  // by the count of their cell
  double left = 0;
  for (const auto& [index, block] : counts.blocks) {
    for (const float count : std::span(block.values, kBlockVoxels)) {
      if (count == 0) continue;
      particles[count] += count;
      left += count / 2;
    }
  }
  for (const auto& [count, number] : particles) {
    left -= number;
    if (left <= 0) return count;
  }
  return 1;
}

}  // namespace flowbake
