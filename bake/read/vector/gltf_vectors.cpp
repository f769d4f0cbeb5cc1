// The triangles and edges of a glTF or GLB scene, with its nodes' transforms applied. Images are never opened.
#include "bake/base/error.hpp"
#include "bake/base/witness.hpp"
#include "bake/read/vector/vector_file.hpp"

#ifdef FLOWBAKE_GLTF

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <set>

#include "bake/base/limits.hpp"
#include "bake/read/vector/edge_chains.hpp"
#include "bake/read/vector/transform.hpp"
#include "kernels/portable_math.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

using Bytes = std::vector<unsigned char>;

Matrix transform_of(const tinygltf::Node& node) {
  Matrix m = kIdentity;
  if (node.matrix.size() == m.size()) {
    std::ranges::copy(node.matrix, m.begin());
    return m;
  }
  if (node.rotation.size() == 4) {
    const auto [x, y, z, w] = std::array{node.rotation[0], node.rotation[1], node.rotation[2], node.rotation[3]};
    const std::array<double, 9> turn{1 - 2 * (y * y + z * z), 2 * (x * y + z * w),     2 * (x * z - y * w),
                                     2 * (x * y - z * w),     1 - 2 * (x * x + z * z), 2 * (y * z + x * w),
                                     2 * (x * z + y * w),     2 * (y * z - x * w),     1 - 2 * (x * x + y * y)};
    for (size_t i = 0; i < turn.size(); ++i) m[i / 3 * 4 + i % 3] = turn[i];
  }
  for (size_t i = 0; i < 12 && node.scale.size() == 3; ++i) m[i] *= node.scale[i / 4];
  if (node.translation.size() == 3) std::ranges::copy(node.translation, m.begin() + 12);
  return m;
}

bool read_bytes(const fs::path& path, Bytes& bytes) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size > limits::kVectorTextBytes) return false;
  bytes.resize(size);
  return !!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
}

bool is_image(const std::string& name) {
  const std::string extension = lower_case(to_utf8(to_path(name).extension()));
  return is_among(extension, ".png .jpg .jpeg .webp .ktx2 .dds");
}

/// tinygltf also tries each name in the current folder, where it could find another model's buffer.
tinygltf::FsCallbacks files_in(std::string& folder) {
  return {[](const std::string& name, void* start) {
            std::error_code ignored;
            return name.starts_with(*static_cast<std::string*>(start)) && !is_image(name) &&
                   fs::is_regular_file(consult(to_path(name)), ignored);
          },
          [](const std::string& name, void*) { return name; },
          [](Bytes* bytes, std::string*, const std::string& name, void*) { return read_bytes(to_path(name), *bytes); },
          nullptr, &folder};
}

/// The JSON of a GLB, once its chunks are known to lie inside the file.
std::string_view glb_json(const std::string& name, std::string_view file) {
  const auto word = [&](uint64_t at) {
    if (at + 4 > file.size()) fail("{}: the file is cut short. Export or copy it again.", name);
    uint64_t value = 0;
    for (int i = 3; i >= 0; --i) value = value << 8 | static_cast<uint8_t>(file[at + i]);
    return value;
  };
  const uint64_t json_end = 20 + word(12);
  const uint64_t end = json_end < word(8) ? json_end + 8 + word(json_end) : json_end;
  if (std::max(end, word(8)) > file.size()) fail("{}: the file is cut short. Export or copy it again.", name);
  return file.substr(20, word(12));
}

/// tinygltf takes memory for every buffer, however many share their bytes, and recurses as deep as the JSON goes.
void check_claims(const std::string& name, std::string_view text) {
  using Json = nlohmann::json;
  constexpr int kDeepest = 64;
  bool in_buffers = false;
  bool is_length = false;
  double claimed = 0;
  const auto visit = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepest) fail("{}: its JSON is nested more than {} deep. Export it without extras.", name, kDeepest);
    if (event == Json::parse_event_t::key) {
      if (depth == 1) in_buffers = value == "buffers";
      is_length = in_buffers && value == "byteLength";
    }
    if (is_length && value.is_number()) claimed += std::abs(value.get<double>());
    return event != Json::parse_event_t::value;  // nothing needs keeping
  };
  std::ignore = Json::parse(text, visit, false);  // tinygltf names what else is wrong with it
  if (claimed > limits::kVectorTextBytes) {
    fail("{}: its buffers claim {:.0f} MiB, and the limit is {} MiB. Export only the mesh that you need.", name,
         claimed / (1 << 20), limits::kVectorTextBytes >> 20);
  }
}

tinygltf::Model load(const fs::path& path) {
  const std::string name = to_utf8(path);
  Bytes bytes;
  if (!read_bytes(path, bytes)) fail("{}: cannot be read to its end. Copy it again.", name);
  std::string folder = to_utf8(fs::absolute(path).parent_path());
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(files_in(folder));
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                           void*) { return true; },
                        nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto* letters = reinterpret_cast<const char*>(bytes.data());
  const std::string_view text(letters, bytes.size());
  check_claims(name, text.starts_with("glTF") ? glb_json(name, text) : text);
  const auto size = static_cast<unsigned>(bytes.size());
  const bool loaded = text.starts_with("glTF")
                          ? loader.LoadBinaryFromMemory(&model, &error, &warning, bytes.data(), size, folder)
                          : loader.LoadASCIIFromString(&model, &error, &warning, letters, size, folder);
  for (const std::string& extension : model.extensionsRequired) {
    if (extension.find("compression") == std::string::npos && extension.find("instancing") == std::string::npos)
      continue;
    fail("{}: needs {}, which is not read. Export it without that.", name, extension);
  }
  if (!loaded) {
    fail("{}: is no whole glTF 2 file ({}). Export it again, and keep its .bin file beside it.", name,
         trimmed(std::string_view(error).substr(0, error.find('\n'))));
  }
  return model;
}

template <typename Stored>
double component(const unsigned char* bytes, bool normalised) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return normalised ? std::max(-1.0, 1.0 * value / std::numeric_limits<Stored>::max()) : value;
}

/// KHR_texture_transform.
struct UvTransform {
  Point offset;
  Point scale{1, 1};
  double rotation = 0;

  Point operator()(Point uv) const {
    const Point scaled{uv.x * scale.x, uv.y * scale.y};
    const Point turn{portable::cos(rotation), portable::sin(rotation)};
    return offset + Point{dot(turn, scaled), cross(turn, scaled)};
  }
};

/// That of the material's first texture on this UV set that has one.
std::optional<UvTransform> uv_transform_of(const tinygltf::Material& material, int uv_set) {
  std::optional<UvTransform> found;
  const auto look_at = [&](const auto& texture) {
    const auto entry = texture.extensions.find("KHR_texture_transform");
    if (found || entry == texture.extensions.end() || !entry->second.IsObject()) return;
    const tinygltf::Value& stated = entry->second;
    const auto number = [](const tinygltf::Value& value, double usual) {
      return value.IsNumber() ? value.GetNumberAsDouble() : usual;
    };
    const auto pair = [&](const char* key, double usual) {
      const tinygltf::Value& list = stated.Get(key);
      return list.ArrayLen() == 2 ? Point{number(list.Get(0), usual), number(list.Get(1), usual)} : Point{usual, usual};
    };
    if (number(stated.Get("texCoord"), texture.texCoord) != uv_set) return;
    found = {pair("offset", 0), pair("scale", 1), std::fmod(number(stated.Get("rotation"), 0), 2 * std::numbers::pi)};
  };
  look_at(material.pbrMetallicRoughness.baseColorTexture);
  look_at(material.normalTexture);
  look_at(material.pbrMetallicRoughness.metallicRoughnessTexture);
  look_at(material.emissiveTexture);
  look_at(material.occlusionTexture);
  return found;
}

/// A mesh's edges. Exporters split a vertex wherever any attribute differs, so those at one place are made one again.
class Edges {
 public:
  void add(const Vertex& from, const Vertex& to) {
    const Edge edge{number_of(from), number_of(to)};
    if (edge.first != edge.second && seen_.insert(std::minmax(edge.first, edge.second)).second) edges_.push_back(edge);
  }

  [[nodiscard]] std::vector<Trace> lines() const {
    std::vector<Trace> traces;
    for (const std::vector<size_t>& chain : chain_edges(edges_)) {
      std::ranges::transform(chain, std::back_inserter(traces.emplace_back()), [&](size_t i) { return vertices_[i]; });
    }
    return traces;
  }

 private:
  size_t number_of(const Vertex& vertex) {
    const auto bits = [](double value) { return std::bit_cast<uint64_t>(value + 0.0); };  // NaN has no order
    const auto [entry, is_new] =
        numbers_.emplace(std::array{bits(vertex.x), bits(vertex.y), bits(vertex.z)}, vertices_.size());
    if (is_new) vertices_.push_back(vertex);
    return entry->second;
  }

  std::map<std::array<uint64_t, 3>, size_t> numbers_;
  Trace vertices_;
  std::vector<Edge> edges_;
  std::set<Edge> seen_;
};

class Scene {
 public:
  Scene(const tinygltf::Model& model, const VectorRequest& request, VectorFile& file)
      : model_(model), request_(request), file_(file) {}

  void read() {
    struct Visit {
      int node;
      Matrix parent;
      std::vector<std::string> layers;
    };
    std::vector<Visit> waiting;
    if (model_.scenes.empty()) fail("{}: holds no scene. Export it again with the mesh selected.", file_.name);
    for (const int root : item(model_.scenes, std::max(0, model_.defaultScene)).nodes)
      waiting.push_back({root, kIdentity, {}});
    for (size_t i = 0; i < waiting.size(); ++i) {
      if (waiting.size() > model_.nodes.size()) damaged("a node has two parents");
      Visit visit = std::move(waiting[i]);
      const tinygltf::Node& node = item(model_.nodes, visit.node);
      const Matrix transform = product(visit.parent, transform_of(node));
      if (!node.name.empty()) visit.layers.push_back(node.name);
      if (node.mesh >= 0) add_mesh(item(model_.meshes, node.mesh), transform, visit.layers);
      for (const int child : node.children) waiting.push_back({child, transform, visit.layers});
    }
  }

 private:
  [[noreturn]] void damaged(std::string_view cause) const {
    fail("{}: is damaged: {}. Export it again.", file_.name, cause);
  }

  template <typename T>
  [[nodiscard]] const T& item(const std::vector<T>& items, int index) const {
    if (index < 0 || index >= std::ssize(items)) damaged("it refers to a part that it lacks");
    return items[index];
  }

  [[nodiscard]] double number(const unsigned char* bytes, const tinygltf::Accessor& accessor) const {
    switch (accessor.componentType) {
      case TINYGLTF_COMPONENT_TYPE_BYTE:
        return component<int8_t>(bytes, accessor.normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return component<uint8_t>(bytes, accessor.normalized);
      case TINYGLTF_COMPONENT_TYPE_SHORT:
        return component<int16_t>(bytes, accessor.normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return component<uint16_t>(bytes, accessor.normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return component<uint32_t>(bytes, false);
      case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return component<float>(bytes, false);
      default:
        damaged("its numbers are of an unknown type");
    }
  }

  /// `width` numbers for each element.
  [[nodiscard]] std::vector<double> numbers(int index, size_t width) const {
    const tinygltf::Accessor& accessor = item(model_.accessors, index);
    if (accessor.sparse.isSparse) fail("{}: has sparse accessors, which are not read. Export it without.", file_.name);
    check_point_count(file_.name, accessor.count);
    const tinygltf::BufferView& view = item(model_.bufferViews, accessor.bufferView);
    const Bytes& data = item(model_.buffers, view.buffer).data;
    const int stride = accessor.ByteStride(view);
    if (stride <= 0 || std::cmp_not_equal(tinygltf::GetNumComponentsInType(accessor.type), width)) {
      damaged("an attribute has the wrong type");
    }
    const size_t size = tinygltf::GetComponentSizeInBytes(accessor.componentType);
    const size_t start = view.byteOffset + accessor.byteOffset;
    if (std::max({view.byteOffset, view.byteLength, accessor.byteOffset}) > data.size() ||
        start + accessor.count * stride + width * size >
            std::min(data.size(), view.byteOffset + view.byteLength) + stride) {
      damaged("a mesh runs past the end of its buffer");
    }
    std::vector<double> values(accessor.count * width);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = number(&data[start + i / width * stride + i % width * size], accessor);
    }
    return values;
  }

  /// Quantised UVs have their scale in the material. On other UVs, a transform there only tiles that material's
  /// textures.
  [[nodiscard]] Polyline uvs_of(const tinygltf::Primitive& primitive, Feature& feature) const {
    const auto set = primitive.attributes.find(fmt::format("TEXCOORD_{}", request_.uv_set));
    if (set == primitive.attributes.end()) return {};
    const std::vector<double> stored = numbers(set->second, 2);
    const bool is_quantised = item(model_.accessors, set->second).componentType != TINYGLTF_COMPONENT_TYPE_FLOAT &&
                              std::ranges::count(model_.extensionsUsed, "KHR_mesh_quantization") > 0;
    const std::optional<UvTransform> transform =
        is_quantised && primitive.material >= 0
            ? uv_transform_of(item(model_.materials, primitive.material), request_.uv_set)
            : std::nullopt;
    // gltfpack fills 12 of the 16 bits, and has nowhere to put the scale if the material has no texture.
    constexpr double kTwelveBits = 4096.0 / 65535;
    feature.lost_uv_scale |= is_quantised && !transform && !stored.empty() && std::ranges::max(stored) < kTwelveBits;
    Polyline uvs(stored.size() / 2);
    for (size_t i = 0; i < uvs.size(); ++i) {
      uvs[i] = {stored[2 * i], stored[2 * i + 1]};
      if (transform) uvs[i] = (*transform)(uvs[i]);
    }
    return uvs;
  }

  [[nodiscard]] Trace vertices_of(const tinygltf::Primitive& primitive, const Matrix& transform,
                                  const Polyline& uvs) const {
    const std::vector<double> places = numbers(primitive.attributes.at("POSITION"), 3);
    Trace vertices(places.size() / 3);
    for (size_t i = 0; i < vertices.size(); ++i) {
      vertices[i] = transformed(transform, places[3 * i], places[3 * i + 1], places[3 * i + 2]);
      if (i >= uvs.size()) continue;
      vertices[i].u = static_cast<float>(uvs[i].x);
      vertices[i].v = static_cast<float>(1 - uvs[i].y);  // glTF's V runs down the image
    }
    return vertices;
  }

  void add_primitive(const tinygltf::Primitive& primitive, const Matrix& transform, Feature& feature, Edges& edges) {
    const int mode = primitive.mode < 0 ? TINYGLTF_MODE_TRIANGLES : primitive.mode;
    const int least_mode = request_.use == VectorUse::kRivers ? TINYGLTF_MODE_LINE : TINYGLTF_MODE_TRIANGLES;
    if (mode < least_mode || !primitive.attributes.contains("POSITION")) return;
    const Trace vertices = vertices_of(primitive, transform, uvs_of(primitive, feature));
    std::vector<double> order(vertices.size());
    std::iota(order.begin(), order.end(), 0.0);
    if (primitive.indices >= 0) order = numbers(primitive.indices, 1);
    check_point_count(file_.name, corners_ += std::max(order.size(), vertices.size()));
    const auto corner = [&](size_t i) {
      if (!(order[i] >= 0 && order[i] < static_cast<double>(vertices.size()))) damaged("a face names no vertex");
      return vertices[static_cast<size_t>(order[i])];
    };
    if (mode < TINYGLTF_MODE_TRIANGLES) {
      if (mode == TINYGLTF_MODE_LINE_LOOP && !order.empty()) order.push_back(order.front());
      for (size_t i = 1; i < order.size(); i += mode == TINYGLTF_MODE_LINE ? 2 : 1) edges.add(corner(i - 1), corner(i));
      return;
    }
    for (size_t i = 2; i < order.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      feature.faces.push_back({corner(mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i - 2), corner(i - 1), corner(i)});
      if (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1) std::ranges::reverse(feature.faces.back());
    }
  }

  void add_mesh(const tinygltf::Mesh& mesh, const Matrix& transform, const std::vector<std::string>& layers) {
    Feature feature;
    Edges edges;
    for (const tinygltf::Primitive& primitive : mesh.primitives) add_primitive(primitive, transform, feature, edges);
    feature.lines = edges.lines();
    if (feature.faces.empty() && feature.lines.empty()) return;
    feature.layers = layers;
    feature.name = layers.empty() ? "the model" : fmt::format("object \"{}\"", layers.back());
    for (const std::string& layer : layers) {
      if (std::ranges::count(file_.layers, layer) == 0) file_.layers.push_back(layer);
    }
    file_.features.push_back(std::move(feature));
  }

  const tinygltf::Model& model_;
  const VectorRequest& request_;
  VectorFile& file_;
  size_t corners_ = 0;
};

}  // namespace

VectorFile read_gltf_vectors(const VectorRequest& request, Log& /*log*/) {
  VectorFile file;
  file.name = to_utf8(request.path);
  file.format = "glTF";
  file.unreferenced = Unreferenced::kMetres;
  file.axes = Axes::kYUp;
  const tinygltf::Model model = load(request.path);
  Scene(model, request, file).read();
  return file;
}

}  // namespace flowbake

#else

namespace flowbake {

VectorFile read_gltf_vectors(const VectorRequest& request, Log& /*log*/) {
  fail("{}: this build cannot read glTF. Export the mesh as OBJ, or build with tinygltf.", to_utf8(request.path));
}

}  // namespace flowbake

#endif
