#pragma once

#include <variant>

#include "bake/job/fluid.hpp"
#include "bake/job/shape_spec.hpp"
#include "bake/job/spline_spec.hpp"

namespace flowbake {

enum class RawType : uint8_t { kUnsigned, kSigned, kFloat };
template <>
inline constexpr auto kWordsFor<RawType> = std::to_array({"unsigned", "signed", "float"});

/// The layout of a raster with no header.
struct RawSpec : Stated {
  Keyed<std::array<int, 2>> size;
  Keyed<int> bits;
  Keyed<RawType> type;
  Keyed<bool> big_endian;
  Keyed<bool> south_first;
};

struct HeightTilesSpec : Stated {
  Keyed<bool> south_first;
  Keyed<bool> shared_borders;
};

enum class Nodata : uint8_t { kAuto, kNone };
template <>
inline constexpr auto kWordsFor<Nodata> = std::to_array({"auto", "none"});

using NodataSpec = Keyed<std::variant<double, Nodata>>;

enum class SeamMending : uint8_t { kAuto, kBridge, kKeep };
template <>
inline constexpr auto kWordsFor<SeamMending> = std::to_array({"auto", "bridge", "keep"});

struct HeightmapSpec : Stated {
  Keyed<std::filesystem::path> path;
  Keyed<std::array<double, 2>> cell_size;
  Keyed<double> height_scale;
  Keyed<std::array<double, 2>> height_range;
  Keyed<std::string> encoding;
  NodataSpec nodata;
  Keyed<SeamMending> seams;
  Keyed<bool> smooth_terraces;
  Keyed<bool> holes_drain;
  RawSpec raw;
  HeightTilesSpec tiles;
  Keyed<bool> on_vertices;
  Keyed<Shift> origin;
};

struct InflowSpec : ShapeSpec {
  Keyed<double> discharge;
};

struct OutletSpec : ShapeSpec {
  Keyed<double> level;
};

enum class TerrainMethod : uint8_t { kDrainage, kSlope, kSimulate, kNone };
template <>
inline constexpr auto kWordsFor<TerrainMethod> = std::to_array({"drainage", "slope", "simulate", "none"});

enum class SeaLevel : uint8_t { kAuto, kNone };
template <>
inline constexpr auto kWordsFor<SeaLevel> = std::to_array({"auto", "none"});

/// Manning's n, or a raster of it.
using Roughness = Keyed<std::variant<double, std::filesystem::path>>;

struct TerrainSpec : HeightmapSpec {
  Keyed<TerrainMethod> method;
  Keyed<std::variant<double, SeaLevel>> sea_level;
  Keyed<bool> wet_sea;
  Keyed<SplineSpec> rivers;
  Keyed<double> breach;
  Keyed<double> rain;  // mm/h
  Keyed<double> catchment;
  Keyed<std::vector<InflowSpec>> inflows;
  Keyed<std::vector<OutletSpec>> outlets;
  Roughness roughness;
  Keyed<Fluid> fluid;
};

}  // namespace flowbake
