#include "tools/import/importer.h"

#include "service/content/levels/mesh_settings.h"
#include "service/content/ruleset_file.h"
#include "service/engine/rules/wire.h"
#include "tools/import/fit_measure.h"
#include "tools/import/hitbox_fit.h"
#include "tools/import/preview.h"
#include "tools/import/rig_yaml.h"

namespace hindsight {

absl::StatusOr<ImportedCharacter> ImportCharacter(const CharacterSource& source,
                                                  const std::filesystem::path& content,
                                                  bool with_page) {
  ImportedCharacter imported{.rig_file = content / "rulesets/parts" / (source.name + ".yaml")};
  ASSIGN_OR_RETURN(Installation installation, Installation::Plan(source, content));
  imported.character_file = installation.file;
  const std::filesystem::path& file = source.file;
  LoadedCharacter& loaded = installation.loaded;
  const std::shared_ptr<const Character> character = loaded.character;
  imported.ignored_meshes = {loaded.settings.ignore_meshes().begin(),
                             loaded.settings.ignore_meshes().end()};
  ASSIGN_OR_RETURN(const SkinnedModel model, InFile(file, SkinnedModel::Of(std::move(loaded))));
  ASSIGN_OR_RETURN(const RestShape shape, InFile(file, RestShape::Of(model)));
  const Anatomy anatomy = Anatomy::Of(model, shape);
  imported.joint_count = model.joints().size();
  imported.clip_count = model.character().clips().size();
  imported.height = shape.whole.Most(anatomy.up) - shape.whole.Least(anatomy.up);

  std::error_code ignored;
  imported.is_newly_fitted =
      !std::filesystem::exists(std::filesystem::symlink_status(imported.rig_file, ignored));
  if (imported.is_newly_fitted) {
    const Folding folding = Folding::Of(model, shape, anatomy);
    const std::vector<Shape> shapes = FitHitboxes(model, shape, anatomy, folding);
    RETURN_IF_ERROR(installation.Run());
    RETURN_IF_ERROR(WriteWhole(imported.rig_file,
                               RigYaml(source.name, model, shape, anatomy, folding, shapes)));
  }

  // From the file, so that what is measured is what matches will have.
  const auto find = [&](const v1::PinnedCharacter& wanted) {
    return absl::EqualsIgnoreCase(wanted.name(), source.name)
               ? character
               : FindCharacterNear(imported.rig_file, wanted);
  };
  ASSIGN_OR_RETURN(const auto rules, LoadRuleset(imported.rig_file, find, nullptr));
  const auto is_of_character = [&](const std::shared_ptr<const RigRules>& rig) {
    return rig->character && rig->character->character == character;
  };
  const auto rig = std::ranges::find_if(rules->rigs.rows, is_of_character);
  if (rig == rules->rigs.rows.end()) {
    return FaultInFile(imported.rig_file,
                       absl::StrCat("none of its rigs has the character ", Quoted(source.name),
                                    "; move it away, or import under another --name"));
  }
  if (!imported.is_newly_fitted) RETURN_IF_ERROR(installation.Run());
  v1::CharacterPreview& preview = imported.preview;
  preview.set_name(source.name);
  *preview.mutable_rig() = rules->source.rigs(static_cast<int>(rig - rules->rigs.rows.begin()));
  ToWire(UnitVector(FromWire(preview.rig().up())).value_or(anatomy.up), preview.mutable_up());
  ToWire((*rig)->forward, preview.mutable_forward());
  *preview.mutable_fit() = MeasureFit(model, shape, anatomy, *rules, **rig);
  if (with_page) AddMeshAndClips(model, *(*rig)->body.animator(), preview);
  return imported;
}

}  // namespace hindsight
