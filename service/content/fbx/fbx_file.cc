#include "service/content/fbx/fbx_file.h"

#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "service/base/status_macros.h"
#include "service/content/fbx/fbx_binary.h"
#include "service/content/fbx/fbx_text.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

constexpr int64_t kOldestFbxVersion = 7000;
constexpr int64_t kMaxUnpackedNumbers = 200'000'000;
// Before it come the property's name, type, label and flags.
constexpr size_t kFirstPropertyValue = 4;

auto PropertiesOf(const FbxRecord& owner) {
  absl::flat_hash_map<absl::string_view, const FbxRecord*> properties;
  for (const FbxRecord& property : owner.Child("Properties70").children) {
    properties[property.Text(0)] = &property;
  }
  return properties;
}

auto ModelDefaults(const FbxRecord& top) {
  for (const FbxRecord& type : top.Child("Definitions").Children("ObjectType")) {
    if (type.Text(0) == "Model") return PropertiesOf(type.Child("PropertyTemplate"));
  }
  return PropertiesOf({});
}

absl::Status CheckSections(const FbxRecord& top) {
  const std::optional<int64_t> version =
      top.Child("FBXHeaderExtension").Child("FBXVersion").Integer(0);
  if (!version) return absl::InvalidArgumentError("it has no FBXVersion, so it is not an FBX file");
  if (*version < kOldestFbxVersion) {
    return absl::InvalidArgumentError("its version of FBX is too old; export FBX 2011 or later");
  }
  for (const char* section : {"Objects", "Connections"}) {
    if (!top.Children(section).empty()) continue;
    return absl::InvalidArgumentError(absl::StrCat("it is cut short: it has no ", section));
  }
  return absl::OkStatus();
}

}  // namespace

std::string FbxObject::name() const {
  // A binary file has the type after the name, and a text file has it before.
  absl::string_view text = record_->Text(1);
  text = text.substr(0, text.find('\0'));
  const std::string prefix = absl::StrCat(type() == "AnimationStack" ? "AnimStack" : type(), "::");
  if (text == record_->Text(1)) absl::ConsumePrefix(&text, prefix);
  // A name in some legacy code page must still be valid in a result.
  return DecodeText(std::string(text), "ISO-8859-1").value_or("");
}

std::vector<const FbxObject*> FbxObject::Linked(absl::string_view type) const {
  std::vector<const FbxObject*> found;
  for (const auto& [object, property] : links_) {
    if (property.empty() && object->type() == type) found.push_back(object);
  }
  return found;
}

const FbxRecord* FbxObject::Property(absl::string_view name) const {
  for (const Properties* properties : {&properties_, defaults_}) {
    if (properties == nullptr) continue;
    if (const auto found = properties->find(name); found != properties->end()) return found->second;
  }
  return nullptr;
}

float FbxObject::Number(absl::string_view property, float otherwise) const {
  return Vector(property, otherwise)[0];
}

int64_t FbxObject::Integer(absl::string_view property) const {
  const FbxRecord* record = Property(property);
  return record != nullptr ? record->Integer(kFirstPropertyValue).value_or(0) : 0;
}

FbxVector FbxObject::Vector(absl::string_view property, float otherwise) const {
  FbxVector vector = {otherwise, otherwise, otherwise};
  const FbxRecord* record = Property(property);
  for (size_t i = 0; record != nullptr && i < vector.size(); ++i) {
    vector[i] = record->Number(kFirstPropertyValue + i).value_or(NAN);
  }
  return vector;
}

absl::StatusOr<std::unique_ptr<FbxFile>> FbxFile::Parse(std::string bytes) {
  auto file = std::make_unique<FbxFile>();
  if (absl::StartsWith(bytes, kBinaryFbxMagic)) {
    file->bytes_ = std::move(bytes);
    ASSIGN_OR_RETURN(file->top_, ParseBinaryFbx(file->bytes_));
  } else {
    // Exporters mix encodings in one file, so unless it starts with a byte-order mark, each name is
    // decoded alone.
    if (!bytes.empty() && !absl::ascii_isascii(bytes[0])) {
      ASSIGN_OR_RETURN(bytes, DecodeText(std::move(bytes), "ISO-8859-1"));
    }
    file->bytes_ = std::move(bytes);
    ASSIGN_OR_RETURN(file->top_, ParseTextFbx(file->bytes_));
  }
  RETURN_IF_ERROR(CheckSections(file->top_));
  RETURN_IF_ERROR(file->ReadObjects());
  RETURN_IF_ERROR(file->ReadConnections());
  return file;
}

absl::Status FbxFile::ReadObjects() {
  model_defaults_ = ModelDefaults(top_);
  objects_[0].record_ = &top_;
  for (const FbxRecord& record : top_.Child("Objects").children) {
    const int64_t id = record.Integer(0).value_or(0);
    if (id == 0) return absl::InvalidArgumentError("it is damaged: an object has no id");
    FbxObject& object = objects_[id];
    // Of two with one id the later counts, which must not lose part of the level.
    if (object.record_ != nullptr && (object.type() == "Model" || object.type() == "Geometry")) {
      return absl::InvalidArgumentError(
          absl::StrCat("it is damaged: two objects have the id ", id));
    }
    object.record_ = &record;
    object.properties_ = PropertiesOf(record);
    object.defaults_ = record.name == "Model" ? &model_defaults_ : nullptr;
  }
  return absl::OkStatus();
}

absl::Status FbxFile::ReadConnections() {
  absl::flat_hash_set<std::tuple<int64_t, int64_t, absl::string_view>> seen;
  for (const FbxRecord& connection : top_.Child("Connections").Children("C")) {
    // The other kinds start from a property.
    if (connection.Text(0) != "OO" && connection.Text(0) != "OP") continue;
    const std::optional<int64_t> source_id = connection.Integer(1);
    const std::optional<int64_t> target_id = connection.Integer(2);
    if (!source_id || !target_id) {
      return absl::InvalidArgumentError("it is damaged: a connection has no ids");
    }
    // Exporters leave connections to objects that they left out.
    const auto source = objects_.find(*source_id);
    const auto target = objects_.find(*target_id);
    if (source == objects_.end() || target == objects_.end()) continue;
    FbxObject& object = source->second;
    const absl::string_view property = connection.Text(3);
    // Exporters repeat connections. Only a material means something the second time: another slot.
    const bool is_new = seen.emplace(*source_id, *target_id, property).second;
    if (is_new || object.type() == "Material") target->second.links_.push_back({&object, property});
    if (is_new && object.type() == "Model" && property.empty()) {
      if (*target_id == 0) object.parents_.push_back(nullptr);
      if (target->second.type() == "Model") object.parents_.push_back(&target->second);
    }
  }
  return absl::OkStatus();
}

float FbxFile::Setting(absl::string_view name, float otherwise) const {
  FbxObject settings;
  settings.properties_ = PropertiesOf(top_.Child("GlobalSettings"));
  return settings.Number(name, otherwise);
}

std::vector<const FbxObject*> FbxFile::ObjectsOf(absl::string_view type) const {
  std::vector<const FbxObject*> found;
  for (const FbxRecord& record : top_.Child("Objects").Children(type)) {
    const FbxObject& object = objects_.at(record.Integer(0).value_or(0));
    if (object.record_ == &record) found.push_back(&object);
  }
  return found;
}

template <typename T>
absl::StatusOr<std::vector<T>> FbxFile::Array(const FbxRecord& owner, absl::string_view name) {
  const FbxRecord& record = owner.Child(name);
  if (record.values.empty()) return std::vector<T>();
  const std::optional<FbxArray> array = record.Value<FbxArray>(0);
  if (!array) return absl::InvalidArgumentError(absl::StrCat(name, ": it is not an array"));
  unpacked_numbers_ += array->count;
  if (unpacked_numbers_ > kMaxUnpackedNumbers) {
    return absl::InvalidArgumentError(
        absl::StrCat("the file's meshes have over ", kMaxUnpackedNumbers,
                     " numbers; export simpler shapes for collision"));
  }
  auto elements = array->encoding == FbxArray::Encoding::kText ? UnpackTextArray<T>(*array)
                                                               : UnpackBinaryArray<T>(*array);
  if (elements.ok()) return elements;
  return absl::InvalidArgumentError(absl::StrCat(name, ": ", elements.status().message()));
}

template absl::StatusOr<std::vector<float>> FbxFile::Array(const FbxRecord&, absl::string_view);
template absl::StatusOr<std::vector<int32_t>> FbxFile::Array(const FbxRecord&, absl::string_view);
template absl::StatusOr<std::vector<int64_t>> FbxFile::Array(const FbxRecord&, absl::string_view);

}  // namespace hindsight
