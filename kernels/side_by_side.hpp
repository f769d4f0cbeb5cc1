#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace flowbake {

/// Calls work(i) for every i of `needs`, starting them in order as far as they fit. Those that run at once need at most
/// `budget` together; one that needs more runs alone. A thread with no work of its own helps in the others' loops.
void run_side_by_side(const std::vector<uint64_t>& needs, uint64_t budget, const std::function<void(int)>& work);

}  // namespace flowbake
