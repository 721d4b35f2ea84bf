// Plays client_sdk/failover_traces.yaml, whose head describes its format.
#include "absl/strings/str_cat.h"
#include "client_sdk/src/remote/failover.h"
#include "service/formats/recording_format.h"
#include "tests/support/fixtures.h"
#include "tools/scenarios/expectation.h"

namespace hindsight::sdk {
namespace {

template <typename Message>
Message MessageIn(const Node* node) {
  Message message;
  FileProblems problems;
  if (node != nullptr) MessageReader(problems).Read(*node, {"failover_traces.yaml"}, message);
  EXPECT_OK(problems.ToStatus());
  return message;
}

uint64_t NumberIn(const Node& map, absl::string_view key) {
  const Node* node = map.Find(key);
  return node != nullptr ? std::stoull(node->text) : 0;
}

absl::StatusCode CodeNamed(const std::string& name) {
  auto code = absl::StatusCode::kOk;
  while (absl::StatusCodeToString(code) != name && code != absl::StatusCode::kUnauthenticated) {
    code = static_cast<absl::StatusCode>(static_cast<int>(code) + 1);
  }
  EXPECT_EQ(absl::StatusCodeToString(code), name);
  return code;
}

std::string DescribeResume(const v1::Resume& resume) {
  std::string text = absl::StrCat("resume at ", resume.checkpoint().next_frame_index());
  if (!resume.setup().has_level_name()) return text;
  if (resume.previous_level_hash() != 0) {
    return absl::StrCat(text, " on any level but ", resume.previous_level_hash());
  }
  absl::StrAppend(&text, " on level ", resume.setup().level_hash());
  if (!resume.packed_level().empty()) absl::StrAppend(&text, " sent as ", resume.packed_level());
  return resume.has_level_fallback() ? text : text + " or none";
}

std::string DescribeRequest(const std::string& bytes, bool as_refill) {
  v1::RunMatchRequest request;
  EXPECT_TRUE(request.ParseFromString(bytes));
  if (request.has_setup()) return "setup";
  if (request.has_resume()) return DescribeResume(request.resume());
  if (request.has_level_request()) {
    return absl::StrCat("level from ", request.level_request().offset());
  }
  return absl::StrCat(as_refill ? "refill " : "frame ", request.frame().time_us());
}

// Empty for what traces leave out.
std::string DescribeAction(const action::Any& next) {
  if (const auto* connect = std::get_if<action::Connect>(&next)) {
    return absl::StrCat(connect->stream_id, " connect ", connect->endpoint.address);
  }
  if (const auto* write = std::get_if<action::Write>(&next)) {
    return absl::StrCat(write->stream_id, " ", DescribeRequest(*write->request, write->as_refill));
  }
  if (const auto* joined = std::get_if<action::WriteJoined>(&next)) {
    return absl::StrCat(joined->stream_id, " ",
                        DescribeRequest(joined->head + *joined->tail, false));
  }
  if (const auto* close = std::get_if<action::Close>(&next)) {
    return absl::StrCat(close->stream_id, close->gently ? " close" : " cancel");
  }
  if (const auto* deliver = std::get_if<action::Deliver>(&next)) {
    return absl::StrCat("deliver ", deliver->result.frame_index());
  }
  const auto* notice = std::get_if<Notice>(&next);
  if (notice == nullptr || notice->severity == Severity::kInfo) return "";
  return notice->severity == Severity::kWarning ? "log warning" : "log error";
}

class TracePlayer {
 public:
  explicit TracePlayer(const Node& trace)
      : options_(Must(CompleteOptions(MessageIn<v1::ClientOptions>(trace.Find("options"))))),
        failover_(options_, levels_, SetupOf(trace), /*first_address=*/0, now_) {
    for (const std::string& address : options_.addresses()) endpoints_.push_back({address, ""});
  }

  void Play(const Node& step) {
    SCOPED_TRACE(absl::StrCat("the step on line ", step.line));
    outputs_.clear();
    GiveInput(step);
    std::vector<std::string> expected;
    if (const Node* then = step.Find("then")) {
      for (const Node::Ptr& output : then->items) expected.push_back(output->text);
    }
    EXPECT_EQ(outputs_, expected);
    if (const Node* stats = step.Find("stats")) {
      for (const Mismatch& mismatch : Compare(*stats, failover_.stats(), 0, "stats")) {
        ADD_FAILURE() << mismatch.text;
      }
    }
    if (const Node* error = step.Find("error")) {
      EXPECT_THAT(std::string(failover_.status().message()), testing::HasSubstr(error->text));
    }
  }

 private:
  v1::MatchSetup SetupOf(const Node& trace) const {
    auto setup = MessageIn<v1::MatchSetup>(trace.Find("setup"));
    setup.set_checkpoint_interval_ms(options_.checkpoint_interval_ms());
    return setup;
  }

  void GiveInput(const Node& step) {
    const uint64_t stream_id = NumberIn(step, "stream");
    if (const Node* addresses = step.Find("addresses")) {
      endpoints_.clear();
      for (const Node::Ptr& address : addresses->items) endpoints_.push_back({address->text, ""});
    }
    if (const Node* response = step.Find("says")) {
      failover_.OnResponse(stream_id, MessageIn<v1::RunMatchResponse>(response).SerializeAsString(),
                           now_);
    } else if (const Node* bytes = step.Find("says_bytes")) {
      failover_.OnResponse(stream_id, bytes->text, now_);
    } else if (const Node* code = step.Find("ends")) {
      failover_.OnEnd(stream_id, {CodeNamed(code->text), "it ended"}, step.Find("retry") != nullptr,
                      now_);
    } else if (step.Find("close") != nullptr) {
      failover_.Close();
      has_ended_ = true;
    } else if (step.Find("stopped_ms") != nullptr) {
      Tick(NumberIn(step, "stopped_ms"));
    }
    Drive();
    for (uint64_t i = 0; i < NumberIn(step, "submit"); ++i) Submit(NumberIn(step, "kib"));
    constexpr uint64_t kTickMs = 10;
    for (uint64_t ms = 0; ms < NumberIn(step, "wait_ms"); ms += kTickMs) Tick(kTickMs);
  }

  void Tick(uint64_t after_ms) {
    now_ += std::chrono::milliseconds(after_ms);
    failover_.OnTick(now_);
    Drive();
  }

  void Submit(uint64_t kib) {
    v1::Frame frame;
    frame.set_time_us(static_cast<int64_t>(failover_.stats().frames_submitted()));
    frame.mutable_packed_poses()->resize(kib * 1024);
    const absl::Status status =
        failover_.Submit(AsField(v1::RunMatchRequest::kFrameFieldNumber, frame), now_, {}, now_);
    Drive();
    if (!status.ok()) outputs_.push_back("refuse " + absl::StatusCodeToString(status.code()));
  }

  void Drive() {
    if (failover_.WantsAddresses() && !endpoints_.empty()) failover_.OnAddresses(endpoints_);
    for (const action::Any& next : failover_.actions()) {
      if (std::string text = DescribeAction(next); !text.empty()) outputs_.push_back(text);
    }
    failover_.actions().clear();
    if (failover_.status().ok() || std::exchange(has_ended_, true)) return;
    outputs_.push_back("fail " + absl::StatusCodeToString(failover_.status().code()));
  }

  const v1::ClientOptions options_;
  LevelCopies levels_;
  Clock::time_point now_;
  Failover failover_;
  std::vector<Endpoint> endpoints_;
  std::vector<std::string> outputs_;
  bool has_ended_ = false;
};

TEST(FailoverTraces, EveryTraceGivesItsOutputs) {
  FileProblems problems;
  const Node::Ptr file = LoadDocument(kSourceDir / "client_sdk/failover_traces.yaml", problems);
  ASSERT_OK(problems.ToStatus());
  const std::vector<Node::Ptr>& traces = file->Find("traces")->items;
  ASSERT_FALSE(traces.empty());
  for (const Node::Ptr& trace : traces) {
    SCOPED_TRACE(trace->Find("name")->text);
    TracePlayer player(*trace);
    for (const char* part : {"given", "steps"}) {
      if (trace->Find(part) == nullptr) continue;
      for (const Node::Ptr& step : trace->Find(part)->items) player.Play(*step);
    }
  }
}

}  // namespace
}  // namespace hindsight::sdk
