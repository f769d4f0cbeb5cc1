#pragma once

#include <string>

namespace flowbake {

/// The job's schema as a Markdown page: docs/job-reference.md.
std::string job_reference();

}  // namespace flowbake
