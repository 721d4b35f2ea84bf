// What the failover state machine asks its driver to do.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/remote/address_book.h"
#include "client_sdk/src/remote/unread_result.h"

namespace hindsight::sdk::action {

// Shared, since a write may still be reading them when the machine lets go.
using Bytes = std::shared_ptr<const std::string>;

// Start a call, or a lane of one, on a connection that the match has not tried.
struct Connect {
  uint64_t stream_id = 0;
  Endpoint endpoint;
};

// These two are as in Stream.
struct Write {
  uint64_t stream_id = 0;
  Bytes request;
  bool as_refill = false;
};
struct WriteJoined {
  uint64_t stream_id = 0;
  std::string head;
  Bytes tail;
};

// End the call's writes if `gently`, or else cancel it. Whatever still comes on it is ignored.
struct Close {
  uint64_t stream_id = 0;
  bool gently = false;
};

// Give the game the next frame's result.
struct Deliver {
  UnreadResult result;
  // The RunMatchRequest that it answers.
  Bytes frame;
  Clock::duration round_trip = {};
};

// The rest are only for a driver that records.

// The match's replica has answered a frame whose result was delivered before.
struct Replayed {
  UnreadResult result;
  Bytes frame;
};

// The match has begun, or goes on under another level.
struct BeginRecording {
  v1::MatchReady ready;
};

// The answer to Failover::WantLevel.
struct StoreLevel {
  Bytes packed;
};

using Any = std::variant<Connect, Write, WriteJoined, Close, Deliver, Notice, Replayed,
                         BeginRecording, StoreLevel>;

}  // namespace hindsight::sdk::action
