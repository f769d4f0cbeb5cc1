#pragma once

#include <filesystem>
#include <string>

#include "bake/job/job.hpp"

namespace flowbake {

/// The type of source that bakes a bare input file.
std::string source_type_of(const std::filesystem::path& input);

/// What the files of the job's sources hold and how they will be read, as lines of text or as JSON.
std::string inspect(const Job& job, bool as_json);

}  // namespace flowbake
