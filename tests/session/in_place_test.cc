#include "service/session/in_place.h"

#include <gtest/gtest.h>

#include "tests/support/random.h"
#include "tests/support/random_match.h"
#include "tests/support/request_meaning.h"

namespace hindsight {
namespace {

using std::string_literals::operator""s;

std::string Delimited(char tag, const std::string& bytes) {
  std::string field(1, tag);
  size_t size = bytes.size();
  for (; size >= 0x80; size >>= 7) field += static_cast<char>(size | 0x80);
  return field + static_cast<char>(size) + bytes;
}

std::string FrameOf(const std::string& fields) { return Delimited('\x12', fields); }
std::string PoseOf(const std::string& fields) { return Delimited('\x2a', fields); }

// How many poses it left in place, or nothing if the bytes are no request.
std::optional<size_t> ParseBothWays(const std::string& bytes) {
  v1::RunMatchRequest whole;
  v1::RunMatchRequest rest;
  InPlacePoses left;
  const bool valid = whole.ParseFromString(bytes);
  EXPECT_EQ(ParseInPlace(bytes, rest, left), valid) << testing::PrintToString(bytes);
  if (!valid) return std::nullopt;
  EXPECT_EQ(MeaningOf(rest, left.poses), MeaningOf(whole));
  return left.poses.size();
}

TEST(InPlace, LeavesEveryPoseOfAUsualFrameWhereItIs) {
  const v1::SimulateRequest match = RandomMatch({.frames = 100});
  for (const v1::Frame& frame : match.frames()) {
    EXPECT_EQ(ParseBothWays(FrameOf(frame.SerializeAsString())), frame.poses_size());
  }
}

TEST(InPlace, ReadsWhatIsWrittenUnusuallyAsProtobufDoes) {
  const std::string one = PoseOf("\x08\x01");
  const std::string one_float = "\x00\x00\x80\x3f"s;
  const std::string one_double = "\0\0\0\0\0\0\xf0\x3f"s;
  const std::pair<std::string, std::optional<size_t>> cases[] = {
      {one + PoseOf("\x28\x01\x08\x02") + one, 3},  // Fields out of order.

      {one + PoseOf("\x08\x02\x08\x03"), 2},  // A field twice.

      {PoseOf("\x25" + one_float + "\x25" + one_float), 0},  // Bones not packed.
      {PoseOf(Delimited('\x12', "\x11" + one_double + "\x09" + one_double)), 1},  // y, then x.

      {PoseOf("\x08\x01\x78\x05"), 0},                   // A later release's field.
      {PoseOf("\x08\x81\x80\x80\x80\x10"), 1},           // An id of over 32 bits.
      {one + "\x08\x05" + one, 1},                       // The time among them.
      {PoseOf(Delimited('\x22', "abc")), std::nullopt},  // Part of a float.
      {one + "\x2a\x05\x08", std::nullopt},              // Cut short.
      {"\x2a\x80\x80\x80\x80\x80\x00"s, std::nullopt},   // A padded length.
      {one + "\x00"s, std::nullopt}};                    // No such tag.
  for (const auto& [fields, in_place] : cases) {
    EXPECT_EQ(ParseBothWays(FrameOf(fields)), in_place) << testing::PrintToString(fields);
  }
  EXPECT_EQ(ParseBothWays(FrameOf(one) + FrameOf(one)), 0);
}

TEST(InPlace, KeepsNoMoreThanAFewThousandInItsList) {
  std::string poses;
  for (int i = 0; i < 5000; ++i) poses += PoseOf("\x08"s + static_cast<char>(i % 128));
  EXPECT_EQ(ParseBothWays(FrameOf(poses)), 4096);
}

TEST(InPlace, AgreesWithProtobufOnDamagedFrames) {
  constexpr uint64_t kSeed = 1;
  SCOPED_TRACE(testing::Message() << "seed " << kSeed);
  Random random(kSeed);
  const v1::SimulateRequest match = RandomMatch({.frames = 20, .fighters = 2});
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string fields = match.frames(round % match.frames_size()).SerializeAsString();
    fields[random.Below(fields.size())] = static_cast<char>(random.Below(256));
    if (random.Chance(0.2)) fields.resize(random.Below(fields.size()));
    refused += ParseBothWays(FrameOf(fields)) ? 0 : 1;
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 4500);
}

}  // namespace
}  // namespace hindsight
