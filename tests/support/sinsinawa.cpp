#include "tests/support/sinsinawa.hpp"

#include <gdal.h>
#include <ogr_api.h>

#include "tests/support/terrains.hpp"

namespace flowbake::test {

std::optional<Survey> survey_sinsinawa(const std::string& method) {
  const auto lidar = shared_data("terrain/sinsinawa_lidar_2m.tif");
  const auto survey = shared_data("rivers/sinsinawa.gpkg");
  if (!lidar || !survey) return {};
  const Folder folder;
  std::filesystem::copy_file(*lidar, folder.path("dem.tif"));
  const Baked baked = bake_field(
      folder, terrain_job(R"("height_scale": 0.3048, "inflows": [{"circle": [706770, 4706840, 8], "discharge": 15}])"),
      {"--method", method});

  GDALDatasetH file = GDALOpenEx(survey->string().c_str(), GDAL_OF_VECTOR, nullptr, nullptr, nullptr);
  OGRFeatureH feature = OGR_L_GetNextFeature(GDALDatasetGetLayerByName(file, "flowline"));
  OGRGeometryH line = OGR_G_ForceToLineString(OGR_G_Clone(OGR_F_GetGeometryRef(feature)));
  const auto point = [&](int i) { return Point{OGR_G_GetX(line, i), OGR_G_GetY(line, i)}; };
  std::vector<double> errors;
  std::vector<double> speeds;
  const int count = OGR_G_GetPointCount(line) - 40;
  for (int i = 20; i < count + 20; ++i) {
    const Sample sample = baked.at(point(i).x, point(i).y);
    if (sample.wet < 0.5) continue;
    speeds.push_back(sample.speed());
    errors.push_back(sample.degrees_from(point(i - 20) - point(i + 20)));
  }
  OGR_G_DestroyGeometry(line);
  OGR_F_Destroy(feature);
  GDALClose(file);
  return Survey{static_cast<double>(errors.size()) / count, median(errors), median(speeds)};
}

}  // namespace flowbake::test
