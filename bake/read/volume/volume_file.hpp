// One frame of a simulation: an OpenVDB file, an Unreal .fga or a Unity .vf.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "kernels/volume/project.hpp"

namespace flowbake {

enum class GridKind : uint8_t { kScalar, kVector, kPoints, kOther };

struct GridInfo {
  std::string name;  // a repeated one is numbered: "density[1]"
  std::string type;  // "vec3s, half"
  GridKind kind = GridKind::kOther;
  bool staggered = false;
  bool level_set = false;
  bool local_vectors = false;       // they are in index space, not in the world's
  std::optional<Affine3> to_world;  // absent if the transform is not linear
  std::optional<Box> active;        // voxel centres, where the file states them
  std::optional<Index3> blender_resolution;
};

/// For one thread at a time. All of it throws Error if the file is damaged or past the limits.
class VolumeFile {
 public:
  virtual ~VolumeFile() = default;

  [[nodiscard]] virtual const std::vector<GridInfo>& grids() const = 0;
  /// A scalar or vector grid. In a level set, inactive voxels count too, and inactive tiles that lie inside.
  virtual Volume read_volume(size_t grid, bool as_level_set) = 0;
  /// In the grid's index space.
  virtual std::vector<Particle> read_particles(size_t grid) = 0;
};

// The formats, one a file.
std::unique_ptr<VolumeFile> open_vdb(const std::filesystem::path& path);
std::unique_ptr<VolumeFile> open_vector_field(const std::filesystem::path& path);

/// For open_vdb(), which owns the result.
extern "C" VolumeFile* flowbake_open_vdb(const std::filesystem::path& path);

}  // namespace flowbake
