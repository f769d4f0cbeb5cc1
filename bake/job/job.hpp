#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bake/job/flowmap_spec.hpp"
#include "bake/job/output_spec.hpp"
#include "bake/job/pattern_spec.hpp"
#include "bake/job/shape_spec.hpp"
#include "bake/job/sim_spec.hpp"
#include "bake/job/spline_spec.hpp"
#include "bake/job/terrain_spec.hpp"
#include "bake/job/tile_choice.hpp"

namespace flowbake {

/// Tells a cache whether some keys have changed. It is the same wherever the job moves with its inputs.
struct Digest {
  std::string name;  // dotted
  std::string hash{};
  std::vector<std::filesystem::path> paths{};  // the inputs that the keys name
};

using SourceSpec = std::variant<TerrainSpec, SplineSpec, SimSpec, PatternSpec, FlowmapSpec>;

/// A source, and how it is laid on those before it.
struct LayerSpec : Stated {
  std::string type;
  SourceSpec source;
  Digest digest;     // of `source`
  Keyed<bool> adds;  // or else covers
  Keyed<double> weight;
  Keyed<ShapeSpec> mask;
};

struct EditSpec : ShapeSpec {
  Keyed<double> radius;
  Keyed<double> feather;
  Keyed<double> speed;
  Keyed<double> steer;
  Keyed<double> swirl;
  Keyed<double> foam;
  Keyed<bool> dry;
};

struct Job {
  int version = 0;
  std::string name;
  CanvasSpec canvas;
  std::vector<LayerSpec> layers;
  std::vector<ShapeSpec> obstacles;
  std::vector<EditSpec> edits;
  FinishSpec finish;
  MaterialSpec material;
  OutputSpec output;
  std::optional<TileChoice> chosen;  // if it is not to write all its files

  std::filesystem::path path;  // the job file, or the bare input
  std::filesystem::path output_dir;
  std::filesystem::path sub_folder;             // of the job file, within the folder that was searched
  std::vector<std::filesystem::path> files;     // the job file, and those that it extends
  std::vector<std::filesystem::path> guarded;   // inputs that its keys do not name, which no output may replace
  std::vector<Digest> keys;                     // all but the output folder, sorted by name
  std::shared_ptr<const struct Value> written;  // for print_job

  /// Throws Error if the job has no such tiles.
  void choose(const TileChoice& choice);
  /// Its name, with the tiles that it is to write. Bakes of one place and name take turns, and share a record.
  [[nodiscard]] std::string claim() const { return chosen ? name + "/" + chosen->text() : name; }
  /// Whether any source is a cache with this `time`.
  [[nodiscard]] bool has_time(SimTime time) const;
  /// The first source of a type, or null.
  template <typename Spec>
  [[nodiscard]] const Spec* first_source() const {
    for (const LayerSpec& layer : layers) {
      if (const Spec* source = std::get_if<Spec>(&layer.source)) return source;
    }
    return nullptr;
  }
  /// A file's path from the job's folder, which is the same however the job was named on the command line.
  [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;
};

/// A value from the command line, which wins over the files.
struct Override {
  std::string flag;   // as the user typed it, for messages: "--size"
  std::string key;    // "canvas.size"; "sources.*.method" goes to every source that takes the key
  std::string value;  // JSON, or else plain text
};

/// The key of the Override that stands for `--for-level`.
inline constexpr std::string_view kLevelOutputs = "output.{level,terrain,surface,rivers}";

/// Reads a job file and those that it extends. Throws Error at the first fault, or UsageError if a flag caused it.
/// Relative paths start at `folder`, if that is given.
Job read_job(const std::filesystem::path& file, const std::vector<Override>& overrides,
             const std::filesystem::path& folder = {});

/// The same, as if the file held this text.
Job parse_job(std::string_view text, const std::filesystem::path& file);

/// What the job takes from those that it extends, as JSON with paths from its own folder.
std::string print_inherited(const Job& job);

/// The text of a job file with one source.
std::string job_text_for(const std::filesystem::path& input, const std::string& source_type);

/// The job that bakes one input file as a source of the given type.
Job job_for_input(const std::filesystem::path& input, const std::string& source_type,
                  const std::vector<Override>& overrides);

/// The job as a file that gives the same bake, with its defaults filled in. Paths from the command line stay as typed,
/// and those from files become absolute.
std::string print_job(const Job& job);

}  // namespace flowbake
