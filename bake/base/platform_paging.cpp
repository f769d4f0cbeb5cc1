#include "bake/base/platform_paging.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "bake/base/at_end.hpp"
#include "bake/base/platform_process.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {
namespace {

constexpr size_t kFileBytes = size_t{1} << 39;  // most of it a hole
constexpr size_t kTileBytes = kTileCells * sizeof(float);
constexpr size_t kSlabBytes = 16 << 20;  // of tiles
constexpr size_t kStep = 64 << 10;       // the least that is worth a place of its own

/// It lasts as long as the process, since what it holds may outlive a bake.
class Scratch {
 public:
  Scratch() {
    const char* named = std::getenv("TMPDIR");
    file_ = open(named != nullptr && *named != 0 ? named : "/var/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (file_ >= 0 && ftruncate(file_, kFileBytes) == 0) start_ = map(nullptr);
    if (start_ != nullptr) gaps_[0] = kFileBytes;
  }

  [[nodiscard]] bool holds(const void* memory) const {
    return start_ != nullptr && reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(start_) < kFileBytes;
  }

  char* take(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes != kTileBytes) return take_range(bytes);
    if (free_tiles_.empty()) {
      char* slab = take_range(kSlabBytes);
      if (slab == nullptr) return nullptr;
      slabs_.insert(taken_.extract(slab - start_));
      for (size_t at = kSlabBytes; at > 0; at -= kTileBytes) free_tiles_.push_back(slab + at - kTileBytes);
    }
    char* tile = free_tiles_.back();
    free_tiles_.pop_back();
    return tile;
  }

  void give_back(char* memory) {
    const std::scoped_lock lock(mutex_);
    if (auto range = taken_.extract(memory - start_)) return free_range(range.key(), range.mapped());
    free_tiles_.push_back(memory);
  }

  /// Gives the disk its room back, if no tile is in use.
  void free_slabs() {
    const std::scoped_lock lock(mutex_);
    if (free_tiles_.size() != slabs_.size() * (kSlabBytes / kTileBytes)) return;
    free_tiles_ = {};
    for (const auto& [offset, bytes] : std::exchange(slabs_, {})) free_range(offset, bytes);
  }

  /// Lets go of every page; the file keeps them. Mapping it anew holds up other threads, which merely advising would
  /// not, so they cannot take pages faster than these go.
  void let_go() const {
    if (start_ != nullptr && map(start_) == nullptr) std::abort();  // the old mapping may be gone
  }

 private:
  char* map(char* at) const {
    void* memory = mmap(at, kFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED | (at != nullptr ? MAP_FIXED : 0), file_, 0);
    if (memory == MAP_FAILED) return nullptr;
    madvise(memory, kFileBytes, MADV_NOHUGEPAGE);  // a walk down a river would take gigabytes in a millisecond
    return static_cast<char*>(memory);
  }

  char* take_range(size_t bytes) {
    bytes = (bytes + kStep - 1) / kStep * kStep;
    const auto gap = std::ranges::find_if(gaps_, [&](const auto& each) { return each.second >= bytes; });
    if (gap == gaps_.end()) return nullptr;
    const auto [offset, room] = *gap;
    gaps_.erase(gap);
    if (room > bytes) gaps_[offset + bytes] = room - bytes;
    // A full disk must show now. At a later write it would end the process.
    if (fallocate(file_, 0, static_cast<off_t>(offset), static_cast<off_t>(bytes)) != 0) {
      free_range(offset, bytes);
      return nullptr;
    }
    taken_[offset] = bytes;
    return start_ + offset;
  }

  void free_range(size_t offset, size_t bytes) {
    fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset), static_cast<off_t>(bytes));
    if (const auto after = gaps_.extract(offset + bytes)) bytes += after.mapped();
    const auto gap = gaps_.emplace(offset, bytes).first;
    if (gap == gaps_.begin() || std::prev(gap)->first + std::prev(gap)->second != offset) return;
    std::prev(gap)->second += bytes;
    gaps_.erase(gap);
  }

  int file_ = -1;
  char* start_ = nullptr;
  std::mutex mutex_;
  std::map<size_t, size_t> gaps_;  // these three hold lengths by offset
  std::map<size_t, size_t> taken_;
  std::map<size_t, size_t> slabs_;
  std::deque<char*> free_tiles_;
};

std::atomic<Scratch*> scratch = nullptr;
std::atomic<uint64_t> budget = 0;  // 0 while nothing is paged
std::atomic<uint64_t> heap = 0;    // as last measured, and what has been taken since
std::atomic<bool> has_paged = false;
thread_local bool is_within = false;

template <typename Step>
auto within_scratch(const Step& step) {
  is_within = true;
  const AtEnd leaving([] { is_within = false; });
  return step();
}

void keep_within(const std::stop_token& stop, uint64_t most_memory) {
  using namespace std::chrono_literals;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any pause;
  while (!pause.wait_for(lock, stop, has_paged ? 1ms : 20ms, [&] { return stop.stop_requested(); })) {
    const uint64_t own = heap = own_private_memory();
    const uint64_t room = std::max(most_memory / 4, most_memory - std::min(most_memory, own));
    if (has_paged && own_mapped_memory() > room) scratch.load()->let_go();
  }
}

}  // namespace

Paging::Paging(uint64_t cap) {
  constexpr uint64_t kUsualBytes = uint64_t{2560} << 20;
  const uint64_t most_memory = cap > 0 ? cap / 8 * 5 : kUsualBytes;  // the rest is for what cannot be paged
  if (scratch == nullptr) scratch = new Scratch;
  heap = own_private_memory();
  has_paged = false;
  keeper_ = std::jthread(keep_within, most_memory);
  budget = most_memory;
}

Paging::~Paging() {
  budget = 0;
  within_scratch([] { scratch.load()->free_slabs(); });
}

// What is neither large nor a tile is often short-lived, and a place in the file costs two calls to the system. So the
// heap keeps some room for it.
void* take_paged(size_t bytes) {
  if (bytes < kTileBytes || (bytes > kTileBytes && bytes < kStep)) return nullptr;
  const uint64_t most = budget.load(std::memory_order_relaxed);
  if (most == 0 || is_within) return nullptr;
  const bool is_bulk = bytes == kTileBytes || bytes >= kSlabBytes;
  if (bytes < most / 8 && heap + bytes < (is_bulk ? most / 3 : most / 3 * 2)) {
    heap += bytes;
    return nullptr;
  }
  has_paged = true;
  return within_scratch([&] { return scratch.load()->take(bytes); });
}

bool give_back_paged(void* memory) {
  Scratch* file = scratch.load(std::memory_order_acquire);
  if (file == nullptr || !file->holds(memory)) return false;
  within_scratch([&] { file->give_back(static_cast<char*>(memory)); });
  return true;
}

}  // namespace flowbake
#else
namespace flowbake {

Paging::Paging(uint64_t /*cap*/) {}
Paging::~Paging() = default;

}  // namespace flowbake
#endif
