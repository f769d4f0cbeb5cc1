#pragma once

#include "bake/batch/messages.hpp"

namespace flowbake {

/// The life of a worker: bakes the jobs that its parent orders, one at a time, and ends the process once the parent
/// hangs up, whatever the job is in the middle of.
[[noreturn]] void serve(const std::function<Job(const Order&)>& load, BatchRules rules, Cache& cache, int most_threads);

}  // namespace flowbake
