// How a match comes by its level, and how it gives that to a client or a recording.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "hindsight/v1/conversation.pb.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/content_cache.h"
#include "service/formats/recorder.h"

namespace hindsight {

enum class LevelOrigin {
  kAsAsked,
  // These two only in a resume: the client brought it, or took another version than it had.
  kHandedOver,
  kChanged,
};

struct ChosenLevel {
  // Null for an empty world.
  std::shared_ptr<const Level> level;
  LevelOrigin origin = LevelOrigin::kAsAsked;
};

// How long a setup waits for a file that has still to be read. A client that tries again is not
// kept long, since another replica may be ready.
ContentCache::Patience PatienceOf(const v1::MatchSetup& setup);

// `resume` may be null.
absl::StatusOr<ChosenLevel> ChooseLevel(ContentCache& content, uint32_t max_inline_level,
                                        const v1::MatchSetup& setup, const v1::Resume* resume);

// As MatchReady.level.
v1::LevelPart FirstPartOf(const Level& level);
// Never waits for the level to be packed.
v1::LevelPart NextPartOf(const std::shared_ptr<const Level>& level, const v1::LevelRequest& request,
                         SharedLevels& shared);

// Puts a level that the setup only names into the header, or beside it.
void RecordLevel(const std::shared_ptr<const Level>& level, Recorder& recorder,
                 v1::RecordingHeader& header);

}  // namespace hindsight
