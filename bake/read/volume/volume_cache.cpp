// A series of volumes, projected onto one lattice that covers them all.
#include <algorithm>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/field/regrid.hpp"
#include "bake/read/raster/raster.hpp"
#include "bake/read/volume/blender_domain.hpp"
#include "bake/read/volume/sim_cache.hpp"
#include "bake/read/volume/volume_frame.hpp"
#include "kernels/in_order.hpp"
#include "kernels/volume/shoreline.hpp"

namespace flowbake {
namespace {

SimProjection projection_for(const SimSpec& source, Matter kind, Log& log) {
  using enum SimProjection;
  if (source.project == kSlice && !source.height) {
    fail("{}: a slice needs its height. Add height, in metres.", source.project.place);
  }
  if (source.project && source.project != kSlice) {
    name_idle_keys({&source.height}, Severity::kWarning,
                   R"(has no effect unless project is "slice". Remove one of the two.)", log);
  }
  return source.project.value_or(source.height ? kSlice : is_liquid(kind) ? kSurface : kAverage);
}

std::string format_of(const VolumeFrame& frame, const std::string& extension) {
  if (extension == ".fga") return "Unreal vector field";
  if (extension == ".vf") return "Unity vector field";
  return frame.from_blender() ? "OpenVDB from Blender" : "OpenVDB";
}

class VolumeCache : public SimCache {
 public:
  VolumeCache(const std::filesystem::path& path, SimSpec source, const Space* space, Log& log)
      : source_(std::move(source)), files_(find_frame_files(path, source_)), origin_(source_.origin.value_or(Shift{})) {
    first_ = find_first();
    VolumeFrame first(files_[first_].path, source_);
    is_liquid_ = is_liquid(first.choice().kind);
    const SimProjection projection = projection_for(source_, first.choice().kind, log);
    describe(first, projection);
    tell_assumptions(first, log);
    to_ground_ = first.lattice_to_ground();
    const Survey all = survey(first);
    const Box cells = cells_within(all.reach.empty() ? first.reach(to_ground_.inverse()) : all.reach, to_utf8(path));
    layout_.empty_frames = all.empty_frames;
    if (!all.empty_frames.empty()) {
      log.note(fmt::format("{}: {} of {} frames hold no fluid, the first being {}; they count as dry.", to_utf8(path),
                           all.empty_frames.size(), files_.size(), all.empty_frames.front()));
    }
    settle_time(first, all.frame_seconds, log);
    settings_.window = {static_cast<int>(cells.low[0]), static_cast<int>(cells.low[1]),
                        static_cast<int>(cells.high[0] - cells.low[0]) + 1,
                        static_cast<int>(cells.high[1] - cells.low[1]) + 1};
    settings_.cell = {to_ground_.step(0), to_ground_.step(1), to_ground_.step(2)};
    settings_.height_of_layer_0 = to_ground_({0, 0, 0})[2] + origin_.up;
    const Box ground = cells.grown(0.5).through(to_ground_);
    place_canvas(ground, space != nullptr ? *space : Space{});
    if (projection == SimProjection::kSurface) settings_.projection = Projection::kSurface;
    if (projection == SimProjection::kSlice) place_slice(ground);
  }

  [[nodiscard]] const SimLayout& layout() const override { return layout_; }
  [[nodiscard]] std::string file_of(int frame) const override { return to_utf8(files_[frame].path); }

  [[nodiscard]] SimFrame read(int frame) const override {
    std::optional<VolumeFrame> volumes = VolumeFrame::with_fluid(files_[frame].path, source_);
    if (!volumes) return {{layout_.canvas.width, layout_.canvas.height}};
    const FluidFrame fluid = volumes->load(to_ground_.inverse(), scene_fps_);
    return {project(fluid, settings_), volumes->bad_voxels()};
  }

  [[nodiscard]] Water draw(Water water, const Canvas& canvas) const override {
    // A soft bank is sharpened after it is interpolated, and before it is averaged.
    const bool magnifies = canvas.spacing().coarsest() < layout_.canvas.spacing().coarsest();
    if (is_liquid_ && !magnifies) sharpen_banks(water);
    water = regrid(std::move(water), layout_.canvas, canvas);
    if (is_liquid_ && magnifies) sharpen_banks(water);
    return water;
  }

 private:
  /// What the frames' headers tell.
  struct Survey {
    Box reach;
    std::vector<int> empty_frames;
    std::vector<double> frame_seconds;
  };

  /// The frame that the others are measured by: the first that moves, else the first with fluid, else the first.
  [[nodiscard]] int find_first() const {
    std::optional<int> still;
    for (int i = 0; i < std::ssize(files_); ++i) {
      std::optional<VolumeFrame> frame = VolumeFrame::with_fluid(files_[i].path, source_);
      if (frame && frame->has_velocity_voxels()) return i;
      if (frame && !still) still = i;
    }
    return still.value_or(0);
  }

  void describe(const VolumeFrame& first, SimProjection projection) {
    const GridChoice& choice = first.choice();
    for (const FrameFile& file : files_) layout_.frames.push_back(file.number);
    for (const GridInfo& grid : first.grids()) layout_.grids.push_back(describe_grid(grid));
    layout_.format = format_of(first, extension_of(files_.front().path));
    layout_.velocity = choice.velocity_name;
    if (choice.matter) layout_.surface = first.grids()[*choice.matter].name;
    layout_.axes = word_for(first.axes());
    layout_.from_blender = first.from_blender();
    layout_.projection = word_for(projection);
  }

  void tell_assumptions(const VolumeFrame& first, Log& log) const {
    const std::string file = file_of(first_);
    const std::string extension = extension_of(files_.front().path);
    if (!first.choice().usual_name) {
      log.note(fmt::format("{}: taking {}, the only vector grid, for the velocity.", file, layout_.velocity));
    }
    if (first.lacks_blender_config()) {
      log.warn(fmt::format("{}: is missing, so the domain's corner is put at (0, 0). Copy the whole cache folder.",
                           to_utf8(blender_config_of(files_[first_].path))));
    }
    if (extension == ".vf" && !source_.voxel_size) {
      log.note(fmt::format("{}: states no bounds; assuming voxels of size 1. Set voxel_size if they are not.", file));
    }
    if (source_.axes || first.from_blender()) return;
    if (extension == ".vdb") {
      log.note(fmt::format("{}: assuming Y up, metres and seconds, as in Houdini. Else set axes.", file));
    } else {
      log.warn(fmt::format("{}: states no axes; assuming y-up, in metres. If it was made for {}, set axes to \"{}\".",
                           file, extension == ".vf" ? "Unity" : "Unreal", extension == ".vf" ? "unity" : "unreal"));
    }
  }

  /// A cache from Blender holds only its time scale over its frame rate, so one of the two must be stated or guessed.
  void settle_time(const VolumeFrame& first, const std::vector<double>& frame_seconds, Log& log) {
    const std::optional<double> seconds = first.frame_seconds();
    layout_.fps = source_.fps.value_or((seconds ? usual_frame_rate(*seconds) : std::nullopt).value_or(kUsualFps));
    const bool scaled_by_hand = !source_.fps && *source_.velocity_scale != 1;
    if (!scaled_by_hand) scene_fps_ = layout_.fps;
    layout_.speed_scale = first.speed_scale(scene_fps_);
    if (!seconds || frame_seconds.empty()) return;
    layout_.time_scale = scaled_by_hand ? 1 : blender_time_scale(*seconds, layout_.fps);
    const auto [shortest, longest] = std::ranges::minmax(frame_seconds);
    const double low = blender_time_scale(shortest, layout_.fps);
    const double high = blender_time_scale(longest, layout_.fps);
    if (low == 1 && high == 1) return;
    const std::string scale =
        high < 1.01 * low ? fmt::format("{:.3g}", low) : fmt::format("{:.3g} to {:.3g}", low, high);
    const std::string found =
        fmt::format("{}: at {:g} frames a second, the domain's time scale is {}", file_of(first_), layout_.fps, scale);
    if (source_.fps) {
      log.note(found + ", and speeds are multiplied by it.");
    } else if (scaled_by_hand) {
      log.note(found + "; taking velocity_scale in its place. Set fps to apply both.");
    } else {
      log.warn(found + ", and speeds are multiplied by it. That frame rate is a guess: set fps to the scene's.");
    }
  }

  /// Opens every frame, so that a bad one is found before any work is done.
  [[nodiscard]] Survey survey(const VolumeFrame& first) const {
    constexpr int kBatch = 256;
    const auto survey_one = [&](int i) {
      Survey one;
      std::optional<VolumeFrame> frame = VolumeFrame::with_fluid(files_[i].path, source_);
      if (!frame) return Survey{{}, {files_[i].number}, {}};
      if (frame->choice().kind != first.choice().kind || frame->axes() != first.axes()) {
        fail("{}: does not hold the same grids as {}. Bake the cache again, or set frames or surface_grid.", file_of(i),
             file_of(first_));
      }
      if (frame->lacks_blender_config() != first.lacks_blender_config()) {
        fail("{}: is missing, although other frames have theirs. Copy the whole cache folder.",
             to_utf8(blender_config_of(files_[first.lacks_blender_config() ? first_ : i].path)));
      }
      one.reach = frame->reach(to_ground_.inverse());
      if (const std::optional<double> seconds = frame->frame_seconds()) one.frame_seconds = {*seconds};
      return one;
    };
    Survey all;
    stream_in_order(static_cast<int>(files_.size()), frames_at_once(), kBatch, survey_one, [&](int, const Survey& one) {
      all.reach.add(one.reach);
      std::ranges::copy(one.empty_frames, std::back_inserter(all.empty_frames));
      std::ranges::copy(one.frame_seconds, std::back_inserter(all.frame_seconds));
    });
    return all;
  }

  /// The first and last cells.
  [[nodiscard]] Box cells_within(Box cells, const std::string& name) const {
    if (cells.empty()) {
      fail("{}: the grid {} has no voxels. Choose frames in which the fluid moves.", name, layout_.velocity);
    }
    for (int i = 0; i < 3; ++i) {
      cells.low[i] = std::ceil(cells.low[i]);
      cells.high[i] = std::max(cells.low[i], std::floor(cells.high[i]));
      if (cells.high[i] - cells.low[i] < limits::kVolumeSide) continue;
      fail("{}: the frames span {:.0f} voxels, past the limit of {}. Crop stray voxels, or resample it coarser.", name,
           cells.high[i] - cells.low[i] + 1, limits::kVolumeSide);
    }
    return cells;
  }

  void place_canvas(const Box& ground, const Space& space) {
    const Spacing unit = space.metres_per_unit;
    const Bounds bounds{origin_.across.x + ground.low[0] / unit.x, origin_.across.y + ground.low[1] / unit.y,
                        origin_.across.x + ground.high[0] / unit.x, origin_.across.y + ground.high[1] / unit.y};
    layout_.canvas = {settings_.window.width, settings_.window.height, bounds, space};
  }

  void place_slice(const Box& ground) {
    const double height = *source_.height - origin_.up;
    if (height < ground.low[2] || height > ground.high[2]) {
      fail("{}: {} m is outside the volume. Choose a height from {:g} to {:g}.", source_.height.place, *source_.height,
           ground.low[2] + origin_.up, ground.high[2] + origin_.up);
    }
    const double margin = 0.499 * settings_.cell[2];
    const double inside = std::clamp(height, ground.low[2] + margin, ground.high[2] - margin);
    settings_.projection = Projection::kSlice;
    settings_.slice_layer = to_ground_.inverse()({0, 0, inside})[2];
  }

  SimSpec source_;
  std::vector<FrameFile> files_;
  Shift origin_;
  int first_ = 0;
  bool is_liquid_ = false;
  std::optional<double> scene_fps_;  // which gives Blender's time scale
  Affine3 to_ground_;                // from the lattice
  ProjectionSettings settings_;
  SimLayout layout_;
};

}  // namespace

std::unique_ptr<SimCache> open_volume_cache(const std::filesystem::path& path, const SimSpec& source,
                                            const Space* space, Log& log) {
  return std::make_unique<VolumeCache>(path, source, space, log);
}

}  // namespace flowbake
