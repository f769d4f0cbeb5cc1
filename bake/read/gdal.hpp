// What every user of GDAL shares. Only for source files in bake/read and bake/write.
#pragma once

#include <gdal.h>

#include <filesystem>
#include <memory>
#include <string>

namespace flowbake {

/// While it lives, GDAL is ready and its messages on this thread are kept rather than printed.
class GdalScope {
 public:
  GdalScope();
  ~GdalScope();
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;

  /// The first error, which names the cause where later ones only follow from it; empty if there was none.
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  std::string error_;
};

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};

/// For one thread at a time.
using Dataset = std::unique_ptr<void, CloseDataset>;

}  // namespace flowbake
