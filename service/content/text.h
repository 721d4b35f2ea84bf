#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace hindsight {

inline constexpr size_t kMaxTextMebibytes = 256;

// Refuses a file that is larger than the limit. Messages do not repeat the path.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path,
                                     size_t max_mebibytes = kMaxTextMebibytes);

// The first bytes of .xlsx and .ods, and those of .xls or a workbook with a password.
inline constexpr std::string_view kZipSignature = "PK\x03\x04";
inline constexpr std::string_view kOleSignature = "\xD0\xCF\x11\xE0";
bool IsWorkbook(const std::string& bytes);

// An error if the bytes are a Git LFS pointer, which stands in for a file that was not fetched.
absl::Status RefuseLfsPointer(const std::string& bytes);

// Converts to UTF-8 with no byte-order mark and \n for every line end. UTF-8, UTF-16 and UTF-32 are
// detected. Anything else is read as `code_page`, or refused: a legacy encoding is never guessed.
absl::StatusOr<std::string> DecodeText(std::string bytes, const std::string& code_page = "");

// Takes no-break spaces off too.
absl::string_view Trimmed(absl::string_view text);

// Lower case, with accents composed. It goes letter by letter, so "Maße" is not "Masse".
std::string FoldedCase(absl::string_view name);

// The same, and without spaces, hyphens or underscores: "Base Damage" is "base_damage".
std::string LooseName(absl::string_view name);

}  // namespace hindsight
