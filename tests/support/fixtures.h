#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "service/content/message_reader.h"

namespace hindsight {

inline const std::filesystem::path kSourceDir = HINDSIGHT_SOURCE_DIR;
inline const std::filesystem::path kSampleContent = kSourceDir / "deploy/content";

#define EXPECT_OK(status) EXPECT_EQ(status, absl::OkStatus())
#define ASSERT_OK(status) ASSERT_EQ(status, absl::OkStatus())

// The value, or an exception that fails the test with the status.
template <typename T>
T Must(absl::StatusOr<T> maybe) {
  if (!maybe.ok()) throw std::runtime_error(maybe.status().ToString());
  return *std::move(maybe);
}

template <typename Message>
Message FromYaml(const std::string& text) {
  Message message;
  const absl::Status status = ParseMessage(text, message);
  return Must(status.ok() ? absl::StatusOr<Message>(std::move(message)) : status);
}

// Matches a Status.
inline testing::Matcher<absl::Status> Fails(absl::StatusCode code, const std::string& mention) {
  return testing::AllOf(
      testing::Property(&absl::Status::code, code),
      testing::ResultOf([](const absl::Status& s) { return std::string(s.message()); },
                        testing::HasSubstr(mention)));
}
inline testing::Matcher<absl::Status> IsInvalid(const std::string& mention) {
  return Fails(absl::StatusCode::kInvalidArgument, mention);
}

// A folder that is removed with all in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return (path_ / name).string(); }
  // Makes the folders on the way, and replaces the file in one step.
  std::string Write(const std::string& name, const std::string& bytes) const;
  // In order.
  std::vector<std::filesystem::path> Files(const std::string& subfolder = "") const;

 private:
  std::filesystem::path path_;
};

}  // namespace hindsight
