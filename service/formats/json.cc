#include "service/formats/json.h"

#include <tuple>

#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"

namespace hindsight {

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message, JsonLayout layout) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = layout == JsonLayout::kIndented;
  options.preserve_proto_field_names = true;
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    std::ignore = message.SerializeToCodedStream(&coded);
  }
  const std::unique_ptr<google::protobuf::util::TypeResolver> types(
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          "types", message.GetDescriptor()->file()->pool()));
  const std::string type = "types/" + std::string(message.GetTypeName());
  std::string json;
  if (!google::protobuf::util::BinaryToJsonString(types.get(), type, bytes, &json, options).ok()) {
    return absl::InternalError("the message cannot be written as JSON");
  }
  return json;
}

}  // namespace hindsight
