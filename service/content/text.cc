#include "service/content/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cwctype>
#include <fstream>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "service/engine/rules/names.h"

namespace hindsight {
namespace {

constexpr size_t kLargestFileBytes = size_t{256} << 20;

absl::StatusOr<std::string> Convert(const std::string& bytes, const std::string& from,
                                    const char* to = "UTF-8") {
  iconv_t converter = iconv_open(to, from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return absl::InvalidArgumentError(absl::StrCat("the encoding ", Quoted(from), " is not known"));
  }
  std::string text(bytes.size() * 4 + 4, '\0');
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
  using std::string_literals::operator""s;
  if (bytes.starts_with("\xFF\xFE\0\0"s)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"s)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  // With no mark, the zero halves of ASCII letters give the byte order away.
  std::array<size_t, 2> zeros = {};
  const size_t sample = std::min<size_t>(bytes.size(), 1024);
  for (size_t i = 0; i < sample; ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  if ((zeros[0] + zeros[1]) * 8 <= sample) return "";
  return zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE";
}

absl::StatusOr<std::string> ToUtf8(const std::string& bytes, const std::string& code_page) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    return absl::InvalidArgumentError("this is a workbook or an archive; save the sheet as CSV");
  }
  if (absl::Status pointer = RefuseLfsPointer(bytes); !pointer.ok()) return pointer;
  if (const std::string wide = WideEncodingOf(bytes); !wide.empty()) return Convert(bytes, wide);
  // Converting to UTF-16 is stricter than to UTF-8, which lets through what is beyond Unicode.
  const absl::Status as_utf8 = Convert(bytes, "UTF-8", "UTF-16LE").status();
  if (as_utf8.ok()) return bytes;
  if (!code_page.empty()) return Convert(bytes, code_page);
  return absl::InvalidArgumentError(
      absl::StrCat(as_utf8.message(),
                   "; save it as UTF-8, or for a table declare its `encoding`, such as CP949"));
}

// The letters of Latin, Greek and Cyrillic take one or two bytes in UTF-8.
std::string LowerCase(absl::string_view name) {
  static const auto unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::string text = absl::AsciiStrToLower(name);
  for (size_t i = 0; i + 1 < text.size() && unicode != nullptr; ++i) {
    if ((text[i] & 0xE0) != 0xC0) continue;
    const wint_t lower = towlower_l((text[i] & 0x1F) << 6 | (text[i + 1] & 0x3F), unicode);
    if (lower < 0x80 || lower >= 0x800) continue;
    text[i] = static_cast<char>(0xC0 | lower >> 6);
    text[i + 1] = static_cast<char>(0x80 | (lower & 0x3F));
  }
  return text;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    return absl::InvalidArgumentError("it is a folder, not a file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file)
    return absl::NotFoundError("cannot be read: " + std::generic_category().message(errno));
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (bytes.size() > kLargestFileBytes) return absl::InvalidArgumentError("it is over 256 MiB");
  }
  if (file.bad()) return absl::DataLossError("cannot be read to its end");
  return bytes;
}

absl::Status RefuseLfsPointer(const std::string& bytes) {
  if (!bytes.starts_with("version https://git-lfs")) return absl::OkStatus();
  return absl::InvalidArgumentError("this is only a Git LFS pointer; run `git lfs pull`");
}

absl::StatusOr<std::string> DecodeText(const std::string& bytes, const std::string& code_page) {
  const absl::StatusOr<std::string> text = ToUtf8(bytes, code_page);
  if (!text.ok()) return text.status();
  absl::string_view body = *text;
  while (absl::ConsumePrefix(&body, "\xEF\xBB\xBF")) {
  }
  absl::ConsumeSuffix(&body, "\x1A");
  if (absl::StrContains(body, '\0')) return absl::InvalidArgumentError("it is not a text file");
  return absl::StrReplaceAll(body, {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}});
}

absl::string_view Trimmed(absl::string_view text) {
  for (size_t size = text.size() + 1; text.size() < size;) {
    size = text.size();
    text = absl::StripAsciiWhitespace(text);
    for (const absl::string_view space : {"\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
      absl::ConsumePrefix(&text, space);
      absl::ConsumeSuffix(&text, space);
    }
  }
  return text;
}

std::string LooseName(absl::string_view name) {
  return absl::StrReplaceAll(LowerCase(Trimmed(name)),
                             {{" ", ""}, {"_", ""}, {"-", ""}, {"\n", ""}, {"\u00A0", ""}});
}

}  // namespace hindsight
