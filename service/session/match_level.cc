#include "service/session/match_level.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "service/base/status_macros.h"
#include "service/content/levels/level_wire.h"
#include "service/engine/state/limits.h"
#include "service/formats/packed_level.h"

namespace hindsight {
namespace {

// Small enough that the results behind one are not held up.
constexpr size_t kLevelPartBytes = size_t{1} << 20;

absl::StatusOr<ChosenLevel> BuildInline(ContentCache& content, uint32_t max_inline_level,
                                        const v1::Level& wire) {
  const uint64_t size = PrimitiveCount(wire);
  if (size > max_inline_level) {
    return LimitReached(absl::StrCat("the level has ", size, " primitives"), "max-inline-level",
                        max_inline_level);
  }
  if (size == 0) return ChosenLevel{};
  ASSIGN_OR_RETURN(std::shared_ptr<const Level> level, content.shared_levels().Build(wire));
  return ChosenLevel{std::move(level)};
}

absl::StatusOr<ChosenLevel> TakeHandedOver(ContentCache& content, uint32_t max_inline_level,
                                           const v1::Resume& resume) {
  // The operator has shown that a level of about that size is welcome.
  const uint64_t max_primitives = std::max<uint64_t>(
      max_inline_level, 2 * content.PrimitivesOfLevel(resume.setup().level_name()));
  absl::StatusOr<std::shared_ptr<const Level>> level =
      content.shared_levels().Unpack(resume.packed_level(), max_primitives);
  if (absl::IsResourceExhausted(level.status())) {
    return absl::NotFoundError(DescribeLimit("the level that was handed over is too large",
                                             "max-inline-level", max_inline_level));
  }
  RETURN_IF_ERROR(level.status());
  if ((*level)->hash() != resume.setup().level_hash()) {
    return absl::InvalidArgumentError("the packed level does not have the setup's level_hash");
  }
  return ChosenLevel{*std::move(level), LevelOrigin::kHandedOver};
}

absl::StatusOr<ChosenLevel> FindToResume(ContentCache& content, uint32_t max_inline_level,
                                         const v1::Resume& resume) {
  const v1::MatchSetup& setup = resume.setup();
  const bool is_handed_over = !resume.packed_level().empty();
  absl::StatusOr<std::shared_ptr<const Level>> level =
      content.FindLevel(setup.level_name(), setup.level_hash(),
                        is_handed_over ? ContentCache::Patience() : PatienceOf(setup));
  if (!level.ok() && is_handed_over) {
    return TakeHandedOver(content, max_inline_level, resume);
  }
  RETURN_IF_ERROR(level.status());
  const bool has_changed =
      resume.previous_level_hash() != 0 && resume.previous_level_hash() != (*level)->hash();
  return ChosenLevel{*std::move(level),
                     has_changed ? LevelOrigin::kChanged : LevelOrigin::kAsAsked};
}

}  // namespace

ContentCache::Patience PatienceOf(const v1::MatchSetup& setup) {
  constexpr ContentCache::Patience kBeforeRetry{500};
  return setup.heartbeats() ? kBeforeRetry : ContentCache::kFullPatience;
}

absl::StatusOr<ChosenLevel> ChooseLevel(ContentCache& content, uint32_t max_inline_level,
                                        const v1::MatchSetup& setup, const v1::Resume* resume) {
  if (!setup.has_level_name()) return BuildInline(content, max_inline_level, setup.level());
  if (resume == nullptr) {
    ASSIGN_OR_RETURN(std::shared_ptr<const Level> level,
                     content.FindLevel(setup.level_name(), setup.level_hash(), PatienceOf(setup)));
    return ChosenLevel{std::move(level)};
  }
  absl::StatusOr<ChosenLevel> chosen = FindToResume(content, max_inline_level, *resume);
  if (absl::IsNotFound(chosen.status()) && resume->has_level_fallback()) {
    return absl::FailedPreconditionError(chosen.status().message());
  }
  return chosen;
}

v1::LevelPart FirstPartOf(const Level& level) {
  v1::LevelPart part;
  if (level.primitive_count() > kSmallLevelPrimitives) return part;
  part.set_data(PackLevel(level));
  part.set_total_bytes(part.data().size());
  return part;
}

v1::LevelPart NextPartOf(const std::shared_ptr<const Level>& level, const v1::LevelRequest& request,
                         SharedLevels& shared) {
  v1::LevelPart part;
  const std::shared_future<std::string> packing = shared.Pack(level);
  if (packing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return part;
  const std::string& packed = packing.get();
  part.set_total_bytes(packed.size());
  part.set_data(
      packed.substr(std::min<uint64_t>(request.offset(), packed.size()), kLevelPartBytes));
  return part;
}

void RecordLevel(const std::shared_ptr<const Level>& level, Recorder& recorder,
                 v1::RecordingHeader& header) {
  if (level->primitive_count() <= kSmallLevelPrimitives) {
    ToWire(*level, header.mutable_level());
  } else {
    recorder.StoreLevel(level->hash(), [level] { return PackLevel(*level); });
  }
}

}  // namespace hindsight
