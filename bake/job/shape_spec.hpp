#pragma once

#include <array>

#include "bake/job/keyed.hpp"
#include "kernels/geometry.hpp"

namespace flowbake {

enum class Axes : uint8_t { kZUp, kYUp, kUnity, kUnreal };
template <>
inline constexpr auto kWordsFor<Axes> = std::to_array({"z-up", "y-up", "unity", "unreal"});

/// Moves a file: by x and y in map coordinates, and up in metres.
struct Shift {
  Point across;
  double up = 0;
};

/// A vector file or a mesh, and how it lies on the map.
struct VectorFileSpec : Stated {
  Keyed<std::filesystem::path> path;
  Keyed<std::string> layer;
  Keyed<std::string> where;
  Keyed<std::string> crs;
  Keyed<double> scale;
  Keyed<Axes> axes;
  Keyed<Shift> origin;
};

/// Has a circle, a line, a polygon or a path, which may also name a mask image.
struct ShapeSpec : VectorFileSpec {
  Keyed<std::array<double, 3>> circle;
  Keyed<Polyline> line;
  Keyed<Polyline> polygon;
};

struct MeshSpec : VectorFileSpec {
  Keyed<int> uv_set;
  Keyed<bool> in_vertices;  // or else in a texture
  Keyed<int> padding;
};

struct CanvasSpec {
  Keyed<std::vector<int>> size;  // the longer side, or the width and height
  Keyed<std::array<double, 4>> bounds;
  Keyed<MeshSpec> mesh;
  Keyed<bool> wrap;
};

}  // namespace flowbake
