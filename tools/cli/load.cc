#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "tools/cli/common.h"
#include "tools/load/open_loop.h"

namespace hindsight {
namespace {

struct LoadFlags {
  std::vector<std::string> addresses = {"127.0.0.1:50051"};
  std::string rules = "shooter";
  std::string level = "arena";
  LoadPlan plan{.matches = 10};
  uint32_t checkpoint_interval_ms = 500;
  bool packed = false;
  bool json = false;
  std::string token_file;
  uint32_t matches_per_stream = 256;
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  std::string tls_server_name;
};

absl::StatusOr<v1::ClientOptions> ClientOptionsFrom(const LoadFlags& flags) {
  v1::ClientOptions options;
  options.mutable_addresses()->Add(flags.addresses.begin(), flags.addresses.end());
  options.set_checkpoint_interval_ms(flags.checkpoint_interval_ms);
  options.set_matches_per_stream(flags.matches_per_stream);
  options.set_pack_poses_units_per_meter(flags.packed ? 1 : 0);
  options.set_bearer_token_file(flags.token_file);
  if (flags.tls || !flags.tls_ca.empty() || !flags.tls_cert.empty()) {
    v1::ClientOptions::Tls& tls = *options.mutable_tls();
    tls.set_ca_file(flags.tls_ca);
    tls.set_cert_file(flags.tls_cert);
    tls.set_key_file(flags.tls_key);
    tls.set_server_name(flags.tls_server_name);
  }
  return options;
}

void PrintTotals(const LoadFlags& flags, const LoadTotals& totals) {
  const Latencies& trips = totals.round_trips;
  const std::vector<std::pair<const char*, double>> figures = {
      {"matches", flags.plan.matches},
      {"bots", flags.plan.bots.bots},
      {"tick_rate", flags.plan.bots.tick_rate},
      {"seconds", totals.seconds},
      {"frames", trips.count()},
      {"commands", totals.commands},
      {"refusals", totals.refusals},
      {"hits", totals.hits},
      {"resumes", totals.resumes},
      {"round_trip_p50_ms", trips.PercentileMs(50)},
      {"round_trip_p90_ms", trips.PercentileMs(90)},
      {"round_trip_p99_ms", trips.PercentileMs(99)},
      {"round_trip_p999_ms", trips.PercentileMs(99.9)},
      {"round_trip_max_ms", trips.PercentileMs(100)},
      {"submit_p50_ms", totals.submit_costs.PercentileMs(50)}};
  for (const auto& [name, value] : figures) {
    const double rounded = std::round(value * 1000) / 1000;
    if (flags.json) {
      const char* const before = name == figures.front().first ? "{" : ", ";
      std::cout << absl::StrFormat("%s\"%s\": %.15g", before, name, rounded);
    } else {
      std::cout << absl::StrFormat("%-20s %.15g\n", name, rounded);
    }
  }
  if (flags.json) std::cout << "}\n";
}

absl::Status Load(LoadFlags& flags) {
  ASSIGN_OR_RETURN(const v1::ClientOptions options, ClientOptionsFrom(flags));
  ASSIGN_OR_RETURN(const sdk::Client client, sdk::Client::Create(options));
  flags.plan.setup.set_match_id("load");
  flags.plan.setup.set_ruleset_name(flags.rules);
  if (!flags.level.empty()) flags.plan.setup.set_level_name(flags.level);
  flags.plan.on_progress = [](const LoadTotals& totals) {
    std::cerr << absl::StrFormat("%4.0f s  %8d frames  %6d overdue  p50 %.3f ms  p99 %.3f ms\n",
                                 totals.seconds, totals.frames_sent, totals.frames_overdue,
                                 totals.round_trips.PercentileMs(50),
                                 totals.round_trips.PercentileMs(99));
  };
  ASSIGN_OR_RETURN(const LoadTotals totals, RunOpenLoop(client, flags.plan));
  PrintTotals(flags, totals);
  return absl::OkStatus();
}

}  // namespace

Run DeclareLoad(CLI::App& command) {
  const auto flags = std::make_shared<LoadFlags>();
  LoadPlan& plan = flags->plan;
  Flag(command, "address", flags->addresses, "The server, or replicas between commas")
      ->delimiter(',');
  Flag(command, "rules", flags->rules,
       "One of the server's rulesets, with the sample humanoid rig");
  FlagThatMayBeEmpty(command, "level", flags->level, "One of the server's levels; empty for none");
  Flag(command, "matches", plan.matches, "How many run at once")->check(CLI::Range(1, 100'000));
  Flag(command, "bots", plan.bots.bots, "In each match")->check(CLI::Range(1, 10'000));
  Flag(command, "tick-rate", plan.bots.tick_rate, "Frames a second in each match")
      ->check(CLI::Range(1.0, 1000.0));
  Flag(command, "seconds", plan.seconds, "How long to run")->check(CLI::Range(0.01, 1e7));
  Flag(command, "seed", plan.bots.seed, "For the bots and the matches");
  Flag(command, "checkpoint-interval-ms", flags->checkpoint_interval_ms, "0 turns failover off");
  Flag(command, "matches-per-stream", flags->matches_per_stream,
       "As many as one of your game's processes hosts")
      ->check(CLI::Range(1, 100'000));
  Flag(command, "bones", plan.bots.sends_bones, "Send every bone, in place of the clips that play");
  Flag(command, "packed", flags->packed, "Send packed poses");
  Flag(command, "json", flags->json, "Print the totals as one JSON object");
  Flag(command, "token-file", flags->token_file, "Its first token is sent")->group("Security");
  Flag(command, "tls", flags->tls, "Use TLS with the system's roots")->group("Security");
  Flag(command, "tls-ca", flags->tls_ca, "Use TLS, trusting these")->group("Security");
  Flag(command, "tls-cert", flags->tls_cert, "A client certificate, for mutual TLS")
      ->group("Security");
  Flag(command, "tls-key", flags->tls_key, "Its private key")->group("Security");
  Flag(command, "tls-server-name", flags->tls_server_name, "The name in the server's certificate")
      ->group("Security");
  return [flags] { return Load(*flags); };
}

}  // namespace hindsight
