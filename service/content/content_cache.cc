// ContentCache's lookups. content_reload.cc has what changes it.
#include "service/content/content_cache.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/base/status_macros.h"

namespace hindsight {
namespace {

absl::Status StillToBeRead(absl::string_view kind, const std::string& name) {
  return absl::UnavailableError(
      absl::StrCat("the ", kind, " ", Quoted(name), " is still being written or read"));
}

}  // namespace

void ContentCache::Stop() {
  {
    const MutexLock lock(mutex_);
    is_stopped_ = true;
  }
  changed_.notify_all();
}

template <typename T>
const ContentCache::Entry<T>* ContentCache::Await(
    MutexLock& lock, Entries<T>& entries, const std::string& name, Patience patience,
    absl::FunctionRef<bool(const Entry<T>&)> is_enough) {
  const std::string key = absl::AsciiStrToLower(name);
  const Clock::time_point deadline = Clock::now() + patience;
  while (true) {
    const auto found = entries.find(key);
    if (found == entries.end()) return nullptr;
    Entry<T>& entry = found->second;
    const bool may_wait = options_.settle_time.count() > 0 && !is_stopped_;
    if (!entry.read_at || is_enough(entry) || !may_wait) return &entry;
    entry.is_awaited = true;
    const bool has_waited = lock.WaitUntil(changed_, deadline);
    if (!has_waited) return &entry;
  }
}

template <typename T>
absl::StatusOr<ContentCache::Named<T>> ContentCache::Find(MutexLock& lock, Entries<T>& entries,
                                                          absl::string_view kind,
                                                          const std::string& name,
                                                          Patience patience) {
  const auto has_loaded = [](const Entry<T>& entry) { return entry.good.value != nullptr; };
  if (const Entry<T>* entry = Await<T>(lock, entries, name, patience, has_loaded)) {
    if (has_loaded(*entry)) return entry->good;
    return entry->read_at ? StillToBeRead(kind, name) : entry->fault;
  }
  if (!has_folder_) {
    return absl::NotFoundError(
        absl::StrCat("there is no content folder, and so no ", kind, " ", Quoted(name)));
  }
  std::vector<std::string> names;
  for (const auto& [key, entry] : entries) names.push_back(entry.source.file.stem().string());
  return absl::NotFoundError(
      absl::StrCat("the content folder has no ", kind, " ", Quoted(name), DidYouMean(name, names)));
}

absl::StatusOr<ContentCache::Named<Rules>> ContentCache::FindRuleset(const std::string& name,
                                                                     Patience patience) {
  MutexLock lock(mutex_);
  return Find(lock, rulesets_, "ruleset", name, patience);
}

template <typename T>
absl::StatusOr<std::shared_ptr<const T>> ContentCache::FindVersion(
    MutexLock& lock, Entries<T>& entries, const std::vector<Replaced<T>>& replaced,
    absl::string_view kind, const std::string& name, uint64_t hash, Patience patience) {
  if (hash == 0) {
    ASSIGN_OR_RETURN(const Named<T> newest, Find(lock, entries, kind, name, patience));
    return newest.value;
  }
  if (auto version = WithHash(entries, replaced, hash)) return version;
  // The version that has still to be read may be the one.
  const Entry<T>* entry =
      Await<T>(lock, entries, name, patience, [](const Entry<T>&) { return false; });
  if (entry != nullptr && entry->read_at) return StillToBeRead(kind, name);
  if (auto version = WithHash(entries, replaced, hash)) return version;
  return absl::NotFoundError(absl::StrFormat(
      "this server has no version of the %s %s with the hash %016x", kind, Quoted(name), hash));
}

absl::StatusOr<std::shared_ptr<const Level>> ContentCache::FindLevel(const std::string& name,
                                                                     uint64_t hash,
                                                                     Patience patience) {
  MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(std::shared_ptr<const Level> level,
                   FindVersion(lock, levels_, replaced_levels_, "level", name, hash, patience));
  used_hashes_.insert(level->hash());
  return level;
}

absl::StatusOr<std::shared_ptr<const Character>> ContentCache::FindCharacter(
    const v1::PinnedCharacter& wanted, Patience patience) {
  if (!wanted.packed().empty()) return shared_characters_.Unpack(wanted);
  MutexLock lock(mutex_);
  return FindVersion(lock, characters_, replaced_characters_, "character", wanted.name(),
                     wanted.hash(), patience);
}

std::string ContentCache::SpellingOfRuleset(const std::string& name) const {
  const MutexLock lock(mutex_);
  const auto found = rulesets_.find(absl::AsciiStrToLower(name));
  return found != rulesets_.end() ? found->second.good.name : "";
}

size_t ContentCache::PrimitivesOfLevel(const std::string& name) const {
  const MutexLock lock(mutex_);
  const auto found = levels_.find(absl::AsciiStrToLower(name));
  if (found == levels_.end() || !found->second.good.value) return 0;
  return found->second.good.value->primitive_count();
}

}  // namespace hindsight
