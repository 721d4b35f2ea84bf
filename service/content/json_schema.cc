#include "service/content/json_schema.h"

#include <map>

#include "absl/strings/str_join.h"
#include "hindsight/v1/files.pb.h"
#include "service/content/message_reader.h"

namespace hindsight {
namespace {

// A list of what a table's cells may hold, which people write as numbers as often as text.
bool HoldsCells(const google::protobuf::FieldDescriptor& field) {
  return field.is_repeated() && IsPartOfTable(*field.containing_type());
}

// For a message that can be written as this field alone.
const char* KindsWithShorthand(const google::protobuf::FieldDescriptor& field) {
  if (field.is_repeated()) return R"(["object", "array", "string", "number", "boolean"])";
  const bool is_number = field.cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_DOUBLE;
  return is_number ? R"(["object", "number"])" : R"(["object", "string"])";
}

// Only the proto's own identifiers go into the schema, so nothing needs escaping.
class SchemaWriter {
 public:
  std::string Write() {
    std::vector<std::string> properties = {R"("$schema": {"type": "string"})"};
    AddProperties(*v1::RulesetSources::descriptor(), properties);
    AddProperties(*v1::Ruleset::descriptor(), properties);
    return absl::StrCat(
        "{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
        "  \"title\": \"Hindsight ruleset\",\n  \"type\": \"object\",\n"
        "  \"additionalProperties\": false,\n  \"properties\": {\n    ",
        absl::StrJoin(properties, ",\n    "), "\n  },\n  \"definitions\": {\n    \"",
        absl::StrJoin(definitions_, ",\n    \"", absl::PairFormatter("\": ")), "\n  }\n}\n");
  }

 private:
  void AddProperties(const google::protobuf::Descriptor& type,
                     std::vector<std::string>& properties) {
    for (int i = 0; i < type.field_count(); ++i) {
      const google::protobuf::FieldDescriptor& field = *type.field(i);
      std::string schema = ValueSchema(field.is_map() ? *field.message_type()->map_value() : field);
      if (field.is_map()) {
        schema = absl::StrCat(R"({"type": "object", "additionalProperties": )", schema, "}");
      } else if (HoldsCells(field)) {
        schema = R"({"type": ["array", "string", "number", "boolean"]})";
      } else if (field.is_repeated()) {
        schema = absl::StrCat(R"({"type": "array", "items": )", schema, "}");
      }
      properties.push_back(absl::StrCat("\"", field.name(), "\": ", schema));
      if (field.json_name() != field.name()) {
        properties.push_back(absl::StrCat("\"", field.json_name(), "\": ", schema));
      }
    }
  }

  std::string ValueSchema(const google::protobuf::FieldDescriptor& field) {
    using Field = google::protobuf::FieldDescriptor;
    switch (field.cpp_type()) {
      case Field::CPPTYPE_MESSAGE:
        return Reference(*field.message_type());
      case Field::CPPTYPE_ENUM:
        return EnumSchema(*field.enum_type());
      case Field::CPPTYPE_STRING:
        return R"({"type": "string"})";
      case Field::CPPTYPE_BOOL:
        return R"({"type": "boolean"})";
      case Field::CPPTYPE_DOUBLE:
        return R"({"type": "number"})";
      default:
        return R"({"type": "integer"})";
    }
  }

  static std::string EnumSchema(const google::protobuf::EnumDescriptor& type) {
    std::vector<std::string> names;
    for (int i = 0; i < type.value_count(); ++i) {
      names.push_back(ShortName(*type.value(i)));
      names.emplace_back(type.value(i)->name());
    }
    return absl::StrCat(R"({"enum": [")", absl::StrJoin(names, R"(", ")"), R"("]})");
  }

  std::string Reference(const google::protobuf::Descriptor& type) {
    const std::string name(type.full_name().substr(type.file()->package().size() + 1));
    if (definitions_.try_emplace(name).second) {
      std::vector<std::string> properties;
      AddProperties(type, properties);
      std::string kinds = R"("object")";
      if (HasShorthand(type)) kinds = KindsWithShorthand(*type.field(0));
      if (IsTuple(type)) {
        kinds = absl::StrCat(R"(["object", "array"], "items": {"type": "number"}, "minItems": )",
                             type.field_count(), R"(, "maxItems": )", type.field_count());
      }
      definitions_[name] =
          absl::StrCat(R"({"type": )", kinds, R"(, "additionalProperties": false, "properties": {)",
                       "\n      ", absl::StrJoin(properties, ",\n      "), "\n    }}");
    }
    return absl::StrCat(R"({"$ref": "#/definitions/)", name, "\"}");
  }

  std::map<std::string, std::string> definitions_;
};

}  // namespace

std::string RulesetJsonSchema() { return SchemaWriter().Write(); }

}  // namespace hindsight
