#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "service/engine/rules/wire.h"
#include "tools/cli/common.h"
#include "tools/import/importer.h"
#include "tools/import/preview.h"
#include "tools/report/text_table.h"

namespace hindsight {
namespace {

struct ImportFlags {
  std::string file;
  std::string content;
  std::vector<std::string> clips;
  std::string name;
  double scale = 0;
  std::vector<std::string> axes;
  std::string html;
};

std::string NameOfAxis(const v1::Vec3& given) {
  const Vec3 v = FromWire(given);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(v[axis]) == 1) return {v[axis] > 0 ? '+' : '-', "XYZ"[axis]};
  }
  return absl::StrFormat("[%.2f, %.2f, %.2f]", v.x, v.y, v.z);
}

void PrintImported(const ImportedCharacter& imported) {
  const v1::CharacterPreview& preview = imported.preview;
  const auto print = [](const std::string& line) { std::cout << Printable(line) << '\n'; };
  print(absl::StrFormat("%s has %d joints and %d clips. It is %.3g tall, with %s up, and faces %s.",
                        imported.character_file.string(), imported.joint_count, imported.clip_count,
                        imported.height, NameOfAxis(preview.up()), NameOfAxis(preview.forward())));
  if (!imported.ignored_meshes.empty()) {
    print("Left out, by the settings beside it: " + absl::StrJoin(imported.ignored_meshes, ", "));
  }
  print(absl::StrFormat("%s %s, with %d hitboxes.", imported.rig_file.string(),
                        imported.is_newly_fitted ? "is new" : "is kept as it was",
                        preview.rig().hitboxes_size()));
  const auto print_share = [&](double share, const char* what) {
    print(absl::StrFormat("  %5.1f%% %s", 100 * share, what));
  };
  print_share(preview.fit().silhouette(), "of the silhouette is covered");
  if (preview.fit().has_head()) print_share(preview.fit().head(), "of the head is scored as head");
  print_share(preview.fit().air(), "of hits are on air");
  constexpr double kPoorCover = 0.9;
  if (!imported.is_newly_fitted && preview.fit().silhouette() < kPoorCover) {
    print("If its shape, scale or axes have changed, delete the rig to have it fitted again.");
  }
  if (!preview.fit().has_head()) {
    print("No head was found. If it has one, tag its hitbox Hit.Zone.Head.");
  }
}

absl::Status Import(const ImportFlags& flags) {
  if (!flags.html.empty()) RETURN_IF_ERROR(CheckPagePath(flags.html));
  CharacterSource source{flags.file, {flags.clips.begin(), flags.clips.end()}, flags.name};
  if (source.name.empty()) source.name = source.file.stem().string();
  if (flags.scale != 0) source.scale = flags.scale;
  source.axes = flags.axes;
  ASSIGN_OR_RETURN(const ImportedCharacter imported,
                   ImportCharacter(source, flags.content, !flags.html.empty()));
  PrintImported(imported);
  if (flags.html.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(WritePage(flags.html, PreviewPage(imported.preview)));
  std::cout << Printable(flags.html) << " shows the mesh with its hitboxes.\n";
  return absl::OkStatus();
}

}  // namespace

Run DeclareImport(CLI::App& command) {
  const auto flags = std::make_shared<ImportFlags>();
  command.add_option("character", flags->file, "A skinned .glb, .gltf or .fbx file")->required();
  Flag(command, "content", flags->content, "The content folder to put it in")->required();
  command.add_option("clips,--clips", flags->clips, "Files with more clips for the same skeleton");
  Flag(command, "name", flags->name, "What rigs call it; by default the file's name");
  command
      .add_option("--scale", flags->scale,
                  "From the file's units to the game's; by default to metres")
      ->check(CLI::PositiveNumber);
  Flag(command, "axes", flags->axes,
       "The file's axis for each of the game's x, y and z, as in z,x,y")
      ->delimiter(',')
      ->allow_extra_args(false);
  Flag(command, "html", flags->html, "A page to write, which plays the clips with the hitboxes");
  return [flags] { return Import(*flags); };
}

}  // namespace hindsight
