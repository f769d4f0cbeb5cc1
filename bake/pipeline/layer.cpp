#include "bake/pipeline/layer.hpp"

#include "bake/base/error.hpp"
#include "bake/field/compose.hpp"
#include "bake/field/obstruct.hpp"
#include "bake/field/wrap.hpp"
#include "bake/pipeline/stored_values.hpp"
#include "bake/read/shape.hpp"

namespace flowbake {
namespace {

struct Solved {
  Water water;
  Network network;
};

void transfer(Archive& archive, Solved& solved) { archive(solved.water, solved.network); }

std::unique_ptr<Source> open_layer(const LayerSpec& layer, const Space* space, Log& log) {
  log.stage("read");
  return std::visit([&](const auto& spec) { return open_source(spec, space, log); }, layer.source);
}

void make_seamless(Water& water, const std::string& place, Log& log) {
  const Seams seams = close_seams(water);
  if (seams.blended) log.note(fmt::format("{}: its flow does not tile, so it is evened out near the edges.", place));
  if (seams.banks_differ) {
    log.warn(fmt::format(
        "{}: its water on one edge of the canvas faces land on the opposite one, so the tiles will show a seam. Make "
        "the banks meet, or turn canvas.wrap off.",
        place));
  }
}

Water copy_of(const Water& water) {
  Water copy;
  for (size_t i = 0; i < copy.planes().size(); ++i) *copy.planes()[i] = water.planes()[i]->clone();
  return copy;
}

}  // namespace

Layer::Layer(const LayerSpec& spec, const SourceInputs& inputs, std::optional<Space> space, StageStore& store, Log& log)
    : spec_(spec), inputs_(inputs), space_(std::move(space)), store_(store), log_(log) {
  Stage read("read " + spec_.digest.name, 1, store_, inputs_, log_, space_);
  facts_ = read.result(0, [&] {
    source_ = open_layer(spec_, space_ ? &*space_ : nullptr, read.log());
    return source_->facts();
  });
}

Source& Layer::source() {
  const std::scoped_lock lock(opening_);
  if (!source_) source_ = open_layer(spec_, space_ ? &*space_ : nullptr, log_);
  return *source_;
}

double Layer::water_level(Point place) {
  return inputs_.witness->during([&] { return source().water_level(place); });
}

Ground Layer::ground(const std::optional<Canvas>& canvas) {
  Stage ground("ground " + spec_.digest.name, 1, store_, inputs_, log_, space_, canvas);
  return ground.result(0, [&] { return source().ground(canvas); });
}

void Layer::prepare(const Scene& scene) {
  scene_ = &scene;
  const std::optional<Ground> unused;
  solve_.emplace("solve " + spec_.digest.name, facts_.timeline ? facts_.timeline->count() : 1, store_, inputs_, log_,
                 space_, scene.canvas, scene.obstacles, facts_.follows_ground ? scene.ground : unused);
  if (spec_.mask) mask_ = wrapped_coverage_of(read_shape(*spec_.mask, scene.canvas, log_), scene.canvas);
}

// Deflecting each source by itself leaves alone one that has already found its way round, whatever lies under it.
Water Layer::solve(int frame) {
  const Canvas& canvas = scene_->canvas;
  Log& log = solve_->log();
  auto [water, network] = solve_->result(frame, [&] {
    Water own = source().flow({canvas, scene_->obstacles, scene_->blocked, scene_->ground, log, frame});
    Network rivers = source().network();
    if (!facts_.timeline) {
      log.stage("compose");
      source_.reset();
    }
    if (canvas.wrap && !facts_.wraps) make_seamless(own, spec_.place, log);
    obstruct(own, scene_->blocked, canvas, spec_.place, log);
    return Solved{std::move(own), std::move(rivers)};
  });
  if (!facts_.timeline) network_ = std::move(network);
  if (mask_) keep_inside(water, *mask_);
  return std::move(water);
}

void Layer::hold_still() {
  if (!facts_.timeline) still_ = solve(0);
}

void Layer::lay_on(Water& below, int frame) {
  const Blend adding = facts_.has_banks || !below.wet.has_tiles() ? Blend::kAdd : Blend::kStir;
  compose(below, still_ ? copy_of(*still_) : solve(frame), *spec_.adds ? adding : Blend::kOver,
          static_cast<float>(*spec_.weight));
}

}  // namespace flowbake
