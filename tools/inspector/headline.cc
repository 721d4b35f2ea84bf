#include "tools/inspector/headline.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "service/content/message_reader.h"
#include "tools/replay/attacks.h"
#include "tools/report/text_table.h"
#include "tools/report/words.h"

namespace hindsight {
namespace {

constexpr char kUnfinished[] = "Still under way where the recording ends";

std::string ActorCalled(uint32_t id) { return absl::StrCat("actor ", id); }

std::string PartOf(uint32_t id, const std::string& hitbox) {
  return hitbox.empty() ? ActorCalled(id) : absl::StrCat(ActorCalled(id), "'s ", hitbox);
}

// "actor 2's head", or "actor 2 with the blast".
std::string WhereStruck(const Victim& victim) {
  const v1::Hit& hit = victim.hit;
  if (victim.direct_hits > 1) {
    return absl::StrCat(ActorCalled(victim.id), " with ", victim.direct_hits, " pellets");
  }
  if (IsDirect(hit.cause())) return PartOf(victim.id, hit.hitbox());
  return absl::StrCat(ActorCalled(victim.id), " with ",
                      hit.cause() == v1::CAUSE_BLAST ? "the blast" : hit.weapon());
}

std::string HitInWords(const Victim& victim) {
  if (victim.own_damage == 0) {
    return absl::StrCat(ActorCalled(victim.id), " with ", victim.later_name, " for ",
                        Figure(victim.later_damage));
  }
  std::string own = absl::StrCat(WhereStruck(victim), " for ", Figure(victim.own_damage));
  if (victim.later_damage == 0) return own;
  return absl::StrCat(own, ", and ", Figure(victim.later_damage), " more from ", victim.later_name);
}

std::string KillInWords(const Victim& victim, const v1::Damage& fatal) {
  const std::string with = ActorCalled(victim.id) + " with ";
  if (fatal.cause() == v1::CAUSE_BLAST) return with + "the blast";
  if (!IsDirect(fatal.cause())) {
    return with + (fatal.weapon().empty() ? "an effect" : fatal.weapon());
  }
  if (victim.direct_hits > 1) return WhereStruck(victim);
  return with +
         (victim.hit.hitbox().empty() ? "a direct hit" : "a hit on the " + victim.hit.hitbox());
}

bool HasFactor(const v1::Hit& hit, absl::string_view name) {
  return std::ranges::any_of(hit.factors(), [&](const auto& one) { return one.name() == name; });
}

// The step that took a hit's damage to nothing. Empty if it never had any.
std::string WhatAbsorbed(const v1::Hit& hit) {
  for (int i = 1; i < hit.factors_size(); ++i) {
    const bool empties =
        hit.factors(i).damage_after() == 0 && hit.factors(i - 1).damage_after() > 0;
    if (empties) return hit.factors(i).name();
  }
  return "";
}

Headline HarmlessHitOnOpponent(const Victim& victim) {
  const std::string who = ActorCalled(victim.id);
  const absl::string_view defense = WhatTurnedAside(victim.hit);
  if (defense == "invulnerable") return {"harmless", "dodged", "Dodged by " + who};
  if (defense == "parry") return {"harmless", "parried", "Parried by " + who};
  if (defense == "guard") return {"harmless", "guarded", "Guarded by " + who};
  if (defense == "immune") return {"harmless", "immune", "Immune: it cannot hurt " + who};
  if (defense == "life_ended") {
    const std::string when =
        victim.dead_for_us > 0 ? MillisecondsIn(victim.dead_for_us) + " ms" : "just";
    return {"harmless", "already_dead",
            absl::StrCat(victim.has_left ? "Already gone: " : "Already dead: ", who,
                         victim.has_left ? " left or respawned " : " died ", when,
                         " before the server had this hit")};
  }
  const std::string absorber = WhatAbsorbed(victim.hit);
  if (absorber.empty()) return {"hit", "hit", "Hit " + WhereStruck(victim) + ", for no damage"};
  return {"harmless", "absorbed",
          absl::StrCat("Hit ", WhereStruck(victim), ", and ", absorber, " left no damage")};
}

Headline HitOnOpponent(const Findings& findings, const Victim& victim) {
  if (victim.damage() == 0) return HarmlessHitOnOpponent(victim);
  const auto others = std::ranges::count_if(findings.victims, [&](const Victim& other) {
    return &other != &victim && other.is_opponent() && other.damage() > 0;
  });
  const std::string rest = others > 0 ? ", and hit " + Counted(others, "other") : "";
  if (victim.fatal) {
    return {"kill", "killed", "Killed " + KillInWords(victim, *victim.fatal) + rest};
  }
  if (!HasFactor(victim.hit, "guard")) return {"hit", "hit", "Hit " + HitInWords(victim) + rest};
  return {"hit", "guarded",
          absl::StrCat("Guarded by ", ActorCalled(victim.id), ", who still took ",
                       Figure(victim.damage()), rest)};
}

Headline HitOnAlly(const Victim& victim) {
  if (victim.fatal) {
    return {"kill", "ally", "An ally: it killed " + KillInWords(victim, *victim.fatal)};
  }
  if (victim.damage() > 0) return {"hit", "ally", "An ally: it hit " + HitInWords(victim)};
  if (victim.healed > 0) {
    return {"hit", "healed",
            absl::StrCat("Healed ", ActorCalled(victim.id), " for ", Figure(victim.healed))};
  }
  return {"harmless", "ally", "An ally: it hit " + WhereStruck(victim) + ", for no damage"};
}

Headline HitOnObstacle(const Victim& victim) {
  const std::string what = absl::StrCat(victim.archetype, " (", ActorCalled(victim.id), ")");
  if (victim.fatal) return {"kill", "obstacle", "Destroyed " + what};
  if (victim.damage() == 0) return {"harmless", "obstacle", "Hit " + what + ", for no damage"};
  return {"hit", "obstacle", absl::StrCat("Hit ", what, " for ", Figure(victim.damage()))};
}

std::string StoppedBy(const Cover& cover, const Vec3& origin, const Axes& axes) {
  constexpr double kAtMuzzleMeters = 0.01;
  const double meters = Distance(origin, cover.point) / axes.units_per_meter;
  return absl::StrCat("Stopped by ", cover.name, " at ",
                      meters < kAtMuzzleMeters ? "the muzzle" : LengthInWords(meters));
}

// Puts a near miss into words.
class MissWriter {
 public:
  MissWriter(const NearMiss& miss, const Findings& findings, const Axes& axes)
      : miss_(miss), findings_(findings), axes_(axes) {}

  // `was_clamped`: the body was not where the player saw it, so nothing is said of their aim.
  Headline Write(bool was_clamped) const {
    const std::string who = ActorCalled(miss_.actor_id);
    switch (miss_.kind) {
      case NearMiss::Kind::kWide:
        return Wide(was_clamped);
      case NearMiss::Kind::kCovered:
        return Miss("cover", Covered());
      case NearMiss::Kind::kOutOfRange:
        return Miss("out_of_range", "Out of range: ", who, " was ", Beyond());
      case NearMiss::Kind::kOutOfReach:
        return Miss("out_of_range", "Out of reach of ", who, " by ", Length(miss_.clearing.gap));
      case NearMiss::Kind::kOutsideArc:
        return Miss("aim", "In reach of ", who, ", who was outside the swing's arc");
      case NearMiss::Kind::kAlreadyStruck:
        return Miss("already_struck", "This swing had already struck ", who);
      case NearMiss::Kind::kDead:
        if (miss_.dead_for_us == 0) {
          return Miss("already_dead", "Already dead: ", who, " had just died");
        }
        return Miss("already_dead", "Already dead: ", who, " had died ",
                    MillisecondsIn(miss_.dead_for_us), " ms before");
      case NearMiss::Kind::kIgnored:
        return Miss("passed_through", "Passed through ", who, ", who is in its ignore_actors");
      case NearMiss::Kind::kHidden:
        return Miss("passed_through", "Passed through ", Part(), ", which was hidden");
      case NearMiss::Kind::kOutOfBlast:
        return Miss("out_of_blast", "Out of the blast's range: ", who, " was ", Beyond());
      case NearMiss::Kind::kSheltered:
        return Miss("shielded", "Shielded by ", CoverName(), ": ", who, " was ",
                    Length(miss_.distance), " from the ",
                    findings_.area.empty() ? "blast" : "centre");
      case NearMiss::Kind::kSpared:
        break;
    }
    return Miss("spared", "In the blast, whose rules leave out ", who);
  }

 private:
  template <typename... Words>
  static Headline Miss(const char* reason, const Words&... words) {
    return {"miss", reason, absl::StrCat(words...)};
  }

  std::string Length(double units) const { return LengthInWords(units / axes_.units_per_meter); }
  std::string Beyond() const {
    return absl::StrCat(Length(miss_.distance - miss_.reach), " beyond its ", Length(miss_.reach));
  }
  std::string CoverName() const { return miss_.cover ? miss_.cover->name : "cover"; }
  std::string Part() const { return PartOf(miss_.actor_id, miss_.hitbox); }

  // "12 cm left of", as the shooter faced.
  std::string Offset(const Clearing& clearing) const {
    const Vec3 away = clearing.on_path - clearing.on_hitbox;
    const Vec3 left = UnitVector(Cross(axes_.up, miss_.heading)).value_or(Vec3{});
    const double leftward = Dot(away, left) * (axes_.is_left_handed ? -1 : 1);
    const double upward = Dot(away, Cross(miss_.heading, left));
    const std::pair<double, const char*> ways[] = {
        {0, "from"},       {leftward, "left of"}, {-leftward, "right of"},
        {upward, "above"}, {-upward, "below"},    {-Dot(away, miss_.heading), "short of"}};
    const auto* way = std::ranges::max_element(ways, {}, [](const auto& one) { return one.first; });
    return absl::StrCat(Length(clearing.gap), " ", way->second);
  }

  std::string Covered() const {
    if (miss_.by == Trace::Kind::kBlade) {
      return absl::StrCat("Stopped by ", CoverName(), ", between the attacker and ", Part());
    }
    const std::string stop = StoppedBy(miss_.cover.value_or(Cover()), findings_.origin, axes_);
    if (miss_.clearing.gap == 0) return absl::StrCat(stop, ", on line for ", Part());
    return absl::StrCat(stop, ", on a line ", Offset(miss_.clearing), " ", Part());
  }

  Headline Wide(bool was_clamped) const {
    // Blades and projectiles are measured at steps in time, which can leave a small gap unseen.
    if (miss_.clearing.gap == 0) return Miss("aim", "Passed within a few millimetres of ", Part());
    if (miss_.by == Trace::Kind::kBlade) {
      return Miss("aim", "The blade passed ", Length(miss_.clearing.gap), " from ", Part());
    }
    const std::string offset = Offset(miss_.clearing);
    if (absl::EndsWith(offset, "short of")) {
      return Miss("out_of_range", "Ended ", offset, " ", Part());
    }
    if (!miss_.is_first_leg || was_clamped) return Miss("aim", "Passed ", offset, " ", Part());
    if (!miss_.of_aim) return Miss("aim", "Aimed ", offset, " ", Part());
    const std::string aimed_at = PartOf(miss_.actor_id, miss_.hitbox_of_aim);
    if (miss_.of_aim->gap == 0) {
      return Miss("spread", "Aimed at ", aimed_at, ", and its spread made it miss by ",
                  Length(miss_.clearing.gap));
    }
    const std::string aim = absl::StrCat("Aimed ", Offset(*miss_.of_aim), " ", aimed_at);
    if (Length(miss_.of_aim->gap) == Length(miss_.clearing.gap)) return Miss("aim", aim);
    return Miss("aim", aim, ", and with its spread it missed by ", Length(miss_.clearing.gap));
  }

  const NearMiss& miss_;
  const Findings& findings_;
  const Axes& axes_;
};

// No stamp in the future can be tried, so it is blamed if one in the past lands.
bool IsClampTheReason(const v1::InspectedShot& shot) {
  const bool is_future = shot.verdict().rewind().limit() == v1::Rewind::LIMIT_FUTURE;
  return is_future ? shot.reruns().has_would_hit_stamp_us() : shot.reruns().would_hit_as_asked();
}

// For an attack that did not run its course. A projectile that had gone past had missed already.
Headline CutOff(const Findings& findings, const Axes& axes, const std::string& reason,
                const std::string& fate) {
  const std::optional<NearMiss>& miss = findings.near_miss;
  if (miss && miss->by == Trace::Kind::kFlightStep) {
    Headline so_far = MissWriter(*miss, findings, axes).Write(/*was_clamped=*/false);
    absl::StrAppend(&so_far.sentence, "; ", absl::AsciiStrToLower(fate));
    if (so_far.reason == "aim") return so_far;
  }
  return {"miss", reason, fate};
}

Headline MissOf(const v1::InspectedShot& shot, const Findings& findings, const std::string& clamp,
                const Axes& axes) {
  const std::optional<NearMiss>& miss = findings.near_miss;
  const bool was_blocked = miss && miss->is_blocked_line;
  if (findings.was_taken_over) {
    return CutOff(findings, axes, "taken_over", "Taken over by another command");
  }
  if (findings.was_removed) {
    return CutOff(findings, axes, "removed", "Removed by the game before it ended");
  }
  if (findings.is_unfinished) return CutOff(findings, axes, "unfinished", kUnfinished);
  if (findings.has_failed_to_launch && !findings.has_traces) {
    return {"miss", "launch_failed", "Not launched: its pool was empty, or the actor had no pose"};
  }
  if (findings.was_cut_short && !was_blocked) {
    return {"miss", "interrupted", "Interrupted or stopped before it could land"};
  }
  if (!clamp.empty() && IsClampTheReason(shot)) return {"miss", "clamped", clamp};
  if (!findings.area.empty() && !was_blocked) {
    return {"miss", "area", absl::StrCat("Left ", findings.area, ", which struck no opponent")};
  }
  if (miss) return MissWriter(*miss, findings, axes).Write(/*was_clamped=*/!clamp.empty());
  if (!findings.stop) return {"miss", "nobody_near", "No opponent was near it"};
  return {"miss", "nobody_near",
          StoppedBy(*findings.stop, findings.origin, axes) + ", with no opponent near"};
}

std::string HarmToShooter(const Findings& findings) {
  for (const Victim& victim : findings.victims) {
    if (victim.relation != Relation::kSelf || victim.damage() == 0) continue;
    return victim.fatal ? "; it killed the shooter"
                        : "; it hurt the shooter for " + Figure(victim.damage());
  }
  return "";
}

Headline HeadlineOfAccepted(const v1::InspectedShot& shot, const Findings& findings,
                            const std::string& clamp, const Axes& axes) {
  const Victim* victim = findings.MainVictim();
  if (victim == nullptr) return MissOf(shot, findings, clamp, axes);
  if (findings.is_unfinished && victim->damage() == 0 && WhatAbsorbed(victim->hit).empty()) {
    return {"harmless", "unfinished",
            absl::StrCat(kUnfinished, ", having met ", WhereStruck(*victim))};
  }
  if (victim->is_opponent()) return HitOnOpponent(findings, *victim);
  if (!victim->is_obstacle) return HitOnAlly(*victim);
  const std::optional<NearMiss>& miss = findings.near_miss;
  const bool was_cover = miss && miss->cover && miss->clearing.gap == 0;
  return was_cover && !victim->fatal ? MissOf(shot, findings, clamp, axes) : HitOnObstacle(*victim);
}

}  // namespace

Headline HeadlineOf(const v1::InspectedShot& shot, const Findings& findings,
                    const std::string& clamp, const Axes& axes) {
  if (shot.verdict().outcome() != v1::OUTCOME_ACCEPTED) {
    const std::string name =
        ShortName(*v1::Outcome_descriptor()->FindValueByNumber(shot.verdict().outcome()));
    return {"refused", "refused",
            "Refused: " + absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", " "}})};
  }
  if (findings.is_ambiguous) {
    return {"unknown", "ambiguous",
            "Cannot be told apart from another attack with the same command id"};
  }
  Headline headline = HeadlineOfAccepted(shot, findings, clamp, axes);
  // It was still judged at another time than the player saw.
  if (!clamp.empty() && headline.reason != "clamped") {
    absl::StrAppend(&headline.sentence, "; ", absl::AsciiStrToLower(clamp));
  }
  headline.sentence += HarmToShooter(findings);
  return headline;
}

}  // namespace hindsight
