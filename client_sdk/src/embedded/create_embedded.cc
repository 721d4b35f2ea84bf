#include "client_sdk/src/core/backend.h"

namespace hindsight::sdk {

absl::StatusOr<Client> Client::Create(const v1::ClientOptions& options, LogHook log) {
  return CreateClient(MakeEmbeddedBackend, options, std::move(log));
}

}  // namespace hindsight::sdk
