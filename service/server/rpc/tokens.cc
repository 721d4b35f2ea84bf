#include "service/server/rpc/tokens.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/base/assert.h"
#include "service/base/status_macros.h"
#include "service/content/text.h"

namespace hindsight {
namespace {

// The time depends on the guess's length alone.
bool SameInConstantTime(absl::string_view guess, absl::string_view secret) {
  HINDSIGHT_ASSERT(!secret.empty());
  volatile size_t difference = guess.size() ^ secret.size();
  for (size_t i = 0; i < guess.size(); ++i) {
    difference = difference | static_cast<uint8_t>(guess[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& file) {
  absl::StatusOr<std::string> text = ReadFile(file);
  if (text.ok()) text = DecodeText(*text);
  if (!text.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(file, ": ", text.status().message()));
  }
  std::vector<std::string> tokens;
  for (const absl::string_view line : absl::StrSplit(*text, '\n')) {
    const absl::string_view token = Trimmed(line);
    if (!token.empty() && token.front() != '#') tokens.emplace_back(token);
  }
  if (tokens.empty()) return absl::InvalidArgumentError(file + ": it has no token");
  return tokens;
}

}  // namespace

absl::Status Tokens::Reload() {
  if (file_.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<std::string> tokens, ReadTokens(file_));
  const MutexLock lock(mutex_);
  tokens_ = std::move(tokens);
  return absl::OkStatus();
}

bool Tokens::Admits(absl::string_view authorization) const {
  constexpr absl::string_view kScheme = "Bearer ";
  if (file_.empty()) return true;
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return false;
  const MutexLock lock(mutex_);
  bool admitted = false;
  for (const std::string& token : tokens_) {
    // No early exit, so that the time does not show which token matched.
    admitted |= SameInConstantTime(authorization.substr(kScheme.size()), token);
  }
  return admitted;
}

}  // namespace hindsight
