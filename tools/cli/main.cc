#include <csignal>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_split.h"
#include "service/engine/match/version.h"
#include "service/server/rpc/server.h"
#include "tools/cli/common.h"
#include "tools/report/text_table.h"

namespace hindsight {
namespace {

constexpr int kExitBadUsage = 2;

struct Subcommand {
  const char* name;
  Run (*declare)(CLI::App&);
  const char* help;
};

constexpr Subcommand kSubcommands[] = {
    {"serve", DeclareServe, "Run the service"},
    {"demo", DeclareDemo, "Start a server and play a short bot match against it"},
    {"simulate", DeclareSimulate, "Run a SimulateRequest in JSON or YAML, with no server"},
    {"import", DeclareImport, "Add a character file to a content folder, and fit its hitboxes"},
    {"check", DeclareCheck, "Report every mistake in a content folder, or in one of its files"},
    {"prepare", DeclarePrepare, "Convert a content folder to one that the sealed library can read"},
    {"schema", DeclareSchema, "Print the JSON Schema of ruleset files"},
    {"balance", DeclareBalance, "Work out damage, shots to kill and time to kill"},
    {"test", DeclareTest, "Run scenarios against a ruleset, and check what they expect"},
    {"replay", DeclareReplay, "Run a recording again, and confirm its results"},
    {"inspect", DeclareInspect, "Write a page that explains a recording's shots"},
    {"doctor", DeclareDoctor,
     "Look in a recording for wrong timestamps, clamped players and bad bodies"},
    {"load", DeclareLoad, "Play bot matches against a server, and time each frame"},
};

// CLI11 2.4 passes over a variable whose value is not valid. This throws the flag's own error.
void RefuseBadVariables(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const char* const value = std::getenv(option->get_envname().c_str());
    if (option->count() > 0 || value == nullptr || *value == '\0') continue;
    option->add_result(value);
    option->run_callback();
  }
}

int Main(int argc, char** argv) {
  CLI::App app("Hindsight decides who hit whom, and for how much.", "hindsight");
  app.set_version_flag(
      "--version", absl::StrCat("hindsight ", HINDSIGHT_VERSION, " (engine ", kEngineVersion, ")"));
  app.require_subcommand(1);
  Run run;
  for (const Subcommand& subcommand : kSubcommands) {
    CLI::App& command = *app.add_subcommand(subcommand.name, subcommand.help);
    // Only the chosen one gets its flags, since CLI11 checks the variable of every flag it knows.
    command.preparse_callback([&](size_t /*words_left*/) { run = subcommand.declare(command); });
  }
  try {
    app.parse(argc, argv);
    RefuseBadVariables(*app.get_subcommands().front());
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitBadUsage;
  }
  absl::Status status = run();
  if (!std::cout.flush()) status.Update(absl::UnavailableError("cannot write to standard output"));
  if (status.ok()) return 0;
  for (const absl::string_view line : absl::StrSplit(status.message(), '\n', absl::SkipEmpty())) {
    std::cerr << Printable(line) << '\n';
  }
  return 1;
}

}  // namespace
}  // namespace hindsight

int main(int argc, char** argv) {
  // A file that may grow no more must fail its write, and not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  hindsight::PrepareGrpc();
  try {
    return hindsight::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
