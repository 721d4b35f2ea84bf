#pragma once

#include <grpcpp/grpcpp.h>

#include "service/server/rpc/server.h"
#include "service/server/rpc/tls_files.h"

namespace hindsight {

// Adds the main port with its TLS and transport settings. `port` is filled in when the server
// starts.
absl::Status ConfigureListener(const ServerOptions& options, const TlsFiles& tls,
                               grpc::ServerBuilder& builder, int& port);

}  // namespace hindsight
