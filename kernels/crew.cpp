#include "kernels/crew.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

constexpr std::chrono::milliseconds kMostCredit{20};  // outlasts a hiccup on an idle machine
constexpr int kPatience = 20;                         // time alone for each unit lost, so a twentieth at most is lost
constexpr std::chrono::seconds kLongestAlone{1};      // the whole process may have been stopped

}  // namespace

void Crew::for_each(int count, const std::function<void(int)>& body) {
  const Clock::time_point start = Clock::now();
  if (count == 1 || start < alone_until_) {
    for (int i = 0; i < count; ++i) body(i);
    return;
  }
  const std::thread::id caller = std::this_thread::get_id();
  int own_items = 0;
  Clock::duration own_time{};
  parallel_for(count, [&](int i) {
    const Clock::time_point before = Clock::now();
    body(i);
    if (std::this_thread::get_id() != caller) return;
    own_time += Clock::now() - before;
    ++own_items;
  });
  const Clock::time_point end = Clock::now();
  const Clock::duration time_alone = own_time * count / std::max(1, own_items);
  saved_ = std::min<Clock::duration>(kMostCredit, saved_ + time_alone - (end - start));
  if (saved_.count() < 0) {
    alone_until_ = end + std::min<Clock::duration>(kLongestAlone, -std::exchange(saved_, {}) * kPatience);
  }
}

}  // namespace flowbake
