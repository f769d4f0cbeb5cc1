#include "bake/write/textures.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "bake/field/error.hpp"
#include "bake/write/png.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

struct Texture {
  std::string_view format;
  std::string_view suffix;  // of the file's stem
  std::string_view extension;
  std::string (*encode)(const Delivery&, const FinishedField& image);
};

std::string flow_png(const Delivery& delivery, const FinishedField& image) {
  return encode_png(encode_flow(image, delivery.encoding));
}

std::string aux_png(const Delivery& delivery, const FinishedField& image) {
  const double metres = phase_noise_metres(delivery.material);
  return encode_png(delivery.flipbook ? encode_atlas_aux(image, *delivery.flipbook, metres)
                                      : encode_aux(image, metres));
}

constexpr std::array kFlowFormats{Texture{"png", "_flow", ".png", flow_png}};
constexpr Texture kAux{"png", "_aux", ".png", aux_png};

}  // namespace

TextureNames write_textures(const Delivery& delivery, const FinishedField& image, const std::string& tag,
                            const Setting& formats, OutputSet& outputs) {
  std::vector<const Texture*> textures{&kAux};
  for (const Setting& format : formats.items()) {
    const Texture* texture = std::ranges::find(kFlowFormats, format.text(), &Texture::format);
    if (texture == kFlowFormats.end()) fail("{}: this build cannot write that format. Choose another.", format.place());
    if (std::ranges::find(textures, texture) == textures.end()) textures.push_back(texture);
  }
  const auto name_of = [&](int i) {
    return fmt::format("{}{}{}{}", delivery.name, textures.at(i)->suffix, tag, textures.at(i)->extension);
  };
  parallel_for(static_cast<int>(textures.size()),
               [&](int i) { outputs.write(name_of(i), textures[i]->encode(delivery, image)); });
  return {.flow = name_of(1), .aux = name_of(0)};
}

}  // namespace flowbake
