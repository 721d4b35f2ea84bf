// What the subcommands share.
#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "service/base/status_macros.h"
#include "service/content/content_cache.h"
#include "service/formats/json.h"
#include "tools/inspector/inspector.h"

namespace hindsight {

// Each declares its flags on `command`, and returns what to run if it is chosen.
using Run = std::function<absl::Status()>;
Run DeclareBalance(CLI::App& command);
Run DeclareCheck(CLI::App& command);
Run DeclareDemo(CLI::App& command);
Run DeclareDoctor(CLI::App& command);
Run DeclareImport(CLI::App& command);
Run DeclareInspect(CLI::App& command);
Run DeclareLoad(CLI::App& command);
Run DeclarePrepare(CLI::App& command);
Run DeclareReplay(CLI::App& command);
Run DeclareSchema(CLI::App& command);
Run DeclareServe(CLI::App& command);
Run DeclareSimulate(CLI::App& command);
Run DeclareTest(CLI::App& command);

// CLI11 would read 0100 as octal.
std::string WithoutLeadingZeros(std::string number);

// HINDSIGHT_NAME for the server's flags and for --content. The rest have HINDSIGHT_COMMAND_NAME, so
// that a tool does not take on the settings of a server whose environment it runs in.
std::string VariableFor(const CLI::App& command, const std::string& name);

// Declares --NAME, with its variable.
template <typename T>
CLI::Option* Flag(CLI::App& command, const std::string& name, T& value, const std::string& help) {
  if constexpr (std::is_same_v<T, bool>) {
    return command.add_flag("--" + name, value, help)->envname(VariableFor(command, name));
  } else {
    CLI::Option* option = command.add_option("--" + name, value, help);
    if constexpr (!std::is_same_v<T, std::string> && !std::is_same_v<T, std::vector<std::string>>) {
      option->transform(WithoutLeadingZeros);
    }
    return option->envname(VariableFor(command, name))->capture_default_str();
  }
}

// For one that is turned off by an empty value. CLI11 takes an empty variable to be unset.
void FlagThatMayBeEmpty(CLI::App& command, const std::string& name, std::string& value,
                        const std::string& help);

// The samples that are installed with the program.
std::string SampleContent();

// Refuses to overwrite a file that is not HTML, so that a typo cannot destroy a recording.
absl::Status CheckPagePath(const std::filesystem::path& path);
absl::Status WritePage(const std::filesystem::path& path, const std::string& html);
// With every failure on a line of its own, or NOT_FOUND if the folder has nothing to load.
absl::Status LoadContentFolder(const std::filesystem::path& folder, const ContentOptions& options,
                               Warnings& warnings);
absl::Status PrintJson(const google::protobuf::Message& message);

// Plays the rest of a replay, with a bar on a terminal once it has taken a second.
absl::Status PlayOut(Replay& replay, TraceObserver* observer,
                     const std::function<absl::Status()>& on_frame);

absl::StatusOr<v1::Inspection> Inspect(const Replay::Options& recording,
                                       const InspectorOptions& options);

}  // namespace hindsight
