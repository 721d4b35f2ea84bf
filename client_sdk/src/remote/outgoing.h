#pragma once

#include <memory>
#include <string>

#include "hindsight/v1/conversation.pb.h"

namespace hindsight::sdk {

// A request that is `head` and then `rest` from `offset` on.
struct Outgoing {
  std::string head;
  std::shared_ptr<const std::string> rest;
  size_t offset = 0;

  size_t size() const { return head.size() + rest->size() - offset; }
};

// A refill is the same bytes under another field's tag.
inline Outgoing AsOutgoing(std::shared_ptr<const std::string> request, bool as_refill) {
  constexpr int kWireTypeBits = 3;
  constexpr int kLengthDelimited = 2;
  constexpr char kRefillTag =
      v1::RunMatchRequest::kRefillFieldNumber << kWireTypeBits | kLengthDelimited;
  const char tag = as_refill ? kRefillTag : request->front();
  return {{tag}, std::move(request), /*offset=*/1};
}

}  // namespace hindsight::sdk
