#include "service/content/text.h"

#include <iconv.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "service/base/status_macros.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

bool IsAscii(absl::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return absl::ascii_isascii(c); });
}

// A table's `encoding` is one of iconv's names. ICU lacks some of those, and means another code
// page by others, CP949 among them.
absl::StatusOr<std::string> Convert(const std::string& bytes, const std::string& from,
                                    const char* to = "UTF-8") {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return absl::InvalidArgumentError(absl::StrCat("the encoding ", Quoted(from), " is not known"));
  }
  constexpr size_t kMaxBytesPerCharacter = 4;
  std::string text((bytes.size() + 1) * kMaxBytesPerCharacter, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left == 0) return text;
  return absl::InvalidArgumentError(absl::StrCat(
      "line ", std::count(text.begin(), text.end(), '\n') + 1, " is not ", from, " text"));
}

// Empty unless it is UTF-16 or UTF-32.
std::string WideEncodingOf(const std::string& bytes) {
  UErrorCode error = U_ZERO_ERROR;
  const char* const marked = ucnv_detectUnicodeSignature(
      bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &error);
  if (marked != nullptr &&
      (absl::StartsWith(marked, "UTF-16") || absl::StartsWith(marked, "UTF-32"))) {
    return marked;
  }
  // ICU's detector misses UTF-16 with no byte-order mark if the first letters are not Latin. Each
  // ASCII character in it has a zero byte, and the position of those gives the byte order.
  constexpr size_t kSampleBytes = 1024;
  constexpr size_t kMaxBytesPerZero = 8;
  const size_t sample = std::min(bytes.size(), kSampleBytes);
  std::array<size_t, 2> zeros = {};
  for (size_t i = 0; i < sample; ++i) {
    if (bytes[i] == '\0') ++zeros[i % 2];
  }
  if ((zeros[0] + zeros[1]) * kMaxBytesPerZero <= sample) return "";
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

absl::StatusOr<std::string> ToUtf8(std::string bytes, const std::string& code_page) {
  if (IsWorkbook(bytes)) {
    return absl::InvalidArgumentError("this is a workbook or an archive, and not text");
  }
  if (absl::Status pointer = RefuseLfsPointer(bytes); !pointer.ok()) return pointer;
  if (const std::string wide = WideEncodingOf(bytes); !wide.empty()) return Convert(bytes, wide);
  if (IsAscii(bytes)) return bytes;
  // Converting to UTF-16 is stricter than to UTF-8, which lets through what is beyond Unicode.
  const absl::Status as_utf8 = Convert(bytes, "UTF-8", "UTF-16LE").status();
  if (as_utf8.ok()) return bytes;
  if (!code_page.empty()) return Convert(bytes, code_page);
  return absl::InvalidArgumentError(
      absl::StrCat(as_utf8.message(),
                   "; save it as UTF-8, or for a table declare its `encoding`, such as CP949"));
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path, size_t max_mebibytes) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    return absl::InvalidArgumentError("it is a folder, not a file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    return absl::NotFoundError("cannot be read: " + std::generic_category().message(errno));
  }
  const size_t max_bytes = max_mebibytes << 20;
  absl::Status too_large =
      absl::InvalidArgumentError(absl::StrCat("it is over ", max_mebibytes, " MiB"));
  std::string bytes;
  // A pipe has no size, and is measured as it is read.
  if (const uintmax_t size = std::filesystem::file_size(path, error); !error) {
    if (size > max_bytes) return too_large;
    bytes.reserve(size);
  }
  constexpr size_t kBlockBytes = size_t{1} << 16;
  std::array<char, kBlockBytes> block;
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > max_bytes) return too_large;
  }
  if (file.bad()) return absl::DataLossError("cannot be read to its end");
  return bytes;
}

bool IsWorkbook(const std::string& bytes) {
  return bytes.starts_with(kZipSignature) || bytes.starts_with(kOleSignature);
}

absl::Status RefuseLfsPointer(const std::string& bytes) {
  if (!bytes.starts_with("version https://git-lfs")) return absl::OkStatus();
  return absl::InvalidArgumentError("this is only a Git LFS pointer; run `git lfs pull`");
}

absl::StatusOr<std::string> DecodeText(std::string bytes, const std::string& code_page) {
  ASSIGN_OR_RETURN(std::string text, ToUtf8(std::move(bytes), code_page));
  constexpr absl::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr char kDosEndOfFile = '\x1A';
  absl::string_view body = text;
  while (absl::StartsWith(body, kByteOrderMark)) body.remove_prefix(kByteOrderMark.size());
  text.erase(0, text.size() - body.size());
  if (text.ends_with(kDosEndOfFile)) text.pop_back();
  if (absl::StrContains(text, '\0')) return absl::InvalidArgumentError("it is not a text file");
  if (!absl::StrContains(text, '\r')) return text;
  // In place, since a mesh may be hundreds of megabytes.
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool precedes_line_feed =
        text[i] == '\r' && (text[i + 1] == '\n' || (text[i + 1] == '\r' && text[i + 2] == '\n'));
    if (precedes_line_feed) continue;
    text[kept] = text[i] == '\r' ? '\n' : text[i];
    ++kept;
  }
  text.resize(kept);
  return text;
}

absl::string_view Trimmed(absl::string_view text) {
  size_t size_before = 0;
  do {
    size_before = text.size();
    text = absl::StripAsciiWhitespace(text);
    if (text.empty() || (absl::ascii_isascii(text.front()) && absl::ascii_isascii(text.back()))) {
      break;
    }
    for (const absl::string_view space : {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
      absl::ConsumePrefix(&text, space);
      absl::ConsumeSuffix(&text, space);
    }
  } while (text.size() < size_before);
  return text;
}

std::string FoldedCase(absl::string_view name) {
  if (IsAscii(name)) return absl::AsciiStrToLower(name);
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString text = icu::Normalizer2::getNFCInstance(error)->normalize(
      icu::UnicodeString::fromUTF8({name.data(), static_cast<int32_t>(name.size())}), error);
  icu::UnicodeString folded;
  for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    folded.append(u_foldCase(text.char32At(i), U_FOLD_CASE_DEFAULT));
  }
  std::string utf8;
  return folded.toUTF8String(utf8);
}

std::string LooseName(absl::string_view name) {
  return absl::StrReplaceAll(FoldedCase(Trimmed(name)),
                             {{" ", ""}, {"_", ""}, {"-", ""}, {"\n", ""}, {"\u00A0", ""}});
}

}  // namespace hindsight
