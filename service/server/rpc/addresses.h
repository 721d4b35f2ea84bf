#pragma once

#include <string>

namespace hindsight {

// Whether only this machine can reach HOST:PORT or unix:PATH.
bool IsLocalAddress(const std::string& address);

// gRPC would unlink a Unix socket that another server is still answering on.
bool IsUnixSocketInUse(const std::string& address);

// With port 0 replaced by the one that was bound.
std::string BoundAddress(const std::string& address, int port);

}  // namespace hindsight
