// Heights with no header, as Unity, Unreal and terrain tools export them.
#include <algorithm>
#include <bit>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/base/witness.hpp"
#include "bake/read/raster/raw_samples.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// 0 stands for what is not yet known.
struct RawLayout {
  int64_t width = 0;
  int64_t height = 0;
  int bytes = 0;  // a sample
};

std::vector<uint8_t> read_bytes(const fs::path& path, int64_t start, int64_t count) {
  std::vector<uint8_t> bytes(count);
  std::ifstream file(path, std::ios::binary);
  if (!file.seekg(start).read(reinterpret_cast<char*>(bytes.data()), count)) {
    fail("{}: the file could not be read to its end. Export or copy it again.", to_utf8(path));
  }
  return bytes;
}

/// Unreal writes {"width", "height", "bbp"} beside its heightmaps.
RawLayout sidecar_layout(const fs::path& path, Log& log) {
  const fs::path sidecar = fs::path(path).replace_extension(".json");
  std::error_code error;
  if (!fs::is_regular_file(consult(sidecar), error) || fs::file_size(sidecar, error) > limits::kJobBytes) return {};
  const auto json = nlohmann::json::parse(std::ifstream(sidecar), nullptr, false, true);
  if (json.is_discarded()) {
    log.warn(fmt::format("{}: is not valid JSON, so it is not used as the sidecar. Mend it, or set raw.size.",
                         to_utf8(sidecar)));
  }
  if (!json.contains("width")) return {};  // perhaps the job file
  const auto whole_number = [&](const char* key) {
    const double value = json.contains(key) && json[key].is_number() ? json[key].get<double>() : 0;
    if (value < 1 || value > 1e9 || value != std::floor(value)) {
      fail("{}: \"{}\" must be a whole number above 0. Mend it, or set raw.size.", to_utf8(sidecar), key);
    }
    return static_cast<int>(value);
  };
  const int bits = json.contains("bbp") ? whole_number("bbp") : 0;
  if (bits != 0 && bits != 8 && bits != 16 && bits != 24 && bits != 32) {
    fail("{}: \"bbp\" is {}. It must be 8, 16, 24 or 32.", to_utf8(sidecar), bits);
  }
  log.note(fmt::format("{}: taking the size from {}.", to_utf8(path), to_utf8(sidecar.filename())));
  return {whole_number("width"), whole_number("height"), bits / 8};
}

RawLayout stated_layout(const RasterRequest& request, Log& log) {
  RawLayout layout;
  if (const auto& size = request.raw.size) {
    layout = {size->front(), size->back()};
  } else {
    layout = sidecar_layout(request.path, log);
  }
  if (request.raw.bits) layout.bytes = *request.raw.bits / 8;
  if (layout.bytes == 0 && request.raw.type == RawType::kFloat) layout.bytes = 4;
  const std::string extension = extension_of(request.path);
  if (layout.bytes == 0 && extension == ".r8") layout.bytes = 1;
  if (layout.bytes == 0 && extension == ".r16") layout.bytes = 2;
  if (layout.bytes == 0 && extension == ".r32") layout.bytes = 4;
  return layout;
}

/// In smooth ground, a byte is most like the one a whole sample further on. The highest byte of a sample counts again
/// by itself, or the noise of the low ones would drown it.
double roughness_at(std::span<const uint8_t> bytes, size_t stride) {
  std::vector<double> bits(stride);
  for (size_t i = 0; i + sizeof(double) < bytes.size(); ++i) {
    bits[i % stride] += std::bit_width(static_cast<unsigned>(std::abs(bytes[i] - bytes[i + stride])));
  }
  return (std::reduce(bits.begin(), bits.end()) + static_cast<double>(stride) * std::ranges::min(bits)) /
         static_cast<double>(bytes.size());
}

/// Whether each eighth byte is the sign and exponent of 0, or of a size from 2^-31 to 2^33.
bool could_be_doubles(std::span<const uint8_t> bytes) {
  for (size_t i = sizeof(double) - 1; i < bytes.size(); i += sizeof(double)) {
    const int exponent = bytes[i] & 0x7F;
    if (exponent != 0 && (exponent < 0x3E || exponent > 0x41)) return false;
  }
  return std::ranges::count(bytes, 0) < std::ssize(bytes) / 4;
}

/// One length fits a square of bytes, an oblong of 16-bit samples and a square of floats.
int likeliest_sample_bytes(const fs::path& path, int64_t file_bytes) {
  constexpr double kLeastBitsSaved = 1;
  const int64_t count = std::min<int64_t>(file_bytes, 1 << 18);
  const std::vector<uint8_t> bytes = read_bytes(path, (file_bytes - count) / 16 * 8, count);
  int best = 1;
  for (const int stride : {2, 3, 4, 8}) {
    if (stride == sizeof(double) && !could_be_doubles(bytes)) continue;
    if (roughness_at(bytes, stride) < roughness_at(bytes, best) - kLeastBitsSaved) best = stride;
  }
  return best;
}

int64_t square_side(int64_t file_bytes, int sample_bytes) {
  const int64_t side = std::llround(std::sqrt(static_cast<double>(file_bytes) / sample_bytes));
  return side * side * sample_bytes == file_bytes ? side : 0;
}

RawLayout find_layout(const RasterRequest& request, Log& log) {
  const std::string name = to_utf8(request.path);
  if (fs::is_directory(request.path)) fail("{}: is a folder. Name the heightmap's file.", name);
  const auto file_bytes = static_cast<int64_t>(fs::file_size(request.path));
  RawLayout layout = stated_layout(request, log);
  if (layout.width == 0) {
    if (layout.bytes == 0) {
      const bool is_ambiguous = square_side(file_bytes, 1) != 0 || square_side(file_bytes, 3) != 0;
      const int likeliest = likeliest_sample_bytes(request.path, file_bytes);
      if (likeliest == sizeof(double) && square_side(file_bytes, likeliest) != 0) {
        fail("{}: looks like samples of 64 bits, which are not read. Save it with 32, or else set raw.bits.", name);
      }
      layout.bytes = is_ambiguous ? std::min(likeliest, 4) : 2;
    }
    layout.width = layout.height = square_side(file_bytes, layout.bytes);
    if (layout.width == 0) {
      fail(
          "{}: its {} bytes fit no square of {}-bit samples. Set raw.size to [width, height], or export it again if "
          "it is cut short.",
          name, file_bytes, layout.bytes * 8);
    }
  }
  check_raster_size(name, layout.width, layout.height);
  const int64_t cells = layout.width * layout.height;
  if (layout.bytes == 0)
    layout.bytes = file_bytes % cells == 0 && file_bytes <= 4 * cells ? static_cast<int>(file_bytes / cells) : 2;
  if (cells * layout.bytes != file_bytes) {
    fail(
        "{}: has {} bytes, but {} x {} samples of {} bits take {}. Check raw.size and raw.bits, or export it again if "
        "it is cut short.",
        name, file_bytes, layout.width, layout.height, layout.bytes * 8, cells * layout.bytes);
  }
  return layout;
}

const char* order_name(std::endian order) { return order == std::endian::big ? "big" : "little"; }

std::endian choose_order(const RawSamples& samples, RawType type, const RasterRequest& request, Log& log) {
  const std::optional<std::endian> evident = samples.evident_order(type);
  const Keyed<bool>& stated = request.raw.big_endian;
  if (!stated) return evident.value_or(std::endian::little);
  const std::endian order = *stated ? std::endian::big : std::endian::little;
  if (evident && *evident != order) {
    log.warn(fmt::format("{}: the byte order looks wrong: {} is smooth only as {}-endian. Set raw.endian to \"{}\".",
                         stated.place, to_utf8(request.path), order_name(*evident), order_name(*evident)));
  }
  return order;
}

RawStorage choose_storage(const RawSamples& samples, int bytes, const RasterRequest& request, Log& log) {
  const Keyed<RawType>& stated = request.raw.type;
  if (stated == RawType::kFloat && bytes != 4) {
    fail("{}: floats have 32 bits, but these samples have {}. Check raw.bits and raw.type.", stated.place, bytes * 8);
  }
  const RawType type = stated ? *stated : samples.likeliest_type();
  const std::endian order = choose_order(samples, type, request, log);
  if (!stated && type == RawType::kFloat && samples.floats_are_doubtful(order)) {
    log.warn(fmt::format(R"({}: is read as floats, but may hold integers. Set raw.type to "float" or "unsigned".)",
                         to_utf8(request.path)));
  }
  return {bytes, type, order, request.raw.south_first.value_or(extension_of(request.path) == ".raw")};
}

}  // namespace

Raster read_raw_raster(const RasterRequest& request, Log& log) {
  const RawLayout layout = find_layout(request, log);
  const std::vector<uint8_t> bytes = read_bytes(request.path, 0, layout.width * layout.height * layout.bytes);
  const RawSamples samples(bytes, static_cast<int>(layout.width), layout.bytes);
  const RawStorage storage = choose_storage(samples, layout.bytes, request, log);

  Raster raster;
  raster.name = to_utf8(request.path);
  raster.format = "RAW";
  raster.raw = storage;
  raster.samples = storage.type == RawType::kFloat
                       ? float_samples(32)
                       : integer_samples(layout.bytes * 8, storage.type == RawType::kSigned);
  Grid<float>& values = raster.bands.emplace_back().values;
  values = {static_cast<int>(layout.width), static_cast<int>(layout.height)};
  parallel_for(values.height(), [&](int y) {
    const int stored_row = storage.south_first ? values.height() - 1 - y : y;
    for (int x = 0; x < values.width(); ++x) values(x, y) = samples.at(x, stored_row, storage.type, storage.order);
  });
  log.note(fmt::format("{}: read as {} x {}, {}, {}first row {}. The keys under raw change that.", raster.name,
                       layout.width, layout.height, raster.samples.name,
                       layout.bytes > 1 ? fmt::format("{}-endian byte order, ", order_name(storage.order)) : "",
                       storage.south_first ? "south" : "north"));
  return raster;
}

}  // namespace flowbake
