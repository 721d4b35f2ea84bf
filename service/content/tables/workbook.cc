#include "service/content/tables/workbook.h"

#include <zip.h>

#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "service/base/status_macros.h"
#include "service/content/tables/workbook_cells.h"
#include "service/content/text.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

constexpr size_t kMaxUnpackedMebibytes = 64;
// Each takes 64 bytes once it is parsed, however few it had.
constexpr int64_t kMaxTags = 6'000'000;

// Some programs write <x:row> for <row>.
class PrefixRemover : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    Remove(node);
    for (pugi::xml_attribute attribute : node.attributes()) Remove(attribute);
    return true;
  }

 private:
  template <typename Named>
  static void Remove(Named named) {
    if (const char* colon = std::strchr(named.name(), ':')) {
      named.set_name(std::string(colon + 1).c_str());
    }
  }
};

struct Relationship {
  std::string type;
  // The name of a part.
  std::string target;
};

class Package {
 public:
  // `bytes` must outlive it.
  static absl::StatusOr<Package> Open(const std::string& bytes) {
    zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
    Package package;
    package.archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (package.archive_) return package;
    zip_source_free(source);
    return absl::InvalidArgumentError("the workbook is damaged or cut short");
  }

  bool Has(const std::string& part) const {
    return zip_name_locate(archive_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
  }

  absl::StatusOr<pugi::xml_document> ReadXml(const std::string& part) {
    absl::Status damaged = absl::InvalidArgumentError(
        absl::StrCat("the workbook is damaged: its part ", Quoted(part), " cannot be read"));
    zip_stat_t stated;
    if (zip_stat(archive_.get(), part.c_str(), ZIP_FL_NOCASE, &stated) != 0) return damaged;
    if (stated.size > bytes_left_) {
      return absl::InvalidArgumentError(
          absl::StrCat("the workbook unpacks to over ", kMaxUnpackedMebibytes, " MiB"));
    }
    bytes_left_ -= stated.size;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(archive_.get(), stated.index, 0), zip_fclose);
    // Asking for a byte more finds a size that is a lie, and has the checksum checked.
    std::string text(stated.size + 1, '\0');
    if (!file ||
        zip_fread(file.get(), text.data(), text.size()) != static_cast<int64_t>(stated.size) ||
        zip_fread(file.get(), &text.back(), 1) != 0) {
      return damaged;
    }
    if (std::ranges::count(text, '<') > kMaxTags) {
      return absl::InvalidArgumentError(
          absl::StrCat("a part of the workbook has over ", kMaxTags, " XML tags"));
    }
    pugi::xml_document document;
    if (!document.load_buffer(text.data(), stated.size,
                              pugi::parse_default | pugi::parse_ws_pcdata_single)) {
      return damaged;
    }
    PrefixRemover remover;
    document.traverse(remover);
    return document;
  }

  // By id. The empty name is that of the package itself.
  absl::StatusOr<std::map<std::string, Relationship>> RelationshipsOf(
      const std::filesystem::path& part) {
    const std::filesystem::path folder = part.parent_path();
    ASSIGN_OR_RETURN(const pugi::xml_document document,
                     ReadXml(folder / "_rels" / (part.filename().string() + ".rels")));
    std::map<std::string, Relationship> relationships;
    for (const pugi::xml_node entry : document.document_element().children("Relationship")) {
      relationships[entry.attribute("Id").value()] = {
          std::filesystem::path(entry.attribute("Type").value()).filename(),
          (folder / entry.attribute("Target").value()).lexically_normal().relative_path()};
    }
    return relationships;
  }

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  uint64_t bytes_left_ = kMaxUnpackedMebibytes << 20;
};

struct Workbook {
  // The parts of its sheets, after their names.
  std::vector<std::pair<std::string, std::string>> sheets;
  WorkbookTables tables;
};

absl::StatusOr<Workbook> ReadWorkbook(Package& package) {
  absl::Status other_kind =
      absl::InvalidArgumentError("this kind of workbook cannot be read; save it as .xlsx or CSV");
  if (!package.Has("_rels/.rels")) return other_kind;
  ASSIGN_OR_RETURN(const auto of_package, package.RelationshipsOf(""));
  const auto main = std::ranges::find_if(
      of_package, [](const auto& entry) { return entry.second.type == "officeDocument"; });
  if (main == of_package.end() || !main->second.target.ends_with(".xml")) return other_kind;
  ASSIGN_OR_RETURN(const pugi::xml_document document, package.ReadXml(main->second.target));
  const pugi::xml_node root = document.child("workbook");
  if (root.empty()) return other_kind;
  ASSIGN_OR_RETURN(const auto parts, package.RelationshipsOf(main->second.target));

  Workbook workbook;
  workbook.tables.is_uncalculated = root.child("calcPr").attribute("fullCalcOnLoad").as_bool();
  for (const pugi::xml_node sheet : root.child("sheets").children("sheet")) {
    const auto part = parts.find(sheet.attribute("id").value());
    if (part == parts.end() || part->second.type != "worksheet") continue;
    workbook.sheets.emplace_back(sheet.attribute("name").value(), part->second.target);
  }
  for (const auto& [id, part] : parts) {
    if ((part.type != "sharedStrings" && part.type != "styles") || !package.Has(part.target)) {
      continue;
    }
    ASSIGN_OR_RETURN(const pugi::xml_document shared, package.ReadXml(part.target));
    if (part.type == "styles") {
      workbook.tables.number_kinds = ReadNumberKinds(shared.document_element());
    } else {
      workbook.tables.strings = ReadSharedStrings(shared.document_element());
    }
  }
  return workbook;
}

}  // namespace

absl::StatusOr<NamedSheet> ReadWorkbookSheet(const std::string& bytes, const std::string& name) {
  if (bytes.starts_with(kOleSignature)) {
    return absl::InvalidArgumentError(
        "this is an .xls workbook, or one with a password; save it as a plain .xlsx or as CSV");
  }
  ASSIGN_OR_RETURN(Package package, Package::Open(bytes));
  ASSIGN_OR_RETURN(const Workbook workbook, ReadWorkbook(package));
  const auto with_choices = [&](absl::string_view fault) {
    const auto quote_name = [](std::string* out, const auto& sheet) {
      *out += Quoted(sheet.first);
    };
    return absl::InvalidArgumentError(
        absl::StrCat(fault, "; set the table's `sheet` to one of ",
                     absl::StrJoin(workbook.sheets, ", ", quote_name)));
  };
  const bool is_spelt_exactly =
      std::ranges::any_of(workbook.sheets, [&](const auto& sheet) { return sheet.first == name; });
  std::optional<NamedSheet> chosen;
  for (const auto& [sheet_name, part] : workbook.sheets) {
    const bool is_named =
        is_spelt_exactly ? sheet_name == name : LooseName(sheet_name) == LooseName(name);
    if (!name.empty() && !is_named) continue;
    ASSIGN_OR_RETURN(const pugi::xml_document document, package.ReadXml(part));
    ASSIGN_OR_RETURN(Sheet rows, ReadWorksheet(document.document_element(), workbook.tables));
    if (name.empty() && rows.empty()) continue;
    if (chosen) return with_choices("the workbook has several sheets");
    chosen = {sheet_name, std::move(rows)};
  }
  if (chosen) return *std::move(chosen);
  if (name.empty()) return absl::InvalidArgumentError("the workbook is empty");
  return with_choices("the workbook has no sheet " + Quoted(name));
}

}  // namespace hindsight
