#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "hindsight/v1/files.pb.h"
#include "service/base/mutex.h"

namespace hindsight {

enum class RecordingLoss { kOverBudget, kWriteFailed, kFellBehind };

// Writes recordings into one folder on a thread of its own, so a match only ever queues bytes.
// Trouble stops that recording, which still replays as far as it got, and never the match.
class Recorder {
  struct File;

 public:
  struct Options {
    std::filesystem::path folder;
    // For all the recordings in the folder. Old ones are never deleted to make room.
    uint64_t budget_bytes = uint64_t{10} << 30;
    // Called once for each recording that stops early, on the recorder's thread.
    std::function<void(RecordingLoss, const std::string& message)> on_loss;
  };

  // One match's recording, which ends when this is destroyed. It must not outlive the recorder.
  class Recording {
   public:
    Recording(Recorder& recorder, std::shared_ptr<File> file)
        : recorder_(recorder), file_(std::move(file)) {}
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { recorder_.Queue({std::move(file_), "", true}); }

    // A serialised RecordingEntry.
    void Add(std::string entry) { recorder_.Queue({file_, std::move(entry), false}); }

   private:
    Recorder& recorder_;
    std::shared_ptr<File> file_;
  };

  explicit Recorder(Options options) : options_(std::move(options)) {}
  // Finishes what is queued.
  ~Recorder();

  // A large level in the header's setup is taken out, and stored beside the recordings.
  std::unique_ptr<Recording> Begin(v1::RecordingHeader header);

  // False if the folder has the level with this hash, or soon will.
  bool LacksLevel(uint64_t hash) const;
  // Does nothing unless the folder lacks it. `pack` runs on a thread of its own, and gives a packed
  // level.
  void StoreLevel(uint64_t hash, std::function<std::string()> pack);

 private:
  struct Job {
    std::shared_ptr<File> file;
    std::string entry;
    bool last = false;
  };

  void Queue(Job job);
  void Run();
  void Process(Job& job);
  // Those that have been packed. With `waits`, all of them.
  void WriteLevels(bool waits);
  // Whether the budget has room for so many more bytes.
  bool HasRoom(size_t bytes);
  void Create(File& file);
  void Compress(File& file, std::string_view bytes, int mode);
  void Write(File& file, std::string_view bytes);
  void Lose(File& file, RecordingLoss loss, const std::string& why) const;
  void Report(RecordingLoss loss, const std::string& message) const;
  bool LacksLevelLocked(uint64_t hash) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Options options_;
  mutable Mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job> queue_ ABSL_GUARDED_BY(mutex_);
  size_t queued_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  // By hash, until each is written.
  std::map<uint64_t, std::shared_future<std::string>> levels_ ABSL_GUARDED_BY(mutex_);
  // The recorder's thread alone uses these.
  uint64_t used_bytes_ = 0;
  bool must_count_ = true;
  // The first recording starts it, so that a process may fork until then.
  std::once_flag started_;
  std::thread thread_;
};

}  // namespace hindsight
