#pragma once

#include "bake/job/job.hpp"
#include "bake/job/value.hpp"

namespace flowbake {

/// Writes a value from the command line into a job that has yet to be validated.
void apply_override(Value& job, const Override& change);

}  // namespace flowbake
