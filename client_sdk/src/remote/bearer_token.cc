#include "client_sdk/src/remote/bearer_token.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "client_sdk/src/core/backend.h"

namespace hindsight::sdk {

absl::StatusOr<std::string> FirstTokenIn(std::string text) {
  // A token is ASCII. So with no byte-order marks and zeros, any Unicode encoding reads the same.
  std::erase(text, '\0');
  text = absl::StrReplaceAll(
      text, {{"\xEF\xBB\xBF", ""}, {"\xFF\xFE", ""}, {"\xFE\xFF", ""}, {"\x1A", ""}});
  for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"))) {
    std::string token(absl::StripAsciiWhitespace(line));
    if (token.empty() || token.front() == '#') continue;
    if (CheckBearerToken(token).ok()) return token;
    return absl::InvalidArgumentError("its first token is not printable ASCII");
  }
  return absl::InvalidArgumentError("it has no token");
}

absl::StatusOr<std::string> ReadTokenFile(const std::string& path) {
  constexpr size_t kMaxBytes = size_t{64} << 10;
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxBytes, '\0');
  file.read(text.data(), kMaxBytes);
  if (!file.eof()) {
    return absl::InvalidArgumentError(path + ": it cannot be read, or is over 64 KiB");
  }
  text.resize(file.gcount());
  absl::StatusOr<std::string> token = FirstTokenIn(std::move(text));
  if (token.ok()) return token;
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", token.status().message()));
}

std::string BearerToken::Get() {
  const MutexLock lock(mutex_);
  if (!file_.empty()) token_ = ReadTokenFile(file_).value_or(token_);
  return token_;
}

void BearerToken::Set(const std::string& token) {
  const MutexLock lock(mutex_);
  file_.clear();
  token_ = token;
}

}  // namespace hindsight::sdk
