#include "service/engine/state/work.h"

#include <algorithm>

namespace hindsight {
namespace {

// As fractions of the limit: a stage's reserve, and one account's share of it.
constexpr uint64_t kReserveDivisor = 4;
constexpr uint64_t kShareDivisor = 128;
// A blast beside some hundreds of actors fits, and no one task empties the reserve.
constexpr uint64_t kLargestTasksInReserve = 4;
// However low the limit, an ordinary shot or blast is never cut short.
constexpr uint64_t kLeastAllowance = 1024;

uint64_t ReserveOf(uint64_t max_work) {
  return std::max(max_work / kReserveDivisor, kLargestTasksInReserve * kLeastAllowance);
}

}  // namespace

void WorkBudget::BeginStage() {
  EndTask();
  reserve_used_ = 0;
  reserve_used_by_account_.clear();
}

bool WorkBudget::BeginTask(Account account) {
  EndTask();
  account_ = account;
  if (work_ < max_work_) {
    max_task_work_ = std::max(max_work_, kLeastAllowance);
    return true;
  }
  const uint64_t share = max_work_ / kShareDivisor;
  const uint64_t reserve = ReserveOf(max_work_);
  const auto used = reserve_used_by_account_.find(account.key());
  if (used != reserve_used_by_account_.end() && used->second > share) return false;
  if (reserve_used_ >= reserve) return false;
  max_task_work_ = reserve / kLargestTasksInReserve;
  return true;
}

void WorkBudget::EndTask() {
  const bool was_on_reserve = work_ >= max_work_;
  work_ += task_work_;
  if (work_ >= max_work_ && task_work_ > 0) {
    // The task that used up the limit counts against its account too.
    reserve_used_by_account_[account_.key()] += task_work_;
    if (was_on_reserve) reserve_used_ += std::min(task_work_, max_task_work_);
  }
  task_work_ = 0;
  max_task_work_ = UINT64_MAX;
}

}  // namespace hindsight
