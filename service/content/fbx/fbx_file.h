// The objects of an FBX file, and the connections between them.
//
// Assimp reads FBX too, but its versions place the same file differently, and a level must have one
// hash on every system. It also drops meshes that it cannot read, and crashes on some files.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "service/content/fbx/fbx_record.h"

namespace hindsight {

using FbxVector = std::array<float, 3>;

class FbxObject {
 public:
  // An object that is connected to this one: a model's child, mesh or material, say.
  struct Link {
    const FbxObject* object = nullptr;
    // Set if it drives one of this object's properties.
    absl::string_view property;
  };

  const FbxRecord& record() const { return *record_; }
  // Such as "Model" or "Geometry".
  absl::string_view type() const { return record_->name; }
  // Such as "Mesh" or "Skin".
  absl::string_view subtype() const { return record_->Text(2); }
  std::string name() const;

  // The models that a model is connected to. Null stands for the root.
  const std::vector<const FbxObject*>& parents() const { return parents_; }

  // Both are in the file's order. The second leaves out what drives a property.
  const std::vector<Link>& links() const { return links_; }
  std::vector<const FbxObject*> Linked(absl::string_view type) const;

  // A property that the object does not set has the file's default, or else `otherwise`. One that
  // is not made of numbers is NaN.
  float Number(absl::string_view property, float otherwise) const;
  FbxVector Vector(absl::string_view property, float otherwise) const;
  // For a time, which has too many digits for a float. 0 if it is not set.
  int64_t Integer(absl::string_view property) const;

 private:
  friend class FbxFile;
  using Properties = absl::flat_hash_map<absl::string_view, const FbxRecord*>;

  const FbxRecord* Property(absl::string_view name) const;

  const FbxRecord* record_ = nullptr;
  Properties properties_;
  const Properties* defaults_ = nullptr;
  std::vector<Link> links_;
  std::vector<const FbxObject*> parents_;
};

class FbxFile {
 public:
  // Reads FBX 7, in binary or text.
  static absl::StatusOr<std::unique_ptr<FbxFile>> Parse(std::string bytes);

  // Models at the top of the scene are linked to it, or to no model at all.
  const FbxObject& root() const { return objects_.at(0); }
  // One of its global settings, such as "UpAxis".
  float Setting(absl::string_view name, float otherwise) const;
  // In the file's order.
  std::vector<const FbxObject*> ObjectsOf(absl::string_view type) const;

  // The numbers of `owner`'s child of that name, or none if there is no such child. T is float,
  // int32_t or int64_t. There is a limit on all that one file unpacks.
  template <typename T>
  absl::StatusOr<std::vector<T>> Array(const FbxRecord& owner, absl::string_view name);

 private:
  absl::Status ReadObjects();
  absl::Status ReadConnections();

  std::string bytes_;
  FbxRecord top_;
  FbxObject::Properties model_defaults_;
  absl::node_hash_map<int64_t, FbxObject> objects_;
  int64_t unpacked_numbers_ = 0;
};

}  // namespace hindsight
