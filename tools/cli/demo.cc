#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "service/base/time.h"
#include "service/server/rpc/server.h"
#include "tools/cli/common.h"
#include "tools/load/open_loop.h"
#include "tools/report/text_table.h"

namespace hindsight {
namespace {

// Enough for a demo of the default size, and only a few seconds for any other.
constexpr int64_t kRerunWork = 600'000;

struct DemoFlags {
  std::string rules = "shooter";
  std::string content = SampleContent();
  std::string output;
  double seconds = 10;
  uint32_t bots = 10;
  uint64_t seed = 1;
};

void PrintKills(const BotMatch& match, const v1::FrameResult& result) {
  for (const v1::CosmeticBatch::Death& death : result.cosmetics().deaths()) {
    if (death.killer_id() == 0 || death.actor_id() > Bot::kBarrierIdOffset) continue;
    std::string where;
    for (const v1::Hit& hit : result.hits()) {
      if (hit.target_id() != death.actor_id() || hit.source_id() != death.killer_id() ||
          hit.zone().empty()) {
        continue;
      }
      where = absl::StrFormat(", %s at %.0f m", Printable(hit.hitbox()), hit.distance());
    }
    std::cout << absl::StrFormat("%6.2f s  bot %-2d (%3d ms ping) killed bot %-2d with %s%s%s\n",
                                 static_cast<double>(result.time_us()) / kUsPerSecond,
                                 death.killer_id(),
                                 match.bots()[death.killer_id() - 1].ping_us() / 1000,
                                 death.actor_id(), Printable(death.weapon()), where,
                                 death.assist_ids().empty()
                                     ? ""
                                     : ", helped by " + absl::StrJoin(death.assist_ids(), ", "))
              << std::flush;
  }
}

absl::Status PlayDemo(const DemoFlags& flags, const std::filesystem::path& recordings) {
  Log log(Log::Format::kText, [](const std::string& line) {
    if (!absl::StrContains(line, "level=info")) std::cerr << line;
    return true;
  });
  ASSIGN_OR_RETURN(const std::unique_ptr<Server> server,
                   Server::Start({.listen = "127.0.0.1:0",
                                  .metrics_listen = "",
                                  .content = flags.content,
                                  .record = recordings.string()},
                                 log));
  v1::ClientOptions options;
  options.add_addresses(server->address());
  ASSIGN_OR_RETURN(const sdk::Client client, sdk::Client::Create(options));
  std::cout << absl::StrFormat("%d bots play %s at 64 Hz, over gRPC to the server on %s.\n\n",
                               flags.bots, Quoted(flags.rules), server->address());

  BotMatch::Probes probes;
  LoadPlan plan{.bots = {.bots = flags.bots, .seed = flags.seed, .probe_rewind = true},
                .seconds = flags.seconds};
  plan.setup.set_match_id("demo");
  plan.setup.set_ruleset_name(flags.rules);
  // The one sample that is not in metres has a level of its own.
  plan.setup.set_level_name(flags.rules == "deathmatch" ? "courtyard" : "arena");
  plan.on_result = [&](const BotMatch& match, const v1::FrameResult& result) {
    PrintKills(match, result);
    probes = match.probes();
  };
  ASSIGN_OR_RETURN(const LoadTotals totals, RunOpenLoop(client, plan));

  const auto aimed = static_cast<double>(probes.aimed);
  std::cout << absl::StrFormat("\nHit rate of %d aimed attacks: %s with rewind, %s without.\n",
                               probes.aimed,
                               Percent(static_cast<double>(probes.hit_with_rewind), aimed),
                               Percent(static_cast<double>(probes.hit_without_rewind), aimed))
            << absl::StrFormat(
                   "Round trip of %d frames: p50 %.2f ms, p90 %.2f ms, p99 %.2f ms.\n\n",
                   totals.frames_sent, totals.round_trips.PercentileMs(50),
                   totals.round_trips.PercentileMs(90), totals.round_trips.PercentileMs(99));
  std::cout << "From the server's metrics:\n";
  for (const char* name :
       {"hindsight_frames_total", "hindsight_commands_total", "hindsight_hits_total",
        "hindsight_damage_total", "hindsight_kills_total"}) {
    std::cout << absl::StrFormat("  %-26s %s\n", name, Figure(server->CounterTotal(name)));
  }
  return absl::OkStatus();
}

absl::Status Demo(const DemoFlags& flags) {
  // A folder of its own, so that the one recording in it is this run's.
  std::error_code ignored;
  const std::filesystem::path parent = flags.output.empty() ? std::filesystem::temp_directory_path()
                                                            : std::filesystem::path(flags.output);
  std::filesystem::create_directories(parent, ignored);
  std::string folder = (parent / "hindsight-demo-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) {
    return absl::UnavailableError("cannot make a folder in " + parent.string());
  }
  RETURN_IF_ERROR(PlayDemo(flags, folder));

  const std::vector<std::filesystem::path> parts(std::filesystem::directory_iterator(folder), {});
  ASSIGN_OR_RETURN(const v1::Inspection inspection,
                   Inspect({parts}, {.content = flags.content, .spare_rerun_work = kRerunWork}));
  const std::filesystem::path page = std::filesystem::absolute(folder) / "inspector.html";
  RETURN_IF_ERROR(WritePage(page, InspectorPage(inspection)));
  std::cout << "\nThe match is recorded in " << parts.front().string()
            << "\nSee each shot at file://" << page.string() << '\n';
  return absl::OkStatus();
}

}  // namespace

Run DeclareDemo(CLI::App& command) {
  const auto flags = std::make_shared<DemoFlags>();
  Flag(command, "rules", flags->rules,
       "The ruleset to play: shooter, rpg, duel, deathmatch or heroes");
  Flag(command, "seconds", flags->seconds, "How long to play")->check(CLI::Range(0.1, 86'400.0));
  Flag(command, "bots", flags->bots, "How many play")->check(CLI::Range(2, 1000));
  Flag(command, "seed", flags->seed, "For the bots and the match");
  Flag(command, "content", flags->content, "A folder with that ruleset and the sample levels");
  Flag(command, "output", flags->output,
       "Where to leave the recording and its page; by default the temporary folder");
  return [flags] { return Demo(*flags); };
}

}  // namespace hindsight
