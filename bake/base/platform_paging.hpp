// Lets a bake be larger than the memory: its arrays lie in a scratch file, and only the parts in use are held.
#pragma once

#include <cstddef>
#include <cstdint>
#include <thread>

namespace flowbake {

/// While it lives, arrays that would take the process near `cap` bytes, or if that is 0 past a usual size, go to a
/// nameless file in TMPDIR, or else /var/tmp. Where that has no room, they take memory as usual. One at a time.
class Paging {
 public:
  explicit Paging(uint64_t cap);
  Paging(const Paging&) = delete;
  Paging& operator=(const Paging&) = delete;
  ~Paging();

 private:
  std::jthread keeper_;
};

/// For the program's operator new: null if the bytes are to come from the heap.
void* take_paged(size_t bytes);
/// For its operator delete: false if they did.
bool give_back_paged(void* memory);

}  // namespace flowbake
