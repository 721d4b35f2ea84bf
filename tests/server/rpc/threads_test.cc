#include <future>

#include "service/content/content_cache.h"
#include "service/server/rpc/cores.h"
#include "service/server/rpc/thread_pool.h"
#include "tests/support/fixtures.h"

namespace hindsight {
namespace {

TEST(Threads, APoolRunsEveryJobWhileALibraryReloads) {
  const ScratchFolder folder;
  folder.Write("rulesets/a.yaml", "tags: [A]");
  ContentCache content(folder.path());
  content.Reload();
  std::atomic<int> found = 0;
  {
    ThreadPool pool(4);
    for (int i = 0; i < 200; ++i) {
      pool.Post([&, i] {
        if (i % 10 == 0) content.Reload(ContentCache::Scope::kEverything);
        found += content.FindRuleset("a").ok() ? 1 : 0;
      });
    }
  }
  EXPECT_EQ(found, 200);
}

TEST(Threads, ALoopGoesOnWithoutAJobThatOverruns) {
  Watchdog watchdog;
  // By now it is asleep.
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  std::promise<void> others_done;
  const std::shared_future<void> done = others_done.get_future();
  // Not atomic, so that ThreadSanitizer checks each change of hands.
  int next_job = 0;
  std::atomic<int> stuck_jobs = 0;
  {
    const WatchedLoop loop(&watchdog, std::chrono::milliseconds(2), [&](WatchedLoop& self) {
      while (next_job < 1000) {
        const bool is_stuck = next_job % 100 == 0;
        ++next_job;
        const auto job = [&] {
          if (!is_stuck) return;
          done.wait();
          ++stuck_jobs;
        };
        if (!self.RunJob(job)) return;
      }
      others_done.set_value();
    });
  }
  EXPECT_EQ(stuck_jobs, 10);
}

TEST(Threads, JobsThatAreStuckDoNotFillAWatchedPool) {
  Watchdog watchdog;
  std::promise<void> last_done;
  const std::shared_future<void> done = last_done.get_future();
  std::atomic<int> released = 0;
  {
    ThreadPool pool(1, &watchdog);
    for (int i = 0; i < 5; ++i) {
      pool.Post([&] {
        done.wait();
        ++released;
      });
    }
    pool.Post([&] { last_done.set_value(); });
  }
  EXPECT_EQ(released, 5);
}

TEST(Cores, TheQuotaIsTheTightestOfACgroupAndThoseAboveIt) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/pods/one\n");
  root.Write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
  EXPECT_EQ(CpuQuota(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
  root.Write("sys/fs/cgroup/cpu.max", "400000 100000\n");
  EXPECT_EQ(CpuQuota(root.path()), 1.5);

  root.Write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(CpuQuota(root.path()), std::nullopt);
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(CpuQuota(root.path()), 0.5);
}

}  // namespace
}  // namespace hindsight
