#include "kernels/list_marked.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/list_marked.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

size_t compress_marked(std::span<const uint8_t> marks, uint8_t wanted, uint32_t first, uint32_t* list) {
  const hn::CappedTag<uint32_t, 16> d;
  const hn::Rebind<uint8_t, decltype(d)> bytes;
  const auto lanes = static_cast<uint32_t>(hn::Lanes(d));
  auto numbers = hn::Iota(d, first);
  size_t count = 0;
  uint32_t i = 0;
  for (; i + lanes <= marks.size(); i += lanes) {
    const auto chosen = hn::PromoteTo(d, hn::LoadU(bytes, &marks[i])) == hn::Set(d, wanted);
    hn::StoreU(hn::Compress(numbers, chosen), d, list + count);
    count += hn::CountTrue(d, chosen);
    numbers = numbers + hn::Set(d, lanes);
  }
  for (; i < marks.size(); ++i) {
    if (marks[i] == wanted) list[count++] = first + i;
  }
  return count;
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(compress_marked);

std::span<uint32_t> list_marked(std::span<const uint8_t> marks, uint8_t wanted, uint32_t first,
                                std::vector<uint32_t>& room) {
  if (room.size() < marks.size()) room.resize(marks.size());
  return {room.data(), HWY_DYNAMIC_DISPATCH(compress_marked)(marks, wanted, first, room.data())};
}

}  // namespace flowbake
#endif
