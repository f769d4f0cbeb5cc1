#include "bake/read/heightmap.hpp"

#include <ImfRgbaFile.h>
#include <fmt/ranges.h>
#include <gdal_priv.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>

#include "bake/field/error.hpp"
#include "bake/job/job.hpp"
#include "bake/read/gdal.hpp"
#include "bake/read/shape.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

using Pixels = std::function<double(int x, int y, int band)>;

struct Image {
  int width = 16;
  int height = 12;
  int bands = 1;
  GDALDataType type = GDT_Byte;
  std::function<void(GDALDataset&)> adjust = [](GDALDataset&) {};
};

void write_image(const std::filesystem::path& file, const Image& image, const Pixels& pixels) {
  const GdalScope scope;
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const GDALDatasetUniquePtr memory(
      drivers.GetDriverByName("MEM")->Create("", image.width, image.height, image.bands, image.type, nullptr));
  for (int band = 0; band < image.bands; ++band) {
    Grid<double> values(image.width, image.height);
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) values(x, y) = pixels(x, y, band);
    }
    REQUIRE(memory->GetRasterBand(band + 1)->RasterIO(GF_Write, 0, 0, image.width, image.height, values.data(),
                                                      image.width, image.height, GDT_Float64, 0, 0,
                                                      nullptr) == CE_None);
  }
  image.adjust(*memory);
  GDALClose(drivers.GetDriverByName(file.extension() == ".png" ? "PNG" : "GTiff")
                ->CreateCopy(to_utf8(file).c_str(), memory.get(), 0, nullptr, nullptr, nullptr));
}

std::string raw_bytes(int width, int height, int bytes, std::endian order,
                      const std::function<uint32_t(int, int)>& code) {
  std::string data;
  for (int i = 0; i < width * height; ++i) {
    for (int b = 0; b < bytes; ++b) {
      data += static_cast<char>(code(i % width, i / width) >> 8 * (order == std::endian::big ? bytes - 1 - b : b));
    }
  }
  return data;
}

std::string source_json(const std::string& file, const std::string& keys) {
  return fmt::format(R"({{"type": "terrain", "method": "slope", "path": "{}"{}{}}})", file, keys.empty() ? "" : ", ",
                     keys);
}

struct Read : Heightmap {
  std::string notes;
  std::string warnings;
  [[nodiscard]] float at(int x, int y) const { return ground.heights(x, y); }
  [[nodiscard]] std::vector<float> all() const {
    return {ground.heights.cells().begin(), ground.heights.cells().end()};
  }
};

Read read(const Folder& folder, const std::string& file, const std::string& keys = "", const Space* space = nullptr) {
  Log log;
  Heightmap heightmap =
      read_heightmap(parse_settings(source_json(file, keys), "terrain", to_utf8(folder.path("job.json"))), space, log);
  return {std::move(heightmap), fmt::to_string(fmt::join(log.notes(), "\n")),
          fmt::to_string(fmt::join(log.warnings(), "\n"))};
}

Baked bake_slope(const Folder& folder, const std::string& file, const std::string& keys = "",
                 const std::vector<Argument>& flags = {}) {
  return bake_field(folder, fmt::format(R"({{"sources": [{}]}})", source_json(file, keys)), flags);
}

bool same_field(const Baked& a, const Baked& b) {
  return a.canvas.same_cells(b.canvas) && std::ranges::equal(a.east.cells(), b.east.cells()) &&
         std::ranges::equal(a.north.cells(), b.north.cells());
}

double hill(double x, double y) { return 100 - 0.1 * x - 0.05 * y - 0.001 * x * y; }
double grey_ramp(int x, int y, int /*band*/) { return 250 - 7 * x - 3 * y; }

}  // namespace

TEST_CASE("a terrain gives the same field however its rows and columns are stored") {
  const Folder folder;
  write_geotiff(folder.path("north.tif"), 40, 24, hill, {.cell_x = 2, .cell_y = 3});
  const Baked north_up = bake_slope(folder, "north.tif");
  REQUIRE(north_up.at(40, 36).speed() > 0);
  for (int way = 0; way < 8; ++way) {
    const bool turned = (way & 4) != 0;
    const double east = (way & 1) != 0 ? -2 : 2;
    const double north = (way & 2) != 0 ? 3 : -3;
    const std::array<double, 6> transform{east < 0 ? 80.0 : 0,  turned ? 0 : east,  turned ? east : 0,
                                          north < 0 ? 72.0 : 0, turned ? north : 0, turned ? 0 : north};
    write_geotiff(folder.path("other.tif"), turned ? 24 : 40, turned ? 40 : 24, hill, {.transform = transform});
    CAPTURE(way);
    CHECK(same_field(bake_slope(folder, "other.tif"), north_up));
  }

  const double c = 2 * std::cos(0.5);
  const double s = 2 * std::sin(0.5);
  write_geotiff(folder.path("oblique.tif"), 40, 40, hill, {.transform = {{-10, c, s, 50, s, -c}}});
  const Read oblique = read(folder, "oblique.tif");
  CHECK(std::isnan(oblique.at(0, 0)));
  CHECK_THAT(oblique.notes, Contains("rotated"));
  const Baked baked = bake_slope(folder, "oblique.tif");
  for (const Point p : {Point{40, 36}, Point{25, 45}, Point{55, 20}}) {
    CHECK(baked.at(p.x, p.y).degrees_from({0.1 + 0.001 * p.y, 0.05 + 0.001 * p.x}) < 1);
  }
}

TEST_CASE("cells are measured on the ground") {
  const Folder folder;
  const auto spacing = [&](const Georeference& where, const std::string& keys = "") {
    write_geotiff(folder.path("a.tif"), 10, 10, [](double, double) { return 1000; }, where);
    return read(folder, "a.tif", keys).ground.canvas.spacing();
  };
  // A degree at 60 degrees north is 55,800 m east and 111,412 m north.
  const Spacing degrees = spacing({.cell_x = 0.001, .cell_y = 0.001, .origin = {10, 59.995}, .epsg = 4326});
  CHECK(degrees.x == Approx(55.800).epsilon(1e-4));
  CHECK(degrees.y == Approx(111.412).epsilon(1e-4));
  const Spacing mercator = spacing({.cell_x = 10, .cell_y = 10, .origin = {0, 8399738}, .epsg = 3857});
  CHECK(mercator.x == Approx(5).epsilon(0.003));
  CHECK(mercator.y == Approx(5).epsilon(0.003));
  CHECK(spacing({.cell_x = 10, .cell_y = 10, .origin = {1e6, 2e5}, .epsg = 2263}).x == Approx(3.048006));
  CHECK(read(folder, "a.tif").at(0, 0) == Approx(304.8006));
  CHECK(read(folder, "a.tif", R"("height_scale": 1)").at(0, 0) == 1000);
  CHECK(spacing({.origin = {5e5, 5e6}, .epsg = 32633}, R"("cell_size": [2, 3])").y == Approx(3));

  write_geotiff(folder.path("b.tif"), 10, 10, [](double x, double) { return 9000 * x; },
                {.cell_x = 0.001, .cell_y = 0.001, .origin = {10, 59.995}});
  CHECK(read(folder, "b.tif").ground.canvas.spacing().x == Approx(55.8).epsilon(1e-3));
}

TEST_CASE("a second heightmap is reprojected to the job's system") {
  const Folder folder;
  write_geotiff(folder.path("utm.tif"), 8, 8, hill, {.origin = {5e5, 0}, .epsg = 32633});
  const Space space = read(folder, "utm.tif").ground.canvas.space;
  write_geotiff(folder.path("degrees.tif"), 50, 50, [](double x, double) { return 1e4 * (x - 15); },
                {.cell_x = 1e-4, .cell_y = 1e-4, .origin = {15, 0}, .epsg = 4326});
  const Read moved = read(folder, "degrees.tif", "", &space);
  // Zone 33 meets the equator at 15 degrees east, where a degree is 111,319.5 m times the zone's scale of 0.9996.
  const double east = moved.ground.canvas.to_map({30.5, 20.5}).x - 5e5;
  CHECK(moved.at(30, 20) == Approx(1e4 * east / (111319.5 * 0.9996)).epsilon(1e-4));
}

TEST_CASE("scale, offset, unit and origin turn stored values into metres") {
  const Folder folder;
  const auto in_feet = [](GDALDataset& dataset) {
    dataset.GetRasterBand(1)->SetScale(0.5);
    dataset.GetRasterBand(1)->SetOffset(100);
    dataset.GetRasterBand(1)->SetUnitType("ft");
  };
  write_image(folder.path("a.tif"), {.type = GDT_Int16, .adjust = in_feet}, grey_ramp);
  CHECK(read(folder, "a.tif").at(0, 0) == Approx(225 * 0.3048));
  CHECK(read(folder, "a.tif").height_step == Approx(0.5 * 0.3048));
  const Read moved = read(folder, "a.tif", R"("origin": [5, 7, 10], "height_scale": 2)");
  CHECK(moved.at(0, 0) == Approx(460));
  CHECK(moved.ground.canvas.bounds == Bounds{5, 7, 21, 19});

  write_image(folder.path("b.png"), {.width = 100, .type = GDT_UInt16},
              [](int x, int, int) { return x > 0 ? 65535 : 0; });
  const Read assumed = read(folder, "b.png");
  CHECK(assumed.at(0, 0) == 0);
  CHECK(assumed.at(1, 0) == Approx(15));
  CHECK_THAT(assumed.notes, Contains("assuming 1 m") && Contains("0 to 15 m"));
  CHECK(read(folder, "b.png", R"("height_range": [-20, 80])").at(0, 0) == -20);
  CHECK_THROWS_WITH(read(folder, "b.png", R"("height_range": [0, 1], "height_scale": 1)"), Contains("Keep one"));
}

TEST_CASE("nodata is found whether or not it is declared") {
  const Folder folder;
  const auto holes = [&](double mark, std::optional<double> declared) {
    // The hole comes late, when its mark lies within the range of the heights already met.
    const auto height = [&](double x, double y) { return x > 6 && x < 7 && y < 1 ? mark : 3000 * x - 12000.25; };
    write_geotiff(folder.path("a.tif"), 8, 8, height, {.nodata = declared});
    return std::ranges::count_if(read(folder, "a.tif").all(), [](float value) { return std::isnan(value); });
  };
  for (const double mark : {-9999.0, -32768.0, -3.402823e38, std::nan("")}) {
    CAPTURE(mark);
    CHECK(holes(mark, mark) == 1);
    CHECK(holes(mark, {}) == 1);
  }
  CHECK(holes(0, 0) == 1);
  CHECK(holes(0, {}) == 0);

  const auto with_alpha = [](GDALDataset& dataset) { dataset.GetRasterBand(2)->SetColorInterpretation(GCI_AlphaBand); };
  for (const GDALDataType type : {GDT_Byte, GDT_Int16, GDT_Float32}) {
    write_image(folder.path("alpha.tif"), {.bands = 2, .type = type, .adjust = with_alpha},
                [](int x, int, int band) { return band == 1 && x == 0 ? 0 : 255; });
    CHECK(std::isnan(read(folder, "alpha.tif").at(0, 0)));
    CHECK(read(folder, "alpha.tif").at(1, 0) > 0);
  }
}

TEST_CASE("a large GeoTIFF is read whole, though in parts") {
  const Folder folder;
  write_geotiff(folder.path("a.tif"), 2048, 1100, [](double x, double y) { return x + 2048 * (y - 0.5); });
  const Read large = read(folder, "a.tif");
  int wrong = 0;
  for (int y = 0; y < 1100; ++y) {
    for (int x = 0; x < 2048; ++x) wrong += large.at(x, y) != x + 0.5 + 2048 * (1099 - y) ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("heights on vertices give one cell fewer, and favour no direction") {
  const Folder folder;
  write_image(folder.path("a.png"), {.width = 9, .height = 5}, grey_ramp);
  const Read vertices = read(folder, "a.png", R"("height_scale": 1, "cell_size": 2)");
  CHECK(vertices.ground.canvas.bounds == Bounds{0, 0, 16, 8});
  CHECK(vertices.at(0, 0) == 245);
  CHECK(read(folder, "a.png", R"("registration": "cell")").ground.canvas.width == 9);

  CHECK(rc::check([&] {
    const auto codes = *rc::gen::container<std::vector<int>>(25, rc::gen::resize(100, rc::gen::inRange(0, 1000000)));
    const auto read_as = [&](const std::function<int(int, int)>& index) {
      folder.write("a.r32", raw_bytes(5, 5, 4, std::endian::little, [&](int x, int y) {
                     return std::bit_cast<uint32_t>(static_cast<float>(codes[index(x, y)]) / 7);
                   }));
      return read(folder, "a.r32");
    };
    const Read plain = read_as([](int x, int y) { return y * 5 + x; });
    const Read mirrored = read_as([](int x, int y) { return y * 5 + 4 - x; });
    const Read transposed = read_as([](int x, int y) { return x * 5 + y; });
    for (int i = 0; i < 16; ++i) {
      RC_ASSERT(plain.at(i % 4, i / 4) == mirrored.at(3 - i % 4, i / 4));
      RC_ASSERT(plain.at(i % 4, i / 4) == transposed.at(i / 4, i % 4));
    }
  }));
}

TEST_CASE("RAW byte order is noticed and named") {
  const Folder folder;
  const auto ramp = [](int x, int) { return 250 + x; };
  folder.write("little.raw", raw_bytes(16, 16, 2, std::endian::little, ramp));
  folder.write("big.raw", raw_bytes(16, 16, 2, std::endian::big, ramp));
  const Baked little = bake_slope(folder, "little.raw");
  CHECK(little.at(8, 8).degrees_from({-1, 0}) < 1);
  CHECK(same_field(bake_slope(folder, "big.raw", R"("raw": {"endian": "big"})"), little));
  const Baked unstated = bake_slope(folder, "big.raw");
  CHECK(same_field(unstated, little));
  CHECK_THAT(unstated.err, Contains("big-endian"));
  CHECK_THAT(read(folder, "big.raw", R"("raw": {"endian": "little"})").warnings, Contains("raw.endian to \"big\""));
  CHECK_THAT(read(folder, "little.raw", R"("raw": {"endian": "big"})").warnings, Contains("raw.endian to \"little\""));

  // Eight-bit heights in the high byte are just as smooth when swapped.
  folder.write("coarse.raw", raw_bytes(16, 16, 2, std::endian::little, [](int x, int) { return 256 * x; }));
  CHECK(read(folder, "coarse.raw", R"("height_scale": 1)").at(3, 0) == 768);
}

TEST_CASE("RAW size, depth and first row") {
  const Folder folder;
  const std::string oblong = raw_bytes(20, 12, 2, std::endian::little, [](int x, int y) { return 100 * y + x; });
  folder.write("a.r16", oblong);
  folder.write("b.raw", oblong);
  const Outcome no_square = run_flowbake({"bake", folder.path("a.r16"), "-o", folder.path("out")});
  CHECK(no_square.status == 1);
  CHECK_THAT(no_square.err, Contains("a.r16") && Contains("raw.size"));
  folder.write("a.json", R"({"width": 20, "height": 12, "bbp": 16})");
  CHECK(bake_slope(folder, "a.r16").canvas.bounds == Bounds{0, 0, 20, 12});
  CHECK(read(folder, "a.r16", R"("height_scale": 1)").at(2, 0) == 2);
  const Read south = read(folder, "b.raw", R"("height_scale": 1, "raw": {"size": [20, 12]})");
  CHECK(south.at(2, 0) == 1102);
  CHECK_THAT(south.notes, Contains("first row south"));
  CHECK_THROWS_WITH(read(folder, "b.raw", R"("raw": {"size": 20})"), Contains("480 bytes"));

  // These three files have one length.
  const auto smooth = [](int x, int y) { return hill(x, y); };
  folder.write("bytes.raw", raw_bytes(64, 64, 1, std::endian::little, smooth));
  CHECK(read(folder, "bytes.raw").file.samples == "8-bit unsigned");
  folder.write("floats.raw", raw_bytes(32, 32, 4, std::endian::big, [](int x, int y) {
                 return std::bit_cast<uint32_t>(static_cast<float>(hill(x, y)));
               }));
  CHECK(read(folder, "floats.raw").at(0, 31) == 100);
  folder.write("wide.raw", raw_bytes(64, 32, 2, std::endian::little, [](int x, int y) { return 500 * hill(x, y); }));
  CHECK_THROWS_WITH(read(folder, "wide.raw"), Contains("raw.size"));
}

TEST_CASE("grey saved in colour reads as grey, and true colour asks for an encoding") {
  const Folder folder;
  write_image(folder.path("grey.png"), {}, grey_ramp);
  write_image(folder.path("rgb.png"), {.bands = 3}, grey_ramp);
  write_image(folder.path("rgba.png"), {.bands = 4},
              [](int x, int y, int b) { return b == 3 ? 255 : grey_ramp(x, y, b); });
  write_image(folder.path("red.png"), {.bands = 3},
              [](int x, int y, int b) { return b == 0 ? grey_ramp(x, y, b) : 0; });
  const auto reversed_palette = [](GDALDataset& dataset) {
    GDALColorTable table;
    const GDALColorEntry white{255, 255, 255, 255};
    const GDALColorEntry black{0, 0, 0, 255};
    table.CreateColorRamp(0, &white, 255, &black);
    dataset.GetRasterBand(1)->SetColorTable(&table);
  };
  write_image(folder.path("palette.png"), {.adjust = reversed_palette},
              [](int x, int y, int b) { return 255 - grey_ramp(x, y, b); });
  const Baked grey = bake_slope(folder, "grey.png");
  CHECK(grey.at(8, 6).degrees_from({7, -3}) < 1);
  for (const char* file : {"rgb.png", "rgba.png", "red.png", "palette.png"}) {
    CAPTURE(file);
    CHECK(same_field(bake_slope(folder, file), grey));
  }

  write_image(folder.path("photo.png"), {.bands = 3}, [](int x, int y, int b) { return (x * 15 + y * b * 9) % 256; });
  CHECK_THROWS_WITH(read(folder, "photo.png"), Contains("photo.png") && Contains("encoding"));
  CHECK_NOTHROW(read(folder, "photo.png", R"("encoding": "gray")"));
  CHECK_THROWS_WITH(read(folder, "grey.png", R"("encoding": "mapbox")"), Contains("needs 8-bit RGB"));
}

TEST_CASE("Terrarium and Mapbox colours are decoded before they are resampled") {
  const Folder folder;
  const std::string encoding = GENERATE("terrarium", "mapbox");
  // The plane crosses carries in every channel.
  const double base = encoding == "terrarium" ? 300 : 3150;
  write_image(folder.path("a.png"), {.width = 32, .height = 32, .bands = 3}, [&](int x, int y, int band) {
    const double height = base - 2.5 * x - 1.5 * y;
    const auto packed = std::lround(encoding == "terrarium" ? (height + 32768) * 256 : (height + 10000) * 10);
    return packed >> 8 * (2 - band) & 255;
  });
  const Read guessed = read(folder, "a.png");
  CHECK(guessed.at(10, 20) == Approx(base - 55));
  CHECK_THAT(guessed.notes, Contains(encoding));
  for (const char* size : {"20", "75"}) {
    const Baked baked = bake_slope(folder, "a.png", fmt::format(R"("encoding": "{}")", encoding), {"--size", size});
    double worst = 0;
    for (int y = 4; y < 28; ++y) {
      for (int x = 4; x < 28; ++x) worst = std::max(worst, baked.at(x, y).degrees_from({2.5, -1.5}));
    }
    CHECK(worst < 1);
  }
}

TEST_CASE("signed bytes keep their signs and their nodata") {
  const Folder folder;
  folder.write("dem.bil", std::string("\xFB\x05\x80\x7F", 4));
  folder.write("dem.hdr", "NROWS 2\nNCOLS 2\nNBITS 8\nPIXELTYPE SIGNEDINT\nNODATA -128\n");
  const Read dem = read(folder, "dem.bil", R"("height_scale": 1)");
  CHECK(dem.at(0, 0) == -5);
  CHECK(dem.at(1, 1) == 127);
  CHECK(std::isnan(dem.at(0, 1)));
}

TEST_CASE("a mask of ones hides nothing, and NBITS may be stated for the whole file") {
  const Folder folder;
  folder.write("cells.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n0 1\n2 15\n");
  const std::string band = R"(<VRTRasterBand dataType="Byte"><SimpleSource>
      <SourceFilename relativeToVRT="1">cells.asc</SourceFilename></SimpleSource></VRTRasterBand>)";
  folder.write("dem.vrt", fmt::format(R"(<VRTDataset rasterXSize="2" rasterYSize="2">{0}<MaskBand>{0}</MaskBand>
      <Metadata domain="IMAGE_STRUCTURE"><MDI key="NBITS">4</MDI></Metadata></VRTDataset>)",
                                      band));
  const Read dem = read(folder, "dem.vrt", R"("height_range": [0, 30])");
  CHECK(std::isnan(dem.at(0, 0)));
  CHECK(dem.at(1, 0) == Approx(2));
  CHECK(dem.at(1, 1) == Approx(30));
}

TEST_CASE("EXR heights, and cut files of every format") {
  const Folder folder;
  const auto bumps = [](int x, int y, int /*band*/) { return (x * x * 31 + y * y * 17 + x * y) % 256; };
  Grid<Imf::Rgba> pixels(64, 48);
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x) {
      const auto value = static_cast<float>(bumps(x, y, 0)) / 256;
      pixels(x, y) = {value, value, value, 1};
    }
  }
  {
    Imf::RgbaOutputFile file(to_utf8(folder.path("a.exr")).c_str(), 64, 48);
    file.setFrameBuffer(pixels.data(), 1, 64);
    file.writePixels(48);
  }
  CHECK(read(folder, "a.exr", R"("height_range": [0, 256])").at(2, 1) == bumps(2, 1, 0));

  write_image(folder.path("a.png"), {.width = 64, .height = 48}, bumps);
  write_geotiff(folder.path("a.tif"), 64, 48, hill);
  folder.write("a.raw", raw_bytes(33, 33, 2, std::endian::little, [](int x, int y) { return x + y; }));
  folder.write(
      "a.asc", "ncols 4\nnrows 8\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + [] {
        std::string rows;
        for (int y = 0; y < 8; ++y) rows += "101.5 102.5 103.5 104.5\n";
        return rows;
      }());
  for (const char* extension : {".exr", ".png", ".tif", ".raw", ".asc"}) {
    const std::string whole = folder.read(fmt::format("a{}", extension));
    const std::string name = fmt::format("cut{}", extension);
    for (const size_t kept : {size_t{0}, size_t{10}, whole.size() / 2, whole.size() * 9 / 10}) {
      const Outcome outcome =
          run_flowbake({"bake", folder.write(name, whole.substr(0, kept)), "-o", folder.path("out")});
      CAPTURE(name, kept);
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, Contains(name) && Contains(kept == 0 ? "empty" : "cut short"));
    }
  }
  CHECK_FALSE(folder.has("out"));
}

TEST_CASE("missing, all-nodata and oversized files are refused") {
  const Folder folder;
  CHECK_THROWS_WITH(read(folder, "lost.tif"), Contains("lost.tif") && Contains("does not exist"));
  write_geotiff(folder.path("void.tif"), 8, 8, [](double, double) { return -1; }, {.nodata = -1});
  CHECK_THROWS_WITH(read(folder, "void.tif"), Contains("void.tif") && Contains("every cell is nodata"));
  folder.write("huge.vrt", R"(<VRTDataset rasterXSize="60000" rasterYSize="60000">
                              <VRTRasterBand dataType="Float32" band="1"/></VRTDataset>)");
  CHECK_THROWS_WITH(read(folder, "huge.vrt"), Contains("60000 x 60000") && Contains("too large"));
  folder.write("huge.raw", "1234");
  CHECK_THROWS_WITH(read(folder, "huge.raw", R"("raw": {"size": 60000})"), Contains("too large"));
}

TEST_CASE("a mask image is white inside, and spans the canvas unless it is georeferenced") {
  const Folder folder;
  const Canvas canvas{10, 10, {100, 200, 150, 250}, {}};
  Log log;
  const auto mask = [&](const std::string& file) {
    const Setting shape = parse_settings(fmt::format("\"{}\"", file), "shape", to_utf8(folder.path("job.json")));
    return std::move(read_shape(shape, canvas, log).images.at(0));
  };
  write_image(folder.path("a.png"), {.bands = 4},
              [](int x, int y, int band) { return (band == 3 ? y : x) > 0 ? 255 : 0; });
  const MaskImage painted = mask("a.png");
  CHECK(painted.canvas.bounds == canvas.bounds);
  CHECK(painted.coverage(1, 1) == 1);
  CHECK(painted.coverage(0, 1) == 0);
  CHECK(painted.coverage(1, 0) == 0);
  write_geotiff(folder.path("b.tif"), 4, 4, [](double, double) { return 0; }, {.origin = {110, 210}});
  CHECK(mask("b.tif").canvas.bounds == Bounds{110, 210, 114, 214});
  CHECK_THAT(log.warnings().at(0), Contains("selects nothing"));
}

TEST_CASE("inspect says what a heightmap holds, and leaves nothing beside it") {
  const Folder folder;
  write_geotiff(folder.path("a.tif"), 8, 4, [](double x, double) { return x < 4 ? -9999 : x; },
                {.cell_x = 2, .cell_y = 2, .nodata = -9999, .epsg = 32633});
  CHECK_THAT(run_flowbake({"inspect", folder.path("a.tif")}).out,
             Contains("8 x 4") && Contains("EPSG:32633") && Contains("[0, 0, 16, 8]") && Contains("2 x 2 m") &&
                 Contains("5 to 15 m") && Contains("25%") && Contains("assuming metres"));
  CHECK_THAT(run_flowbake({"inspect", "--json", folder.path("a.tif")}).out, Contains("\"nodata_share\": 0.25"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("real heightmaps are read with no options", "[data]") {
  const auto terrain = shared_data("terrain");
  if (!terrain) return;
  for (const auto& file : std::filesystem::directory_iterator(*terrain)) {
    const Outcome outcome = run_flowbake({"inspect", file.path()});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
  }
}

}  // namespace flowbake::test
