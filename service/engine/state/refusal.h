#pragma once

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "hindsight/v1/results.pb.h"
#include "service/engine/rules/names.h"

namespace hindsight {

// Why a command is not carried out. A check returns none if it may go ahead.
struct Refusal {
  v1::Outcome outcome = v1::OUTCOME_UNSPECIFIED;
  std::string detail;
};

template <typename... Words>
Refusal Refuse(v1::Outcome outcome, const Words&... words) {
  return {outcome, absl::StrCat(words...)};
}

// Suggestions cost a pass over the table, which a flood of bad commands must not multiply.
inline std::string NoSuch(absl::string_view kind, absl::string_view name, const NameTable& table) {
  constexpr Index kMaxToSearch = 64;
  return absl::StrCat("the ruleset has no ", kind, " ", Quoted(name),
                      table.size() <= kMaxToSearch ? DidYouMean(name, table.all()) : "");
}

inline std::string Milliseconds(int64_t span_us) {
  return absl::StrCat(static_cast<double>(span_us) / 1000, " ms");
}

#define RETURN_IF_REFUSED(expression)                                  \
  do {                                                                 \
    if (std::optional<Refusal> refusal = (expression)) return refusal; \
  } while (false)

}  // namespace hindsight
