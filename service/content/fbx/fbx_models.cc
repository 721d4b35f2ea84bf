#include "service/content/fbx/fbx_models.h"

#include <algorithm>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_set.h"
#include "service/base/assert.h"
#include "service/content/fbx/fbx_transform.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

struct AnimatedProperty {
  absl::string_view name;
  float neutral = 0;
};
constexpr std::array<AnimatedProperty, 3> kAnimatedProperties = {
    {{"Lcl Translation", 0}, {"Lcl Rotation", 0}, {"Lcl Scaling", 1}}};

// In the order of kAnimatedProperties.
using AnimatedFlags = std::array<bool, 3>;

// Whether its curves do more than hold the value at rest with one key each.
bool Moves(FbxFile& file, const FbxObject& curves, const FbxVector& at_rest) {
  constexpr std::array<absl::string_view, 3> kChannels = {"d|X", "d|Y", "d|Z"};
  if (curves.links().size() != kChannels.size()) return true;
  FbxVector held = {};
  for (const auto& [curve, channel] : curves.links()) {
    const size_t axis = std::ranges::find(kChannels, channel) - kChannels.begin();
    const auto keys = curve->record().Child("KeyValueFloat").Value<FbxArray>(0);
    if (axis == kChannels.size() || !keys || keys->count != 1) return true;
    const auto values = file.Array<float>(curve->record(), "KeyValueFloat");
    if (!values.ok()) return true;
    held[axis] = values->front();
  }
  return !AreFbxVectorsClose(held, at_rest);
}

// A step that is animated counts for the order of models, even if it does nothing at rest. The
// last take that moves a model with pivots says which are, for every model of that name.
absl::flat_hash_map<std::string, AnimatedFlags> FindAnimatedSteps(FbxFile& file) {
  const std::vector<const FbxObject*> takes = file.ObjectsOf("AnimationStack");
  absl::flat_hash_map<const FbxObject*, size_t> take_by_part;
  for (size_t take = 0; take < takes.size(); ++take) {
    for (const FbxObject* layer : takes[take]->Linked("AnimationLayer")) take_by_part[layer] = take;
  }
  for (const FbxObject* layer : file.ObjectsOf("AnimationLayer")) {
    if (!take_by_part.contains(layer)) continue;
    const size_t take = take_by_part.at(layer);
    for (const FbxObject* curves : layer->Linked("AnimationCurveNode")) take_by_part[curves] = take;
  }

  struct Motion {
    AnimatedFlags flags = {};
    bool counts = false;
  };
  absl::flat_hash_map<std::string, absl::btree_map<size_t, Motion>> motions_by_name;
  for (const FbxObject* model : file.ObjectsOf("Model")) {
    const bool has_pivots = ReadFbxTransform(*model).has_pivots;
    auto& motions = motions_by_name[model->name()];
    for (const auto& [curves, name] : model->links()) {
      const auto* property = std::ranges::find(kAnimatedProperties, name, &AnimatedProperty::name);
      if (property == kAnimatedProperties.end() || !take_by_part.contains(curves)) continue;
      if (curves->links().empty()) continue;
      Motion& motion = motions[take_by_part.at(curves)];
      bool& is_animated = motion.flags[property - kAnimatedProperties.begin()];
      if (has_pivots && !motion.counts) {
        motion.counts = is_animated || Moves(file, *curves, model->Vector(name, property->neutral));
      }
      is_animated = true;
    }
  }
  absl::flat_hash_map<std::string, AnimatedFlags> flags_by_name;
  for (const auto& [name, motions] : motions_by_name) {
    for (const auto& [take, motion] : motions) {
      if (motion.counts) flags_by_name[name] = motion.flags;
    }
  }
  return flags_by_name;
}

// How many nodes below its parent a model's meshes count as being.
size_t DepthOfMeshes(const FbxObject& model, const FbxTransform& transform,
                     const absl::flat_hash_map<std::string, AnimatedFlags>& animated) {
  if (transform.is_plain) return 1;
  size_t depth = 1 + transform.steps.size() + transform.geometric_steps.size();
  const auto flags = animated.find(model.name());
  for (size_t i = 0; flags != animated.end() && i < kAnimatedProperties.size(); ++i) {
    const auto [name, neutral] = kAnimatedProperties[i];
    const bool is_idle =
        AreFbxVectorsClose(model.Vector(name, neutral), {neutral, neutral, neutral});
    if (flags->second[i] && is_idle) ++depth;
  }
  return depth;
}

// So that a stack gives them back in order.
std::vector<const FbxObject*> Reversed(const std::vector<const FbxObject*>& models) {
  return {models.rbegin(), models.rend()};
}

absl::Status Misplaced(const FbxObject& model, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat("the model ", Quoted(model.name()), " ", cause));
}

}  // namespace

const FbxObject* FirstParent(const FbxObject& model) {
  return model.parents().empty() ? nullptr : model.parents().front();
}

std::vector<const FbxObject*> TopModels(const FbxFile& file) {
  std::vector<const FbxObject*> models = file.root().Linked("Model");
  std::erase_if(models, [](const FbxObject* model) { return FirstParent(*model) != nullptr; });
  for (const FbxObject* model : file.ObjectsOf("Model")) {
    if (model->parents().empty()) models.push_back(model);
  }
  return models;
}

absl::StatusOr<std::vector<PlacedFbxModel>> PlaceFbxModels(FbxFile& file) {
  struct Visit {
    const FbxObject* model = nullptr;
    FbxPlacement parent;
    size_t parent_depth = 0;
    // Readers differ on where such a model is.
    bool is_under_two_parents = false;
  };
  std::vector<Visit> pending;
  for (const FbxObject* model : Reversed(TopModels(file))) pending.push_back({model});

  const auto animated = FindAnimatedSteps(file);
  std::vector<std::pair<size_t, PlacedFbxModel>> by_depth;
  absl::flat_hash_set<const FbxObject*> visited;
  while (!pending.empty()) {
    const Visit visit = pending.back();
    pending.pop_back();
    const FbxObject& model = *visit.model;
    const bool is_first_visit = visited.insert(&model).second;
    HINDSIGHT_ASSERT(is_first_visit);
    const bool is_under_two_parents = visit.is_under_two_parents || model.parents().size() > 1;
    if (is_under_two_parents && !model.Linked("Geometry").empty()) {
      return Misplaced(model, "has two parents, or is inside a model that has");
    }
    const FbxTransform transform = ReadFbxTransform(model);
    const FbxPlacement placement = PlaceFbxModel(transform, visit.parent);
    const size_t depth = visit.parent_depth + DepthOfMeshes(model, transform, animated);
    by_depth.push_back({depth, {&model, placement.of_meshes}});
    for (const FbxObject* child : Reversed(model.Linked("Model"))) {
      if (FirstParent(*child) != &model) continue;
      pending.push_back({child, placement, depth + transform.inverse_geometric_steps.size(),
                         is_under_two_parents});
    }
  }
  for (const FbxObject* model : file.ObjectsOf("Model")) {
    if (visited.contains(model)) continue;
    return Misplaced(*model, "is inside itself, or inside a model that is");
  }
  std::ranges::stable_sort(by_depth, {}, [](const auto& entry) { return entry.first; });
  std::vector<PlacedFbxModel> models;
  models.reserve(by_depth.size());
  for (const auto& [depth, model] : by_depth) models.push_back(model);
  return models;
}

}  // namespace hindsight
