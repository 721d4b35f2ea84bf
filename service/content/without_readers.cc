// What the sealed build has in place of the readers of models and workbooks.
#include "service/content/model_readers.h"
#include "service/content/tables/workbook.h"

namespace hindsight {
namespace {

absl::Status NoReader() {
  return absl::UnimplementedError(
      "the sealed library reads no meshes, characters or workbooks; give it the folder that "
      "`hindsight prepare` makes");
}

}  // namespace

absl::StatusOr<MeshScene> ReadMeshModel(const std::filesystem::path& /*path*/,
                                        v1::LevelImport::Geometry /*geometry*/) {
  return NoReader();
}

absl::StatusOr<CharacterScene> ReadCharacterModel(const std::filesystem::path& /*path*/,
                                                  WithMeshes /*with_meshes*/) {
  return NoReader();
}

absl::StatusOr<NamedSheet> ReadWorkbookSheet(const std::string& /*bytes*/,
                                             const std::string& /*name*/) {
  return NoReader();
}

}  // namespace hindsight
