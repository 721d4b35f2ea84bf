#include "tools/import/rig_yaml.h"

#include <yaml-cpp/yaml.h>

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/import/fit_measure.h"

namespace hindsight {
namespace {

constexpr size_t kWidestLine = 100;

std::string ZoneOf(const RestShape& shape, const Anatomy& anatomy, int32_t joint) {
  const BodyPart part = anatomy.PartAround(shape, joint);
  if (anatomy.is_of_head[joint]) return kHeadZone;
  if (IsOfArm(part)) return "Hit.Zone.Limb.Arm";
  if (IsOfLeg(part)) return "Hit.Zone.Limb.Leg";
  if (part == BodyPart::kAppendage) return "Hit.Zone.Limb";
  return part == BodyPart::kHips || part == BodyPart::kSpine ? "Hit.Zone.Stomach"
                                                             : "Hit.Zone.Chest";
}

// In the root's space, at rest. It is inside the head, so that it is never through a wall.
Vec3 EyeOf(const RestShape& shape, const Anatomy& anatomy) {
  constexpr double kShareToFace = 0.6;
  constexpr double kShareOfHeight = 0.9;
  const Patch& head = anatomy.head ? shape.below[*anatomy.head] : shape.whole;
  const Vec3 middle = head.center();
  if (!anatomy.head) {
    const double height = std::lerp(head.Least(anatomy.up), head.Most(anatomy.up), kShareOfHeight);
    return Across(middle, anatomy.up) + anatomy.up * height;
  }
  Vec3 sum;
  double eyes = 0;
  for (int32_t joint = 0; joint < shape.joint_count(); ++joint) {
    const auto& [part, side] = anatomy.meanings[joint];
    const Vec3& place = shape.bones[joint].position;
    if (part != BodyPart::kEye || side == BodySide::kMiddle || head.DistanceTo(place) > 0) continue;
    sum = sum + place;
    ++eyes;
  }
  if (eyes >= 2) return sum / eyes;
  const double to_face = head.Most(anatomy.forward) - Dot(middle, anatomy.forward);
  return middle + anatomy.forward * (kShareToFace * to_face);
}

// Where a weapon is held.
bool IsSocket(const std::string& name) {
  const auto is_socket = [](const std::string& word) {
    return word == "slot" || word == "handslot" || word == "socket";
  };
  return std::ranges::any_of(WordsOf(name), is_socket);
}

class RigWriter {
 public:
  RigWriter(const SkinnedModel& model, const RestShape& shape, const Anatomy& anatomy,
            const Folding& folding)
      : model_(model),
        shape_(shape),
        anatomy_(anatomy),
        folding_(folding),
        unit_(std::pow(10, std::floor(std::log10(shape.size())) - 3)) {}

  std::string Write(const std::string& name, std::span<const Shape> shapes) {
    std::set<std::string> zones;
    std::vector<std::string> bones;
    for (const int32_t joint : folding_.hitbox_joints) {
      zones.insert(ZoneOf(shape_, anatomy_, joint));
      bones.push_back(model_.joints()[joint].name);
    }
    for (int32_t joint = 0; joint < shape_.joint_count(); ++joint) {
      const std::string& joint_name = model_.joints()[joint].name;
      if (shape_.below[joint].area == 0 && IsSocket(joint_name)) bones.push_back(joint_name);
    }
    absl::StrAppend(&text_,
                    "# Hitboxes fitted by `hindsight import`. Edit them freely: importing again "
                    "keeps this file, and\n"
                    "# measures it. Delete it to have them fitted afresh.\n",
                    YamlList("tags: ", std::vector(zones.begin(), zones.end())),
                    "rigs:\n  - id: ", YamlText(name), "\n    character: ", YamlText(name),
                    "\n    up: ", Numbers(anatomy_.up, 1),
                    "\n    forward: ", Numbers(anatomy_.forward, 1), "\n");
    WriteEye();
    WriteSpine();
    absl::StrAppend(&text_,
                    "    # Add any joint that a blade or a launch is on. `hindsight check` lists a "
                    "file's joints.\n",
                    YamlList("    bones: ", bones),
                    "    # Each is in the space of its bone.\n    hitboxes:\n");
    for (size_t i = 0; i < shapes.size(); ++i) WriteHitbox(folding_.hitbox_joints[i], shapes[i]);
    return std::move(text_);
  }

 private:
  static std::string Number(double value, double unit) {
    return absl::StrCat(std::round(value / unit) * unit + 0.0);
  }
  static std::string Numbers(const Vec3& v, double unit) {
    return absl::StrCat("[", Number(v.x, unit), ", ", Number(v.y, unit), ", ", Number(v.z, unit),
                        "]");
  }
  std::string NameOf(int32_t joint) const { return YamlText(model_.joints()[joint].name); }

  std::vector<std::string> NamesOf(std::span<const int32_t> joints) const {
    std::vector<std::string> names;
    for (const int32_t joint : joints) names.push_back(model_.joints()[joint].name);
    return names;
  }

  void WriteEye() {
    Vec3 eye = EyeOf(shape_, anatomy_);
    absl::StrAppend(&text_, "    # Where its shots start.\n");
    if (anatomy_.head) {
      const int32_t joint = folding_.hitbox_joints[folding_.hitbox_of_joint[*anatomy_.head]];
      eye = shape_.bones[joint].ToLocal(eye);
      absl::StrAppend(&text_, "    eye_bone: ", NameOf(joint), "\n");
    }
    absl::StrAppend(&text_, "    eye: ", Numbers(eye, unit_), "\n");
  }

  void WriteSpine() {
    const std::span spine =
        std::span(anatomy_.spine).last(std::min(anatomy_.spine.size(), Animator::kMaxAimJoints));
    if (spine.empty()) return;
    absl::StrAppend(&text_, "    # A pose's aim bends these, as your client's should.\n",
                    YamlList("    aim_joints: ", NamesOf(spine)),
                    "    # For layers and moves that leave the legs alone.\n    masks:\n"
                    "      - id: upper_body\n",
                    YamlList("        joints: ", NamesOf(anatomy_.upper_body)));
  }

  std::string TextOf(const Shape& shape) const {
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
      const std::string radius = Number(std::max(capsule->radius, unit_), unit_);
      if (capsule->a == capsule->b) {
        return absl::StrCat("sphere: {center: ", Numbers(capsule->a, unit_), ", radius: ", radius,
                            "}");
      }
      return absl::StrCat("capsule: {a: ", Numbers(capsule->a, unit_),
                          ", b: ", Numbers(capsule->b, unit_), ", radius: ", radius, "}");
    }
    const auto& [placement, half_extents] = std::get<Box>(shape);
    std::string text =
        absl::StrCat("box: {center: ", Numbers(placement.position, unit_),
                     ", half_extents: ", Numbers(Max(half_extents, Splat(unit_)), unit_));
    if (const Quat& q = placement.rotation; q != Quat()) {
      absl::StrAppendFormat(&text, ",\n               rotation: [%.3f, %.3f, %.3f, %.3f]", q.x, q.y,
                            q.z, q.w);
    }
    return text + "}";
  }

  void WriteHitbox(int32_t joint, const Shape& shape) {
    std::string stem = PlainNameOf(anatomy_.meanings[joint]);
    if (stem.empty()) stem = model_.joints()[joint].name;
    std::string name = stem;
    for (int count = 2; hitbox_names_.Add(name) == kNone; ++count) {
      name = absl::StrCat(stem, "_", count);
    }
    const bool is_head = joint == anatomy_.head;
    if (is_head) {
      absl::StrAppend(
          &text_,
          "      # With a priority, a raised arm does not turn a headshot into an arm shot.\n");
    }
    absl::StrAppend(&text_, "      - {name: ", YamlText(name), ", bone: ", NameOf(joint),
                    ", tags: [", ZoneOf(shape_, anatomy_, joint), "],",
                    is_head ? " priority: 1," : "", "\n         ", TextOf(shape), "}\n");
  }

  const SkinnedModel& model_;
  const RestShape& shape_;
  const Anatomy& anatomy_;
  const Folding& folding_;
  // Lengths are rounded to this: a millimetre, for a person in metres.
  const double unit_;
  NameTable hitbox_names_;
  std::string text_;
};

}  // namespace

std::string YamlText(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
  };
  // Some reader or other takes each of these for a flag, or for nothing.
  constexpr std::array kKeywords = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"};
  const bool is_word = !text.empty() && absl::ascii_isalpha(text.front()) &&
                       std::ranges::all_of(text, is_plain) &&
                       std::ranges::count(kKeywords, absl::AsciiStrToLower(text)) == 0;
  if (is_word) return text;
  YAML::Emitter quoted;
  quoted << YAML::DoubleQuoted << text;
  // yaml-cpp leaves these as they are, and other readers refuse them.
  return absl::StrReplaceAll(quoted.c_str(),
                             {{"\x7f", "\\x7f"}, {"\u2028", "\\L"}, {"\u2029", "\\P"}});
}

std::string YamlList(const std::string& start, std::span<const std::string> items) {
  std::string text;
  std::string line = start + "[";
  for (const std::string& item : items) {
    const std::string word = YamlText(item) + (&item == &items.back() ? "" : ",");
    if (&item != items.data() && line.size() + 1 + word.size() >= kWidestLine) {
      absl::StrAppend(&text, line, "\n");
      line = std::string(start.size(), ' ');
    }
    absl::StrAppend(&line, &item == items.data() ? "" : " ", word);
  }
  return absl::StrCat(text, line, "]\n");
}

std::string RigYaml(const std::string& name, const SkinnedModel& model, const RestShape& shape,
                    const Anatomy& anatomy, const Folding& folding, std::span<const Shape> shapes) {
  return RigWriter(model, shape, anatomy, folding).Write(name, shapes);
}

}  // namespace hindsight
