#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/examine/check.hpp"

namespace flowbake {
namespace {

std::string where(const Marks& marks) {
  if (marks.count == 0) return "The whole texture.";
  const Window& box = marks.box;
  return fmt::format("{} texel{} in columns {} to {} and rows {} to {}; the first is ({}, {}).", marks.count,
                     marks.count == 1 ? "" : "s", box.x, box.x + box.width - 1, box.y, box.y + box.height - 1,
                     marks.first[0], marks.first[1]);
}

}  // namespace

std::string flaws_as_text(const Specimen& specimen, const std::vector<Flaw>& flaws) {
  const auto faults = std::ranges::count_if(flaws, &Flaw::is_fault);
  std::string text = fmt::format("{}: {} x {}, {}{}: {} fault{}.\n", specimen.name, specimen.width(), specimen.height(),
                                 specimen.format, specimen.preset.empty() ? "" : ", read with " + specimen.preset,
                                 faults == 0 ? "no" : std::to_string(faults), faults == 1 ? "" : "s");
  for (const Flaw& flaw : flaws) {
    text += fmt::format("\n{} [{}]: {}\n  Where   {}\n  Effect  {}\n  Remedy  {}\n", flaw.is_fault ? "Fault" : "Advice",
                        flaw.id, flaw.cause, where(flaw.marks), flaw.effect, flaw.remedy);
  }
  return text;
}

std::string flaws_as_json(const Specimen& specimen, const std::vector<Flaw>& flaws) {
  using Json = nlohmann::ordered_json;
  Json findings = Json::array();
  for (const Flaw& flaw : flaws) {
    const Window& box = flaw.marks.box;
    const Json place{
        {"texels", flaw.marks.count}, {"box", {box.x, box.y, box.width, box.height}}, {"first", flaw.marks.first}};
    findings.push_back({{"id", flaw.id},
                        {"severity", flaw.is_fault ? "fault" : "advice"},
                        {"cause", flaw.cause},
                        {"where", flaw.marks.count > 0 ? place : Json()},
                        {"effect", flaw.effect},
                        {"remedy", flaw.remedy}});
  }
  const Json report{{"version", 1},
                    {"path", specimen.name},
                    {"format", specimen.format},
                    {"size", {specimen.width(), specimen.height()}},
                    {"preset", specimen.preset.empty() ? Json() : Json(specimen.preset)},
                    {"faults", std::ranges::count_if(flaws, &Flaw::is_fault)},
                    {"findings", findings}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace flowbake
