#include "service/content/gltf/gltf_file.h"

#include <meshoptimizer.h>

#include <cstring>

#include <climits>
#include <functional>
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

using Json = nlohmann::json;

absl::Status Damaged(absl::string_view how) {
  return absl::InvalidArgumentError(absl::StrCat("it is damaged: ", how));
}

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

absl::StatusOr<GlbChunks> SplitGlb(std::string_view rest) {
  const auto take_word = [&] {
    uint32_t word = 0;
    const size_t size = rest.copy(reinterpret_cast<char*>(&word), sizeof(word));
    rest.remove_prefix(size);
    return word;
  };
  const size_t file_size = rest.size();
  take_word();  // the magic
  if (take_word() == 1) return absl::UnimplementedError("it is glTF 1");
  const uint32_t stated_size = take_word();
  if (stated_size > file_size) {
    return absl::InvalidArgumentError(
        absl::StrCat("it is cut short: it has ", file_size, " of its ", stated_size, " bytes"));
  }
  GlbChunks chunks;
  constexpr uint32_t kJsonChunk = 0x4E4F534A;
  constexpr uint32_t kBinaryChunk = 0x004E4942;
  while (!rest.empty() && chunks.binary.empty()) {
    const uint32_t size = take_word();
    const uint32_t kind = take_word();
    if (kind == kJsonChunk) chunks.json = rest.substr(0, size);
    if (kind == kBinaryChunk) chunks.binary = rest.substr(0, size);
    rest.remove_prefix(std::min<size_t>(size, rest.size()));
  }
  return chunks;
}

// Copying a value that nests deeper would overflow the stack.
bool NestsTooDeep(const Json& root) {
  constexpr size_t kMaxDepth = 256;
  std::vector<std::pair<const Json*, size_t>> pending = {{&root, 0}};
  while (!pending.empty()) {
    const auto [value, depth] = pending.back();
    pending.pop_back();
    if (depth > kMaxDepth) return true;
    if (!value->is_structured()) continue;
    for (const Json& inner : *value) pending.emplace_back(&inner, depth + 1);
  }
  return false;
}

// Some exporters write -1 for none.
bool IsIndex(const Json& value) {
  return value.is_number_unsigned() ? value.get<uint64_t>() <= INT_MAX
                                    : value == -1 && value.is_number_integer();
}
bool IsSize(const Json& value) { return value.is_number_unsigned(); }
bool IsIndices(const Json& value) {
  return value.is_structured() && std::all_of(value.begin(), value.end(), IsIndex);
}
bool IsNumbers(const Json& value) {
  return value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_number));
}

struct FieldType {
  const char* list;
  const char* field;
  bool (*fits)(const Json&);
};

// tinygltf takes a value of the wrong type for one that is absent, so a wall would move or vanish.
absl::Status CheckTypes(const Json& owner) {
  static constexpr auto kFields = std::to_array<FieldType>({{"scenes", "nodes", IsIndices},
                                                            {"nodes", "children", IsIndices},
                                                            {"nodes", "mesh", IsIndex},
                                                            {"nodes", "skin", IsIndex},
                                                            {"nodes", "matrix", IsNumbers},
                                                            {"nodes", "translation", IsNumbers},
                                                            {"nodes", "rotation", IsNumbers},
                                                            {"nodes", "scale", IsNumbers},
                                                            {"nodes", "weights", IsNumbers},
                                                            {"meshes", "weights", IsNumbers},
                                                            {"primitives", "attributes", IsIndices},
                                                            {"primitives", "indices", IsIndex},
                                                            {"primitives", "mode", IsIndex},
                                                            {"primitives", "material", IsIndex},
                                                            {"accessors", "bufferView", IsIndex},
                                                            {"accessors", "byteOffset", IsSize},
                                                            {"bufferViews", "buffer", IsIndex},
                                                            {"bufferViews", "byteOffset", IsSize},
                                                            {"bufferViews", "byteStride", IsSize}});
  for (const auto& [list, field, fits] : kFields) {
    for (size_t i = 0; owner.contains(list) && i < owner.at(list).size(); ++i) {
      const Json& item = owner.at(list).at(i);
      if (!item.contains(field) || item.at(field).is_null() || fits(item.at(field))) continue;
      return Damaged(
          absl::StrCat(list, "[", i, "].", field, " is ", Quoted(item.at(field).dump())));
    }
  }
  for (size_t i = 0; owner.contains("meshes") && i < owner.at("meshes").size(); ++i) {
    RETURN_IF_ERROR(CheckTypes(owner.at("meshes").at(i)));
  }
  return absl::OkStatus();
}

// What tinygltf is shown. It would read every image and buffer, and it refuses the empty buffer of
// meshoptimizer and the indices of Draco, which have no view. They are given one, past the last.
Json StructureOf(const Json& root) {
  Json structure = {{"asset", {{"version", "2.0"}}}};
  for (const char* key : {"scene", "scenes", "nodes", "meshes", "accessors", "bufferViews", "skins",
                          "animations", "extensionsUsed", "extensionsRequired"}) {
    if (root.contains(key)) structure[key] = root.at(key);
  }
  for (const Json& material : root.value("materials", Json::array_t())) {
    structure["materials"].push_back({{"name", material.value("name", Json())}});
  }
  const size_t no_view = structure["bufferViews"].size();
  structure["bufferViews"].push_back({{"buffer", 0}, {"byteLength", 0}});
  for (Json& accessor : structure["accessors"]) accessor.emplace("bufferView", no_view);
  return structure;
}

std::string WithoutPercentEscapes(const std::string& uri) {
  std::string name;
  for (size_t i = 0; i < uri.size(); ++i) {
    const bool is_escape =
        uri[i] == '%' && absl::ascii_isxdigit(uri[i + 1]) && absl::ascii_isxdigit(uri[i + 2]);
    name += is_escape ? static_cast<char>(std::stoi(uri.substr(i + 1, 2), nullptr, 16)) : uri[i];
    if (is_escape) i += 2;
  }
  return name;
}

// Some exporters do not escape names, and some write them as Windows does.
std::optional<std::string> FindBufferFile(const std::string& uri,
                                          const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const std::string& name : {WithoutPercentEscapes(uri), uri,
                                  absl::StrReplaceAll(WithoutPercentEscapes(uri), {{"\\", "/"}})}) {
    if (std::filesystem::is_regular_file(folder / name, ignored)) return name;
  }
  return std::nullopt;
}

absl::StatusOr<std::string> ReadBuffer(const std::string& uri,
                                       const std::filesystem::path& folder) {
  if (uri.starts_with("data:")) {
    std::string bytes;
    if (absl::Base64Unescape(absl::string_view(uri).substr(uri.find(',') + 1), &bytes)) {
      return bytes;
    }
    return Damaged("a buffer is not base64");
  }
  const std::optional<std::string> name = FindBufferFile(uri, folder);
  if (!name) {
    return absl::InvalidArgumentError(absl::StrCat("its buffer ", Quoted(uri), " is missing"));
  }
  absl::StatusOr<std::string> bytes = ReadFile(folder / *name, kMaxMeshMebibytes);
  const absl::Status status = bytes.ok() ? RefuseLfsPointer(*bytes) : bytes.status();
  if (status.ok()) return bytes;
  return absl::InvalidArgumentError(
      absl::StrCat("its buffer ", Quoted(*name), ": ", status.message()));
}

// False if the data or the layout is wrong. meshoptimizer only asserts the layout.
bool DecodeMeshopt(const std::string& mode, std::string_view packed, size_t count, size_t stride,
                   void* out) {
  const auto* in = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == "ATTRIBUTES") {
    return stride % 4 == 0 &&
           meshopt_decodeVertexBuffer(out, count, stride, in, packed.size()) == 0;
  }
  if (stride != sizeof(uint16_t) && stride != sizeof(uint32_t)) return false;
  if (mode == "TRIANGLES") {
    return count % 3 == 0 && meshopt_decodeIndexBuffer(out, count, stride, in, packed.size()) == 0;
  }
  return mode == "INDICES" &&
         meshopt_decodeIndexSequence(out, count, stride, in, packed.size()) == 0;
}

bool UnfilterMeshopt(const std::string& filter, size_t count, size_t stride, void* data) {
  if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(data, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(data, count, stride);
  } else if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(data, count, stride);
  } else {
    return filter == "NONE";
  }
  return true;
}

}  // namespace

const Json* FindExtension(const Json& owner, const char* name) {
  const auto extensions = owner.find("extensions");
  if (extensions == owner.end()) return nullptr;
  const auto found = extensions->find(name);
  return found != extensions->end() ? &*found : nullptr;
}

absl::Status DamagedJson(const Json::exception& error) {
  // It starts with the library's own code for the error, in brackets.
  const absl::string_view message = error.what();
  return Damaged(Quoted(message.substr(message.find(' ') + 1)));
}

absl::StatusOr<GltfFile> GltfFile::Parse(std::string bytes, std::filesystem::path folder) {
  GltfFile file;
  file.folder_ = std::move(folder);
  if (!bytes.starts_with(kGlbMagic)) {
    RETURN_IF_ERROR(file.ParseJson(bytes));
    return file;
  }
  ASSIGN_OR_RETURN(const GlbChunks chunks, SplitGlb(bytes));
  // Some exporters pad it with zeros.
  RETURN_IF_ERROR(file.ParseJson(chunks.json.substr(0, chunks.json.find('\0'))));
  if (!chunks.binary.empty()) {
    bytes.erase(0, chunks.binary.data() - bytes.data()).resize(chunks.binary.size());
    file.buffers_[0] = std::move(bytes);
  }
  return file;
}

absl::Status GltfFile::ParseJson(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(std::string(bytes), "ISO-8859-1"));
  std::string structure;
  try {
    json_ = Json::parse(text);
    if (NestsTooDeep(json_)) return Damaged("its values nest too deep");
    if (!json_.contains("asset")) return absl::InvalidArgumentError("it is not a glTF file");
    const std::string version = json_.at("asset").value("version", Json("")).dump();
    if (version.starts_with("\"1") || version.starts_with("1")) {
      return absl::UnimplementedError("it is glTF 1");
    }
    if (!version.starts_with("\"2") && !version.starts_with("2")) {
      return absl::InvalidArgumentError("this release reads glTF up to version 2");
    }
    RETURN_IF_ERROR(CheckTypes(json_));
    structure = StructureOf(json_).dump();
  } catch (const Json::exception& error) {
    return DamagedJson(error);
  }
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model_, &error, &warning, structure.data(),
                                                structure.size(), "")) {
    return Damaged(Quoted(absl::StripAsciiWhitespace(error)));
  }
  model_.bufferViews.pop_back();
  for (tinygltf::Accessor& accessor : model_.accessors) {
    if (accessor.bufferView == std::ssize(model_.bufferViews)) accessor.bufferView = -1;
  }
  return absl::OkStatus();
}

std::vector<std::filesystem::path> GltfFile::BufferFiles() const {
  std::vector<std::filesystem::path> files;
  if (!json_.contains("buffers")) return files;
  for (const Json& buffer : json_.at("buffers")) {
    if (!buffer.contains("uri") || !buffer.at("uri").is_string()) continue;
    const auto& uri = buffer.at("uri").get_ref<const std::string&>();
    if (uri.starts_with("data:")) continue;
    if (const auto name = FindBufferFile(uri, folder_)) files.emplace_back(*name);
  }
  return files;
}

absl::StatusOr<std::string_view> GltfFile::Buffer(int index) {
  const Json& buffer = json_.at("buffers").at(index);
  if (!buffers_.contains(index)) {
    if (!buffer.contains("uri")) return Damaged(absl::StrCat("buffer ", index, " has no data"));
    ASSIGN_OR_RETURN(std::string bytes, ReadBuffer(buffer.at("uri"), folder_));
    buffers_[index] = std::move(bytes);
  }
  return buffers_[index];
}

absl::StatusOr<std::string_view> GltfFile::Slice(int buffer, size_t offset, size_t length) {
  ASSIGN_OR_RETURN(const std::string_view bytes, Buffer(buffer));
  if (offset <= bytes.size() && length <= bytes.size() - offset) {
    return bytes.substr(offset, length);
  }
  return Damaged(absl::StrCat("buffer ", buffer, " is cut short, at ", bytes.size(), " bytes"));
}

absl::StatusOr<std::string> GltfFile::Decompress(const Json& meshopt) {
  ASSIGN_OR_RETURN(const std::string_view packed,
                   Slice(meshopt.at("buffer"), meshopt.value("byteOffset", size_t{0}),
                         meshopt.at("byteLength")));
  const size_t count = meshopt.at("count");
  const size_t stride = meshopt.at("byteStride");
  // The format allows no more than these.
  constexpr size_t kMaxStride = 256;
  constexpr size_t kMaxRatio = 64;
  absl::Status damaged = Damaged("EXT_meshopt_compression data cannot be decompressed");
  if (stride == 0 || stride > kMaxStride || count > packed.size() * kMaxRatio / stride) {
    return damaged;
  }
  decompressed_bytes_ += count * stride;
  if (decompressed_bytes_ > kMaxMeshMebibytes << 20) {
    return absl::InvalidArgumentError(
        absl::StrCat("it unpacks to over ", kMaxMeshMebibytes, " MiB"));
  }
  std::string plain(count * stride, '\0');
  if (!DecodeMeshopt(meshopt.at("mode"), packed, count, stride, plain.data()) ||
      !UnfilterMeshopt(meshopt.value("filter", "NONE"), count, stride, plain.data())) {
    return damaged;
  }
  return plain;
}

absl::StatusOr<std::string_view> GltfFile::View(int index) {
  ASSIGN_OR_RETURN(const auto* view, ItemAt(model_.bufferViews, index, "buffer view"));
  try {
    const Json* meshopt =
        FindExtension(json_.at("bufferViews").at(index), "EXT_meshopt_compression");
    if (meshopt == nullptr) return Slice(view->buffer, view->byteOffset, view->byteLength);
    if (!decompressed_views_.contains(index)) {
      ASSIGN_OR_RETURN(std::string plain, Decompress(*meshopt));
      decompressed_views_[index] = std::move(plain);
    }
    return decompressed_views_[index];
  } catch (const Json::exception& error) {
    return DamagedJson(error);
  }
}

}  // namespace hindsight
