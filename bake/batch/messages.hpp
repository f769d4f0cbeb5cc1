// What a batch and its workers tell one another. Both are the same build.
#pragma once

#include "bake/batch/job_run.hpp"

namespace flowbake {

/// A job, which the worker loads for itself.
struct Order {
  std::filesystem::path file;
  std::filesystem::path sub_folder;
  std::vector<std::filesystem::path> guarded;
  Sightings known;
  bool force = false;  // which under --watch holds only at first
};

struct Instruction {
  int threads = 1;  // from now on, also for the job at hand
  std::optional<Order> order{};
};

struct Reply {
  enum class Kind : uint8_t { kBegun, kStale, kStages, kNote, kWarning, kProgress, kEnded };

  Kind kind = Kind::kBegun;
  std::vector<std::string> words{};
  double number = 0;  // the processor time before the job; or the share of the stage that is done
  Outcome outcome{};
};

/// A message on the line is its length and then its body.
using MessageLength = uint64_t;
std::string packed(Instruction instruction);
std::string packed(Reply reply);

/// Takes the first message from the bytes, if it has all come.
bool unpack(std::string_view& bytes, Instruction& instruction);
bool unpack(std::string_view& bytes, Reply& reply);

}  // namespace flowbake
