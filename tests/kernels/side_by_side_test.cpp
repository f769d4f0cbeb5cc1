#include "kernels/side_by_side.hpp"

#include <atomic>
#include <thread>

#include "tests/support/catch.hpp"

namespace flowbake::test {
namespace {

TEST_CASE("work that runs at once stays within the budget, and what exceeds it runs alone") {
  constexpr uint64_t kBudget = 10;
  const std::vector<uint64_t> needs{6, 6, 4, 25, 1, 9, 9, 5, 5, 11, 2, 7};
  std::vector<int> calls(needs.size());
  std::vector<uint64_t> peaks(needs.size());
  std::atomic<uint64_t> taken = 0;
  run_side_by_side(needs, kBudget, [&](int i) {
    ++calls[i];
    taken += needs[i];
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    peaks[i] = taken.fetch_sub(needs[i]);
  });
  for (size_t i = 0; i < needs.size(); ++i) {
    CHECK(calls[i] == 1);
    CHECK(peaks[i] <= std::max(kBudget, needs[i]));
  }
}

}  // namespace
}  // namespace flowbake::test
