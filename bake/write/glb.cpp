#include "bake/write/glb.hpp"

#include <bit>
#include <nlohmann/json.hpp>

namespace flowbake {
namespace {

using Json = nlohmann::json;

void append(std::string& bytes, uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift & 0xFF);
}

class Buffer {
 public:
  /// Each returns its accessor's number.
  size_t add_vectors(const std::vector<double>& values, size_t width) {
    constexpr int kFloat = 5126;
    constexpr int kAttributes = 34962;
    std::vector<float> low(width, INFINITY);
    std::vector<float> high(width, -INFINITY);
    begin_view(values.size(), kAttributes);
    for (size_t i = 0; i < values.size(); ++i) {
      const auto value = static_cast<float>(values[i]);
      low[i % width] = std::min(low[i % width], value);
      high[i % width] = std::max(high[i % width], value);
      append(bytes_, std::bit_cast<uint32_t>(value));
    }
    return add_accessor({{"componentType", kFloat},
                         {"count", values.size() / width},
                         {"type", width == 2 ? "VEC2" : "VEC3"},
                         {"min", low},
                         {"max", high}});
  }

  size_t add_triangles(const std::vector<Triangle>& triangles, bool reversed) {
    constexpr int kUnsigned = 5125;
    constexpr int kIndices = 34963;
    begin_view(3 * triangles.size(), kIndices);
    for (const Triangle& triangle : triangles) {
      for (size_t i = 0; i < 3; ++i) append(bytes_, triangle[reversed ? 2 - i : i]);
    }
    return add_accessor({{"componentType", kUnsigned}, {"count", 3 * triangles.size()}, {"type", "SCALAR"}});
  }

  [[nodiscard]] std::string pack(Json scene) const {
    constexpr size_t kHeaders = 28;
    scene["accessors"] = accessors_;
    scene["bufferViews"] = views_;
    scene["buffers"][0]["byteLength"] = bytes_.size();
    std::string text = scene.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::string file = "glTF";
    for (const size_t word : {size_t{2}, kHeaders + text.size() + bytes_.size(), text.size()}) append(file, word);
    file += "JSON" + text;
    append(file, bytes_.size());
    return file + "BIN" + '\0' + bytes_;
  }

 private:
  void begin_view(size_t words, int target) {
    views_.push_back({{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", 4 * words}, {"target", target}});
  }

  size_t add_accessor(Json accessor) {
    accessor["bufferView"] = accessors_.size();
    accessors_.push_back(std::move(accessor));
    return accessors_.size() - 1;
  }

  std::string bytes_;
  Json views_;
  Json accessors_;
};

}  // namespace

std::string encode_glb(const Surface& surface, const std::string& name, std::span<const Rgb> colours) {
  std::vector<Point3> sums(surface.vertices.size());
  double upward = 0;
  for (const Triangle& triangle : surface.triangles) {
    upward += surface.normal(triangle).z;
    for (const int corner : triangle) sums[corner] = sums[corner] + surface.normal(triangle);
  }
  std::vector<double> places;
  std::vector<double> normals;
  std::vector<double> uvs;
  for (size_t i = 0; i < sums.size(); ++i) {
    const auto& [place, uv] = surface.vertices[i];
    const Point3 normal = length(sums[i]) > 0 ? unit(sums[i]) * (upward < 0 ? -1 : 1) : Point3{0, 0, 1};
    places.insert(places.end(), {place.x, place.z, -place.y});
    normals.insert(normals.end(), {normal.x, normal.z, -normal.y});
    if (std::isfinite(uv.x + uv.y)) uvs.insert(uvs.end(), {uv.x, 1 - uv.y});
  }
  std::vector<double> shares;
  for (const Rgb& colour : colours)
    shares.insert(shares.end(), {colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0});

  Buffer buffer;
  Json scene{{"asset", {{"version", "2.0"}, {"generator", "flowbake"}}}, {"scene", 0}};
  scene["scenes"][0]["nodes"][0] = 0;
  scene["nodes"][0] = {{"name", name}, {"mesh", 0}};
  scene["meshes"][0]["name"] = name;
  Json& primitive = scene["meshes"][0]["primitives"][0];
  primitive["attributes"]["POSITION"] = buffer.add_vectors(places, 3);
  primitive["attributes"]["NORMAL"] = buffer.add_vectors(normals, 3);
  if (uvs.size() == 2 * sums.size()) primitive["attributes"]["TEXCOORD_0"] = buffer.add_vectors(uvs, 2);
  if (!shares.empty()) primitive["attributes"]["COLOR_0"] = buffer.add_vectors(shares, 3);
  primitive["indices"] = buffer.add_triangles(surface.triangles, upward < 0);
  return buffer.pack(std::move(scene));
}

}  // namespace flowbake
