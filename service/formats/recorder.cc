#include "service/formats/recorder.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <array>
#include <cerrno>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "google/protobuf/io/coded_stream.h"
#include "service/formats/packed_level.h"
#include "service/formats/recording_format.h"

namespace hindsight {
namespace {

constexpr size_t kMaxQueuedBytes = size_t{256} << 20;
// Waking on a timer spares each frame a system call. A crash loses about this much.
constexpr std::chrono::milliseconds kFlushInterval{200};

// A match id is outside text, so only letters and digits of it reach the file's name.
std::string FileStem(const std::string& match_id) {
  constexpr size_t kLongestLabel = 64;
  std::string label = match_id.substr(0, kLongestLabel);
  std::replace_if(
      label.begin(), label.end(), [](char c) { return !absl::ascii_isalnum(c) && c != '-'; }, '_');
  return absl::StrCat(absl::FormatTime("%Y%m%d-%H%M%S", absl::Now(), absl::UTCTimeZone()), "-",
                      label);
}

uint64_t RecordedBytesIn(const std::filesystem::path& folder) {
  uint64_t total = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator it(folder, error), end; !error && it != end;
       it.increment(error)) {
    std::error_code gone;
    const std::filesystem::path extension = it->path().extension();
    if (extension != kRecordingExtension && extension != kPackedLevelExtension) continue;
    const uint64_t size = it->file_size(gone);
    total += gone ? 0 : size;
  }
  return total;
}

}  // namespace

struct Recorder::File {
  explicit File(std::string file_stem) : stem(std::move(file_stem)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor >= 0) close(descriptor);
    ZSTD_freeCCtx(context);
  }

  const std::string stem;
  // Under the recorder's mutex: an entry was dropped, so no later one may be written.
  bool overflowed = false;
  std::filesystem::path path;
  int descriptor = -1;
  ZSTD_CCtx* context = nullptr;
  bool ended = false;
};

Recorder::~Recorder() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

std::unique_ptr<Recorder::Recording> Recorder::Begin(v1::RecordingHeader header) {
  std::call_once(started_, [this] { thread_ = std::thread([this] { Run(); }); });
  if (v1::MatchSetup& setup = *header.mutable_setup();
      PrimitiveCount(setup.level()) > kSmallLevelPrimitives) {
    const std::shared_ptr<const v1::Level> level(setup.release_level());
    setup.set_level_name("inline");
    StoreLevel(setup.level_hash(), [level] { return PackLevel(*level); });
  }
  auto recording = std::make_unique<Recording>(
      *this, std::make_shared<File>(FileStem(header.setup().match_id())));
  v1::RecordingEntry entry;
  entry.mutable_header()->Swap(&header);
  recording->Add(entry.SerializeAsString());
  return recording;
}

bool Recorder::LacksLevelLocked(uint64_t hash) const {
  std::error_code ignored;
  return !levels_.contains(hash) &&
         !std::filesystem::exists(StoredLevelPath(options_.folder, hash), ignored);
}

bool Recorder::LacksLevel(uint64_t hash) const {
  const MutexLock lock(mutex_);
  return LacksLevelLocked(hash);
}

void Recorder::StoreLevel(uint64_t hash, std::function<std::string()> pack) {
  const MutexLock lock(mutex_);
  if (LacksLevelLocked(hash)) levels_[hash] = std::async(std::launch::async, std::move(pack));
}

void Recorder::WriteLevels(bool waits) {
  std::map<uint64_t, std::shared_future<std::string>> levels;
  {
    const MutexLock lock(mutex_);
    levels = levels_;
  }
  for (const auto& [hash, packed] : levels) {
    if (!waits && packed.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    const std::filesystem::path path = StoredLevelPath(options_.folder, hash);
    const std::string prefix =
        absl::StrCat("the level ", path.filename().string(), " is not stored: ");
    if (!HasRoom(packed.get().size())) {
      Report(RecordingLoss::kOverBudget, prefix + "the folder's budget is used up");
    } else if (const absl::Status written = WritePackedLevel(path, packed.get()); written.ok()) {
      used_bytes_ += packed.get().size();
    } else {
      Report(RecordingLoss::kWriteFailed, absl::StrCat(prefix, written.message()));
    }
    const MutexLock lock(mutex_);
    levels_.erase(hash);
  }
}

void Recorder::Queue(Job job) {
  const MutexLock lock(mutex_);
  if (job.file->overflowed) return;
  if (!job.last && queued_bytes_ + job.entry.size() > kMaxQueuedBytes) {
    job.file->overflowed = true;
    job.entry = {};  // which tells the recorder's thread
  }
  queued_bytes_ += job.entry.size();
  queue_.push_back(std::move(job));
}

void Recorder::Run() {
  for (bool stopping = false; !stopping;) {
    std::vector<Job> jobs;
    {
      MutexLock lock(mutex_);
      if (!stopping_) lock.WaitUntil(wake_, std::chrono::steady_clock::now() + kFlushInterval);
      stopping = stopping_;
      jobs.swap(queue_);
      queued_bytes_ = 0;
    }
    std::set<File*> written;
    for (Job& job : jobs) {
      Process(job);
      written.insert(job.file.get());
    }
    for (File* file : written) Compress(*file, {}, ZSTD_e_flush);
    WriteLevels(/*waits=*/stopping);
  }
}

void Recorder::Process(Job& job) {
  File& file = *job.file;
  if (file.ended) return;
  if (job.last) {
    Compress(file, {}, ZSTD_e_end);
    if (!file.ended) Write(file, kRecordingTrailer);
    file.ended = true;
  } else if (job.entry.empty()) {
    Compress(file, {}, ZSTD_e_flush);
    Lose(file, RecordingLoss::kFellBehind, "the disk is not keeping up");
  } else {
    const bool is_header = file.descriptor < 0;
    if (is_header) Create(file);
    AppendChecksum(job.entry);
    constexpr size_t kLongestVarintBytes = 10;
    std::array<uint8_t, kLongestVarintBytes> length;
    const uint8_t* end = google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(
        job.entry.size(), length.data());
    Compress(file,
             {reinterpret_cast<char*>(length.data()), static_cast<size_t>(end - length.data())},
             ZSTD_e_continue);
    // A cut spoils the whole of its block, and without the header nothing can be read.
    Compress(file, job.entry, is_header ? ZSTD_e_flush : ZSTD_e_continue);
    // Such a stub would stop a replay of the match's other parts.
    if (is_header && file.ended && file.descriptor >= 0) unlink(file.path.c_str());
  }
}

void Recorder::Create(File& file) {
  // Once the budget has been met, count again each time, since someone may have made room.
  if (must_count_) used_bytes_ = RecordedBytesIn(options_.folder);
  constexpr uint64_t kSmallestUsefulBytes = 1024;
  must_count_ = used_bytes_ + kSmallestUsefulBytes > options_.budget_bytes;
  if (must_count_) return Lose(file, RecordingLoss::kOverBudget, "the folder's budget is used up");
  std::error_code ignored;
  std::filesystem::create_directories(options_.folder, ignored);
  for (int attempt = 1; file.descriptor < 0; ++attempt) {
    file.path =
        options_.folder / absl::StrCat(file.stem, attempt > 1 ? absl::StrCat("-", attempt) : "",
                                       std::string(kRecordingExtension));
    constexpr mode_t kOwnerAndGroup = S_IRUSR | S_IWUSR | S_IRGRP;
    file.descriptor =
        open(file.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kOwnerAndGroup);
    if (file.descriptor < 0 && errno != EEXIST) {
      return Lose(file, RecordingLoss::kWriteFailed, std::generic_category().message(errno));
    }
  }
  file.context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(file.context, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(file.context, ZSTD_c_checksumFlag, 1);
  Write(file, std::string(kRecordingMagic) + kRecordingFormatVersion);
}

void Recorder::Compress(File& file, std::string_view bytes, int mode) {
  constexpr size_t kOutputBytes = size_t{64} << 10;
  std::array<char, kOutputBytes> block;
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  for (bool more = file.context != nullptr; more && !file.ended;) {
    ZSTD_outBuffer out{block.data(), block.size(), 0};
    const size_t left =
        ZSTD_compressStream2(file.context, &out, &in, static_cast<ZSTD_EndDirective>(mode));
    if (ZSTD_isError(left) != 0) {
      return Lose(file, RecordingLoss::kWriteFailed, ZSTD_getErrorName(left));
    }
    Write(file, {block.data(), out.pos});
    more = mode == ZSTD_e_continue ? in.pos < in.size : left > 0;
  }
}

bool Recorder::HasRoom(size_t bytes) {
  const auto fits = [&] { return used_bytes_ + bytes <= options_.budget_bytes; };
  // Recordings may have been moved away since the last count.
  if (!fits()) used_bytes_ = RecordedBytesIn(options_.folder);
  must_count_ |= !fits();
  return fits();
}

void Recorder::Write(File& file, std::string_view bytes) {
  if (!HasRoom(bytes.size())) {
    return Lose(file, RecordingLoss::kOverBudget, "the folder's budget is used up");
  }
  while (!bytes.empty()) {
    const ssize_t written = write(file.descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      return Lose(file, RecordingLoss::kWriteFailed, std::generic_category().message(errno));
    }
    used_bytes_ += written;
    bytes.remove_prefix(written);
  }
}

void Recorder::Lose(File& file, RecordingLoss loss, const std::string& why) const {
  if (file.ended) return;
  file.ended = true;
  Report(loss, absl::StrCat("the recording ", file.stem, " stops here: ", why));
}

void Recorder::Report(RecordingLoss loss, const std::string& message) const {
  if (options_.on_loss) options_.on_loss(loss, message);
}

}  // namespace hindsight
