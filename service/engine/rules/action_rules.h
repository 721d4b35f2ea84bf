// Compiled actions and moves. actions.proto says what each field means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/engine/rules/item_rules.h"

namespace hindsight {

struct ActionRules {
  TagList tags;
  Weights cost;
  int64_t cooldown_us = 0;
  TagList required_tags;
  TagList blocking_tags;
  TagList granted_tags;
  TagList cancelled_by_tags;
  bool held = false;
  Weights drain_per_second;
  bool channelled = false;
  bool concurrent = false;
  bool needs_grant = false;
};

// From a move's start. The default is empty.
struct Window {
  int64_t from_us = 0;
  int64_t to_us = -1;

  bool empty() const { return to_us < from_us; }
  bool Contains(int64_t elapsed_us) const { return from_us <= elapsed_us && elapsed_us <= to_us; }
};

struct MoveRules {
  struct Guard {
    Window window;
    Arc arc;
    double damage_scale = 0;
    Index vital = kNone;
    double cost = 0;
    double cost_per_damage = 0;
    Index break_effect = kNone;
  };
  struct Parry {
    Window window;
    Arc arc;
    Index attacker_effect = kNone;
  };
  struct Moment {
    int64_t at_us = 0;
    Index weapon = kNone;
    Index effect = kNone;
    Index event_tag = kNone;
    std::string bone;
    Vec3 offset;
  };
  // Its names are looked up in each rig.
  struct Clip {
    std::string name;
    std::string mask;
    double rate = 1;
    int64_t fade_us = 0;
  };
  Index action = kNone;
  uint32_t combo_step = 0;
  // The combo's next move.
  Index next = kNone;
  std::string cue;
  int64_t duration_us = 0;
  Window active;
  double damage_scale = 1;
  Window combo;
  Window invulnerable;
  Guard guard;
  Parry parry;
  std::vector<Moment> moments;
  Clip clip;
};

struct MovesetRules {
  TagList stance_tags;
  // By action.
  absl::flat_hash_map<Index, Index> first_moves;
  // Some weapon lists it.
  bool is_of_weapon = false;
};

}  // namespace hindsight
