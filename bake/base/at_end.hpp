#pragma once

#include <utility>

namespace flowbake {

/// Calls a function as its scope ends, also by an exception.
template <typename Step>
class AtEnd {
 public:
  explicit AtEnd(Step step) : step_(std::move(step)) {}
  AtEnd(const AtEnd&) = delete;
  AtEnd& operator=(const AtEnd&) = delete;
  ~AtEnd() { step_(); }  // NOLINT(bugprone-exception-escape): only if memory runs out

 private:
  Step step_;
};

}  // namespace flowbake
