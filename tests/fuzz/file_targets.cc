#include "tests/fuzz/file_targets.h"

#include <meshoptimizer.h>
#include <zip.h>

#include <sstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "service/content/levels/fbx_scene.h"
#include "service/content/levels/gltf_scene.h"
#include "service/content/levels/heightmap_file.h"
#include "service/content/levels/level_wire.h"
#include "service/content/levels/obj_scene.h"
#include "service/content/levels/scene_placement.h"
#include "service/content/tables/table.h"
#include "service/engine/rules/inert_settings.h"
#include "tests/fuzz/fbx_seeds.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

bool ImportsAsArchetypes(const std::string& input) {
  static const auto& table = *new auto(
      FromYaml<v1::Table>("{into: archetypes, encoding: CP949, columns: {Name: id, HP: {field: "
                          "max_health, unit: PERCENT}, Tags: tags,"
                          " Body.Eye: {field: eye, unit: CENTIMETERS}, Wit: attributes.Wit}}"));
  FileProblems problems;
  MessageReader reader(problems);
  v1::Ruleset ruleset;
  TableImporter(reader, ruleset, problems).Import(table, {input, "table"});
  return problems.empty();
}

bool ImportsAsItems(const std::string& input) {
  static const auto& table = *new auto(FromYaml<v1::Table>(R"(
    into: items
    where: {Kind: {none_of: [junk, 0]}}
    columns: {Name: id, Kind: definition, Body: {field: damage, none: ["-"]},
              Head: {field: tag_multipliers.Head, divide_by: Body},
              "Far[0]": {field: "falloff.curve.points[1].x", scale: 2}})"));
  static const auto& rules = *new auto(FromYaml<v1::Ruleset>(R"(
    tags: [Head]
    weapons: [{id: gun, hitscan: {range: 9}, falloff: {curve: {points: [[0, 1], [5, 0]]}}}])"));
  FileProblems problems;
  MessageReader reader(problems);
  v1::Ruleset ruleset = rules;
  TableImporter importer(reader, ruleset, problems);
  importer.Import(table, {input, "table"});
  const auto compiled = CompileRules(ruleset);
  if (!compiled.ok()) return false;
  importer.WarnOfBlanks(**compiled);
  FindInertSettings(**compiled);
  return problems.empty();
}

constexpr char kPartSeparator = '\f';

// A workbook of these parts, since a fuzzer cannot get past a zip file's checksums.
std::string ZipParts(const std::string& parts) {
  constexpr std::array kNames = {"_rels/.rels", "book.xml",    "_rels/book.xml.rels",
                                 "styles.xml",  "strings.xml", "sheet.xml"};
  const std::vector<absl::string_view> texts = absl::StrSplit(parts, kPartSeparator);
  zip_source_t* memory = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_source_keep(memory);
  zip_t* archive = zip_open_from_source(memory, ZIP_TRUNCATE, nullptr);
  for (size_t i = 0; i < std::min(texts.size(), kNames.size()); ++i) {
    zip_source_t* text = zip_source_buffer(archive, texts[i].data(), texts[i].size(), 0);
    zip_set_file_compression(archive, zip_file_add(archive, kNames[i], text, 0), ZIP_CM_STORE, 0);
  }
  zip_close(archive);
  constexpr size_t kRoomForHeaders = 4096;
  std::string bytes(parts.size() + kRoomForHeaders, '\0');
  zip_source_open(memory);
  bytes.resize(zip_source_read(memory, bytes.data(), bytes.size()));
  zip_source_close(memory);
  zip_source_free(memory);
  return bytes;
}

constexpr char kWorkbookParts[] =
    R"(<Relationships><Relationship Id="a" Type="/officeDocument" Target="/book.xml"/></Relationships>)"
    "\f"
    R"(<x:workbook><sheets><sheet name="Guns" r:id="s"/></sheets><calcPr fullCalcOnLoad="1"/></x:workbook>)"
    "\f"
    R"(<Relationships><Relationship Id="s" Type="/worksheet" Target="sheet.xml"/>
       <Relationship Id="t" Type="/sharedStrings" Target="strings.xml"/>
       <Relationship Id="u" Type="/styles" Target="styles.xml"/></Relationships>)"
    "\f"
    R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode='[Red]0.0"m"\d%'/></numFmts>
       <cellXfs><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>)"
    "\f"
    R"(<sst><si><t>Name</t></si><si><r><t>Ki</t></r><r><t>_x006E_d</t></r></si></sst>)"
    "\f"
    R"(<worksheet><sheetData><row r="2"><c t="s"><v>0</v></c><c t="s"><v>1</v></c>
       <c t="str"><v>Body</v></c><c t="inlineStr"><is><t>Head</t></is></c><c t="str"><v>Far</v></c></row>
       <row><c r="A3" t="b"><v>1</v></c><c t="str"><f>A1</f><v>gun</v></c><c s="1"><v>2.5</v></c></row>
       <row><c t="str"><v>b</v></c><c r="F4" t="e"><v>#REF!</v></c></row></sheetData>
       <mergeCells><mergeCell ref="B3:B4"/><mergeCell ref="C3:D4"/></mergeCells></worksheet>)";

bool Places(const absl::StatusOr<MeshScene>& scene) {
  if (!scene.ok()) return false;
  const auto geometry = PlaceScene(*scene, Must(ResolveSettings({}, *scene)));
  // More would only slow the fuzzer down.
  constexpr size_t kMaxFaces = 2000;
  if (geometry.ok() && geometry->faces.size() < kMaxFaces) {
    ProbeLevel(*Level::Build(*geometry));
  }
  return geometry.ok() && !geometry->faces.empty();
}

std::vector<std::string> GltfSeeds() {
  const std::array<float, 12> points = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
  std::string binary(reinterpret_cast<const char*>(points.data()), sizeof(points));
  binary += std::string("\0\1\2\3", 4);
  std::string packed(meshopt_encodeVertexBufferBound(4, 12), '\0');
  packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()),
                                           packed.size(), points.data(), 4, 12));
  binary += packed;
  const auto json = [&](const std::string& uri) {
    return absl::StrCat(
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "buffers": [{)",
        uri, R"("byteLength": 1}], "materials": [{"name": "m"}],
      "bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12},
        {"buffer": 0, "byteOffset": 48, "byteLength": 4},
        {"buffer": 1, "byteLength": 48, "extensions": {"EXT_meshopt_compression": {"buffer": 0,
          "byteOffset": 52, "byteLength": )",
        packed.size(),
        R"(, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES", "filter": "NONE"}}}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
        {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
        {"bufferView": 2, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3",
         "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121},
                    "values": {"bufferView": 0}}}],
      "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
        "mode": 5, "material": 0, "targets": [{"POSITION": 2}]}]}],
      "extensions": {"OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [1, 2, 3]}},
        {"type": "capsule", "capsule": {"radius": 1, "height": 3}}, {"type": "convex", "convex": {"mesh": 0}}]}},
      "nodes": [{"children": [1, 2], "mesh": 0, "rotation": [0, 0.6, 0, 0.8], "extensions": {
          "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 2}},
          "OMI_physics_body": {"motion": {"type": "static"}, "collider": {"shape": 0}}}},
        {"translation": [1, 2, 3], "extensions": {"OMI_physics_body": {"collider": {"shape": 1}}}},
        {"scale": [1, -2, 3], "extensions": {"OMI_physics_shape": {"shape": 2}}}]})");
  };
  const auto word = [](size_t value) {
    return std::string(reinterpret_cast<const char*>(&value), 4);
  };
  const std::string chunks = absl::StrCat(word(json("").size()), "JSON", json(""),
                                          word(binary.size()), std::string("BIN\0", 4), binary);
  return {json(absl::StrCat(R"("uri": "data:;base64,)", absl::Base64Escape(binary), R"(", )")),
          absl::StrCat("glTF", word(2), word(chunks.size()), chunks)};
}

}  // namespace

void ProbeLevel(const Level& level) {
  const auto& [low, high] = level.bounds();
  const Ray ray = RayThrough(low - Splat(1), high);
  level.Raycast(ray, kMaxCoordinate);
  level.Sweep(ray, Distance(low, high), 0.5);
  level.ListWalls(ray);
  level.FrontsAt(high, 1);
  if (Must(BuildPackedLevel(PackLevel(level)))->hash() != level.hash()) {
    throw std::runtime_error("a level that is handed over would have another hash");
  }
}

FuzzTarget TableTarget() {
  return {
      [](const std::string& input) { return ImportsAsArchetypes(input) || ImportsAsItems(input); },
      []() -> std::vector<std::string> {
        return {
            R"csv(Title
---,HP,Tags,Body,Wit
a,"1,200.5","(GameplayTags=((TagName=""A"")))","(Eye=(X=1,Y=2,Z=3))",2)csv",
            "Name;HP;Tags;Body.Eye;Wit\r\nb;9,5%;A|B;(1,2,3);1 000\r\n",
            R"csv(Name,Kind,Body,Head,Far,Note
#off,gun
a,gun,(2),4,"(7,8)","x" y
More,Body,Kind,Head,Far,Note
b,-,gun,None,,"two
lines")csv",
            R"json({"RowStruct": "s", "Defaults": {"Wit": 3}, "Rows": [{"Name": "LOCTABLE(\"a\", \"b\")",
                        "HP": 1, "Tags": ["A"], "Body": {"Eye": {"X": 1}}}]})json",
            R"json([{"Name": "NSLOCTEXT(\"a\", \"b\", \"c\")", "HP": 1, "Tags": ["A"],
                         "Body": {"Eye": {"X": 1}}, "Wit": 3}])json"};
      }};
}

// As a file, and as the parts inside one.
FuzzTarget WorkbookTarget() {
  return {[](const std::string& input) {
            return ImportsAsItems(input.starts_with("PK") ? input : ZipParts(input));
          },
          []() -> std::vector<std::string> {
            return {kWorkbookParts, ZipParts(kWorkbookParts)};
          }};
}

FuzzTarget ObjTarget() {
  return {[](const std::string& input) { return Places(ReadObjScene(input)); },
          []() -> std::vector<std::string> {
            return {
                "usemtl a b # c\nv 0 0 0\n v 1,5 0 0\r\nv .5 1e1 0 1\nvn 0 0 1\nf 1/1/1 -2 \\\n3\n",
                "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0.00001\nv 0 2 0\nf 1 2 3 4 5 6\nf 1 2 "
                "4 6\n"};
          }};
}

FuzzTarget GltfTarget() {
  return {[](const std::string& input) {
            // A buffer in another file is never found.
            static const auto& folder = *new std::filesystem::path("/dev/null");
            auto file = GltfFile::Parse(input, folder);
            return file.ok() && Places(ReadGltfScene(*file, v1::LevelImport::GEOMETRY_UNSPECIFIED));
          },
          GltfSeeds};
}

FuzzTarget FbxTarget() {
  return {[](const std::string& input) { return Places(ReadFbxScene(input)); }, FbxSeeds};
}

// Its first byte chooses the settings.
FuzzTarget HeightmapTarget() {
  return {[](const std::string& input) {
            static const auto& usual = *new auto(FromYaml<v1::LevelImport::Heightmap>(
                "{column_step: [1, 0, 0], row_step: [0, 1, 0], height_step: [0, 0, 9]}"));
            if (input.empty()) return false;
            const auto choice = static_cast<uint8_t>(input[0]);
            v1::LevelImport::Heightmap settings = usual;
            settings.set_file(choice % 2 == 0 ? "a.r16" : "a.r32");
            if (choice / 2 % 2 == 1) settings.set_big_endian(true);
            settings.set_columns(choice / 4);
            if (choice / 4 > 0) {
              settings.set_rows((input.size() - 1) / (choice / 4) / (choice % 2 == 0 ? 2 : 4));
            }
            std::istringstream file(input.substr(1));
            auto heightfield = ReadHeightmap(file, input.size() - 1, settings);
            if (!heightfield.ok()) return false;
            ProbeLevel(*Level::Build({.terrains = {{*std::move(heightfield)}}, .surfaces = {""}}));
            return true;
          },
          []() -> std::vector<std::string> {
            return {'\0' + std::string(200, 'a'), '\x0d' + std::string(48, '?')};
          }};
}

}  // namespace hindsight
