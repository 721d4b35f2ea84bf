#include "client_sdk/src/remote/level_copy.h"

#include "protozero/buffer_string.hpp"
#include "protozero/pbf_writer.hpp"

namespace hindsight::sdk {

namespace {

std::string FieldStart(uint32_t number, size_t length) {
  constexpr uint32_t kWireTypeBits = 3;
  constexpr auto kWireType = static_cast<uint32_t>(protozero::pbf_wire_type::length_delimited);
  std::string bytes;
  protozero::add_varint_to_buffer(&bytes, number << kWireTypeBits | kWireType);
  protozero::add_varint_to_buffer(&bytes, length);
  return bytes;
}

}  // namespace

std::string JointForPackedLevel(size_t packed_bytes) {
  const std::string inner = FieldStart(v1::Resume::kPackedLevelFieldNumber, packed_bytes);
  return FieldStart(v1::RunMatchRequest::kResumeFieldNumber, inner.size() + packed_bytes) + inner;
}

std::shared_ptr<const std::string> LevelCopy::packed() const {
  const MutexLock lock(mutex_);
  return packed_;
}

void LevelCopy::Keep(std::string packed) {
  const MutexLock lock(mutex_);
  if (!packed_) packed_ = std::make_shared<const std::string>(std::move(packed));
}

std::shared_ptr<LevelCopy> LevelCopies::For(uint64_t hash) {
  const MutexLock lock(mutex_);
  std::erase_if(copies_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<LevelCopy> copy = copies_[hash].lock();
  if (!copy) copy = std::make_shared<LevelCopy>();
  copies_[hash] = copy;
  return copy;
}

std::unique_ptr<LevelDownload> LevelDownload::Start(const std::shared_ptr<LevelCopy>& copy) {
  const MutexLock lock(copy->mutex_);
  if (copy->packed_ || copy->is_being_fetched_) return nullptr;
  copy->is_being_fetched_ = true;
  return std::unique_ptr<LevelDownload>(new LevelDownload(copy));
}

LevelDownload::~LevelDownload() {
  const MutexLock lock(copy_->mutex_);
  copy_->is_being_fetched_ = false;
}

std::optional<std::string> LevelDownload::NextRequest(Clock::time_point now) {
  if (awaits_part_ || now < ask_at_) return std::nullopt;
  awaits_part_ = true;
  v1::RunMatchRequest request;
  request.mutable_level_request()->set_offset(bytes_.size());
  return request.SerializeAsString();
}

bool LevelDownload::Add(const v1::LevelPart& part, Clock::time_point now) {
  awaits_part_ = false;
  constexpr std::chrono::milliseconds kWaitWhilePacking{20};
  if (part.data().empty()) ask_at_ = now + kWaitWhilePacking;
  bytes_ += part.data();
  if (part.total_bytes() == 0 || bytes_.size() < part.total_bytes()) return false;
  copy_->Keep(std::move(bytes_));
  return true;
}

}  // namespace hindsight::sdk
