// Input past these is refused before memory is taken for it. docs/limits.md lists them for users.
#pragma once

#include <cstdint>

namespace flowbake::limits {

inline constexpr int64_t kRasterCells = int64_t{32769} * 32769;
inline constexpr int kRasterSide = 65535;
inline constexpr int kTextureSide = 16384;
inline constexpr int kWorldSide = 32768;  // texels, over all tiles
inline constexpr uint64_t kVectorTextBytes = 256 << 20;
inline constexpr uint64_t kVectorPoints = 5'000'000;
inline constexpr uint64_t kTableColumns = 16384;
inline constexpr uint64_t kDrawingElements = 1'000'000;
inline constexpr uint64_t kSceneNodes = 1'000'000;
inline constexpr uint64_t kSceneNesting = 100;
inline constexpr int kJobBytes = 16 << 20;
inline constexpr int kJobNesting = 32;
inline constexpr int kFinishTexels = 256;                   // blur and edge fade
inline constexpr int64_t kVolumeVoxels = int64_t{1} << 31;  // in one grid of one frame
inline constexpr int kVolumeSide = 16384;                   // voxels, over all frames
inline constexpr int64_t kVectorFieldVoxels = int64_t{512} * 512 * 512;
inline constexpr int kFrames = 100000;

}  // namespace flowbake::limits
