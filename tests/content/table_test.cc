#include <iconv.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "service/content/ruleset_file.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

constexpr char kCleanTable[] =
    "Name,Title,Damage,RPM,Head,Kind,Notes\n"
    "carbine,기병총,31.5,1200,2,Gun.Long,\"light,\nloud\"\n"
    "pistol,권총,18,400,1.25,Gun.Short,\n";

std::string Encoded(std::string text, const char* encoding) {
  iconv_t converter = iconv_open(encoding, "UTF-8");
  std::string bytes(4 * text.size() + 4, '\0');
  char* in = text.data();
  char* out = bytes.data();
  size_t in_left = text.size();
  size_t out_left = bytes.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  return bytes.substr(0, bytes.size() - out_left);
}

absl::StatusOr<std::string> LoadItems(const std::string& table, const std::string& settings = "") {
  const ScratchFolder folder;
  folder.Write("parts/guns.txt", table);
  const auto rules = LoadRuleset(folder.Write("rules.yaml", R"(
tags: [Zone.Head, Gun.Long, Gun.Short]
weapons: [{id: carbine, hitscan: {range: 50}}, {id: pistol, extends: carbine}]
tables:
  - file: parts/guns.txt
    into: items
    columns: {Name: id, Title: name, Damage: damage, RPM: {field: fire_interval_ms, unit: PER_MINUTE},
              Head: tag_multipliers.Zone.Head, Kind: tags}
    )" + settings));
  if (!rules.ok()) return rules.status();
  v1::Ruleset items;
  *items.mutable_items() = (*rules)->source.items();
  return items.DebugString();
}

TEST(Tables, AnUnreadableOneIsRefusedAfterMoreMistakesThanAreListed) {
  const ScratchFolder folder;
  std::string mistakes = "Name,Damage\n";
  for (int row = 0; row < 300; ++row) absl::StrAppend(&mistakes, "gun", row, ",lots\n");
  folder.Write("mistakes.csv", mistakes);
  folder.Write("not_unicode.csv", "Name,Damage\n\xB1\xC7\xC3\xD1,1\n");
  const auto rules = LoadRuleset(folder.Write("rules.yaml", R"(
tables:
  - {file: mistakes.csv, into: items, columns: {Name: id, Damage: damage}}
  - {file: not_unicode.csv, into: items, columns: {Name: id, Damage: damage}})"));
  EXPECT_THAT(std::string(rules.status().message()), testing::HasSubstr("mistakes.csv:2"));
}

TEST(Tables, EveryWayOfSavingGivesTheSameRuleset) {
  const std::string wanted = FromYaml<v1::Ruleset>(R"(items:
    - {id: carbine, name: 기병총, damage: 31.5, fire_interval_ms: 50, tag_multipliers: {Zone.Head: 2}, tags: [Gun.Long]}
    - {id: pistol, name: 권총, damage: 18, fire_interval_ms: 150, tag_multipliers: {Zone.Head: 1.25}, tags: [Gun.Short]})")
                                 .DebugString();
  const std::string clean = kCleanTable;
  const auto changed = [&](const char* from, const char* to) {
    return absl::StrReplaceAll(clean, {{from, to}});
  };
  const std::pair<const char*, std::string> ways[] = {
      {"clean", clean},
      {"CRLF and a BOM", "\xEF\xBB\xBF" + changed("\n", "\r\n")},
      {"old Mac line ends", changed("\n", "\r")},
      {"UTF-16", Encoded(clean, "UTF-16")},
      {"UTF-16 with no mark, and tabs", Encoded(changed(",", "\t"), "UTF-16BE")},
      {"a title and blank rows",
       "Guns, as of May\n,,,\n\n" + changed("\npistol", "\n,,,,,,\n\npistol") + "\n\n"},
      {"other case and spacing", changed("Name,Title,Damage,RPM", " NAME , title,DAMAGE,r p m")},
      {"a blank first header", changed("Name,", ",")},
      {"a remark in a column with no header",
       absl::StrReplaceAll(
           clean, {{"Notes", "Notes,"}, {"loud\"", "loud\",nerf it"}, {"Short,", "Short,,"}})},
      {"a note with quotes in it", changed("\npistol", "\n# so,\"old\" guns\npistol")},
      {"JSON's numbers beside German text", R"({"$schema": "rows",
         "carbine": {"Title": " 기병총", "Damage": "31,5", "RPM": 1200.000, "Head": 2, "Kind": "Gun.Long"},
         "pistol": {"Title": " INVTEXT(\"권총\") ", "Damage": 18, "RPM": 400, "Head": 1.250, "Kind": "Gun.Short"}})"},
      {"grouped thousands", changed("1200", "\"1,200\"")},
      {"German Excel",
       "sep=;\nName;Title;Damage;RPM;Head;Kind\ncarbine;기병총;31,5;1.200;2,0;Gun.Long\npistol;"
       "권총;18;400;1,25;Gun.Short\n"},
      {"Unreal CSV",
       "---,Extra,Title,Damage,RPM,Head,Kind,Muzzle\n"
       R"csv(carbine,"(GameplayTags=)","NSLOCTEXT(""a"", ""b"", ""기병총"")","31.500000","1200.000000","2.000000",)csv"
       R"csv("(TagName=""Gun.Long"")","(X=0,Y=0,Z=0)")csv"
       "\n"
       R"csv(pistol,"","INVTEXT(""권총"")","18.000000","400.000000","1.250000",)csv"
       R"csv("(GameplayTags=((TagName=""Gun.Short"")),ParentTags=)","")csv"},
      {"Unreal JSON", R"json([
	{"Name": "carbine", "Title": "NSLOCTEXT(\"a\", \"b\", \"기병총\")", "Damage": 31.5, "RPM": 1200, "Head": 2.0,
	 "Kind": {"TagName": "Gun.Long"}, "Muzzle": {"X": 0}},
	{"Name": "pistol", "Title": "\uad8c\ucd1d", "Damage": 18, "RPM": 400, "Head": 1.25,
	 "Kind": {"GameplayTags": [{"TagName": "Gun.Short"}]}}])json"},
  };
  for (const auto& [way, table] : ways) {
    SCOPED_TRACE(way);
    EXPECT_EQ(Must(LoadItems(table)), wanted);
  }
  EXPECT_EQ(Must(LoadItems(Encoded(clean, "CP949"), "encoding: CP949")), wanted);
}

TEST(Tables, WhatCouldBeMisreadIsRefusedWithItsLine) {
  const auto with = [](const char* from, const char* to) {
    return LoadItems(absl::StrReplaceAll(kCleanTable, {{from, to}})).status();
  };
  EXPECT_THAT(with("18,", "18,5,"), IsInvalid("guns.txt:4: this row has more cells"));
  EXPECT_THAT(with("18,", "lots,"),
              IsInvalid("guns.txt:4: column \"Damage\": \"lots\" is not a number"));
  EXPECT_THAT(with("18,", "-18,"), IsInvalid("guns.txt:4: items[1].damage: -18 is outside"));
  EXPECT_THAT(with("Damage", "Dammage"), IsInvalid("did you mean \"Dammage\""));
  EXPECT_THAT(with("Notes", "damage"), IsInvalid("two columns are headed"));
  EXPECT_THAT(with("loud\"", "loud"), IsInvalid("guns.txt:2: a quote"));
  EXPECT_THAT(with(",1.25,Gun.Short,", ""), IsInvalid("guns.txt:4: this row stops after 4 cells"));
  EXPECT_THAT(with("\npistol", "\n"), IsInvalid("guns.txt:4: this row has no id"));
  EXPECT_THAT(LoadItems(Encoded(kCleanTable, "CP949")).status(),
              IsInvalid("declare its `encoding`"));
  const std::string doubtful = "Name;Title;Damage;RPM;Head;Kind\npistol;;18;1.200;2;\n";
  EXPECT_THAT(LoadItems(doubtful).status(),
              IsInvalid("could be 1.2 or 1200; set the table's decimal_mark"));
  EXPECT_THAT(Must(LoadItems(doubtful, "decimal_mark: ','")),
              testing::HasSubstr("fire_interval_ms: 50\n"));
}

TEST(Tables, NoRowOrCellVanishesInSilence) {
  const std::string header = "Name,Title,Damage,RPM,Head,Kind\n";
  const std::string row = "pistol,,18,400,2,\n";
  EXPECT_THAT(LoadItems(header + "# so,\"old\n" + row).status(), IsInvalid("guns.txt:2: a quote"));
  EXPECT_THAT(LoadItems("Notes," + header + "// nerfed," + row).status(),
              IsInvalid("starts like a note"));
  EXPECT_THAT(LoadItems("Name,Title,Damage,RPM,Kind,Head,\npistol,,18,5,400,,2\n").status(),
              IsInvalid("more cells"));
  EXPECT_THAT(LoadItems(header + "pistol,,18,5,400,2,,\n").status(), IsInvalid("more cells"));
  EXPECT_OK(LoadItems(header + "carbine,,9,400,2,,\npistol,,18,400,2,,\n").status());
  EXPECT_THAT(
      LoadItems(
          "Name,Title,Kind,Damage,RPM,Head,Notes\ncarbine,,,9,5,400,2,\npistol,,,18,5,400,2,\n")
          .status(),
      IsInvalid("more cells"));
  const auto second_row = [](const std::string& cells) {
    return LoadItems(
               R"([{"Name": "carbine", "Title": "", "Damage": 1, "RPM": 1, "Head": 1, "Kind": ""},
                         {"Name": "pistol", "RPM": 9, )" +
               cells + "}]")
        .status();
  };
  EXPECT_OK(second_row(R"("Weight": 3)"));
  EXPECT_THAT(second_row(R"("Damage": 9,5)"), IsInvalid("guns.txt:2: \"5\" is not a quoted name"));
  EXPECT_THAT(second_row(R"(/* less */ "Damage": 9)"), IsInvalid("JSON has no comments"));
  EXPECT_THAT(second_row(R"("Damge": 9)"), IsInvalid("did you mean \"Damage\""));
  EXPECT_THAT(second_row(R"("Damage": 9, "damage": 50)"), IsInvalid("\"Damage\" twice"));
}

TEST(Tables, ActionsMovesetsAndVectorsComeFromTablesToo) {
  const ScratchFolder folder;
  folder.Write("actions.csv", "Name,ОТКАТ,GEBÜHR\nslash,1.5,10\n");
  folder.Write(
      "moves.csv",
      "Set,Action,Length,Combo\nsword,slash,400,\"(FromMs=300,ToMs=600)\"\nsword,slash,500,\n");
  folder.Write("bodies.json",
               R"([{"Name": "knight", "Stats": {"Eye": {"X": 0, "Y": 0, "Z": 170}}}])");
  const auto rules = Must(LoadRuleset(folder.Write("rules.yaml", R"(
tables:
  - {file: actions.csv, into: actions, columns: {Name: id, Откат: {field: cooldown_ms, unit: SECONDS}, Gebühr: cost.Health}}
  - {file: moves.csv, into: movesets, columns: {Set: id, Action: action, Length: duration_ms, Combo: combo}}
  - {file: bodies.json, into: archetypes, columns: {Name: id, Stats.Eye: {field: eye, unit: CENTIMETERS}}})")));
  EXPECT_EQ(rules->source.DebugString(), FromYaml<v1::Ruleset>(R"(
    actions: [{id: slash, cooldown_ms: 1500, cost: {Health: 10}}]
    archetypes: [{id: knight, eye: [0, 0, 1.7]}]
    movesets: [{id: sword, moves: [{action: slash, duration_ms: 400, combo: {from_ms: 300, to_ms: 600}},
                                   {action: slash, duration_ms: 500}]}])")
                                             .DebugString());
}

TEST(Tables, TheRowsOfAMovesetMustAgreeOnItsStance) {
  const ScratchFolder folder;
  const auto load = [&](const std::string& first, const std::string& second) {
    folder.Write("moves.csv", absl::StrCat("Set,Stance,Action,Length\nsword,", first,
                                           ",slash,400\nsword,", second, ",stab,500\n"));
    return LoadRuleset(folder.Write("rules.yaml", R"(
tags: [Air, Low]
actions: [{id: slash}, {id: stab}]
tables: [{file: moves.csv, into: movesets, columns: {Set: id, Stance: stance_tags, Action: action, Length: duration_ms}}])"));
  };
  EXPECT_EQ(Must(load("Air|Low", "low|air"))->source.movesets(0).stance_tags_size(), 2);
  EXPECT_OK(load("\"(GameplayTags=)\"", "").status());
  for (const auto& [first, second] : {std::pair("", "Air"), {"Air", ""}, {"Air", "Low"}}) {
    EXPECT_THAT(load(first, second).status(), IsInvalid("moves.csv:3: this row's stance"));
  }
}

TEST(Tables, AnUnrealTableWithItsOwnNameColumnMustSayWhichIsTheId) {
  const ScratchFolder folder;
  folder.Write("ammo.csv", "---,Name\nammo_556,Rifle rounds\n");
  const auto load = [&](const std::string& columns) {
    return LoadRuleset(folder.Write(
        "rules.yaml", "tables: [{file: ammo.csv, into: items, columns: {" + columns + "}}]"));
  };
  EXPECT_THAT(load("Name: id").status(), IsInvalid("map \"---\" to id"));
  EXPECT_EQ(Must(load("'---': id, Name: name"))->source.items(0).ShortDebugString(),
            FromYaml<v1::Item>("{id: ammo_556, name: Rifle rounds}").ShortDebugString());
}

}  // namespace
}  // namespace hindsight
