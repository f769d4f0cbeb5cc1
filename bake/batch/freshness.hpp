// Whether a job's outputs are those that baking it would give.
#pragma once

#include <string>
#include <vector>

#include "bake/field/sketch.hpp"
#include "bake/pipeline/job_files.hpp"
#include "bake/pipeline/stage.hpp"

namespace flowbake {

/// All that a bake depended on, and what it gave. It holds no absolute path, so it is valid wherever the job moves.
struct Record {
  struct File {
    std::string name;  // from the job's folder; of an output, from the output folder
    Fingerprint print;
  };

  std::string program;
  std::string identity;
  std::vector<Digest> keys;  // this and the files are sorted by name
  std::vector<File> inputs;
  Sightings seen;  // the other files that the readers opened or looked for
  std::vector<File> outputs;
  std::vector<File> leftovers;  // outputs of earlier bakes in this place
  std::vector<std::string> warnings;
  uint64_t peak_memory = 0;
};

class Freshness {
 public:
  Freshness(const Job& job, const JobInputs& inputs, const Cache& cache, Fingerprints& fingerprints);

  /// Why the job has to be baked; empty if it does not.
  [[nodiscard]] const std::string& reason() const { return reason_; }
  /// What the last bake in this place took; 0 if that is not known.
  [[nodiscard]] uint64_t peak_memory() const { return last_.peak_memory; }
  /// The inputs that have been read, to save another process from reading them again.
  [[nodiscard]] Sightings inputs() const;

  /// These four are for a job that is up to date, or whose bake has been remembered.
  [[nodiscard]] std::vector<std::filesystem::path> outputs() const;
  [[nodiscard]] Sightings leftovers() const;
  [[nodiscard]] Sightings seen() const { return placed_in(job_->path.parent_path(), record_.seen); }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return record_.warnings; }

  /// Has to listen while the job is baked.
  [[nodiscard]] std::unique_ptr<Witness> witness(const InputFiles& named) const;
  /// For the job's stages. It refers to this object, and has no cache where changes to the inputs cannot be seen.
  [[nodiscard]] StageStore stage_store(const JobInputs& inputs, const Witness& witness, Cache& cache) const;

  void remember_bake(const std::vector<std::filesystem::path>& outputs, std::vector<std::string> warnings,
                     const Witness& witness, Cache& cache);
  /// Keeps the water of this bake, and returns that of the last.
  std::optional<Sketch> exchange_sketch(Sketch sketch, Cache& cache) const;
  /// For a job that is up to date: saves the next run from reading large files that have not changed.
  void remember_check(Cache& cache);

 private:
  [[nodiscard]] bool inputs_held_still(const Witness& witness) const;
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string place_key() const;
  [[nodiscard]] std::filesystem::path path_of(const Record::File& output) const;
  std::string adopt(const Record& earlier, std::vector<std::string> changes);
  void carry_leftovers();

  const Job* job_;
  Fingerprints* fingerprints_;
  std::vector<std::filesystem::path> input_paths_;  // of record_.inputs
  Record last_;
  Record record_;
  std::string reason_;
  bool trackable_ = true;
  uint64_t bytes_read_ = 0;
};

}  // namespace flowbake
