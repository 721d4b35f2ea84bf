// The interface to gRPC that failover needs. With it, only one file includes gRPC, and failover can
// be tested without it.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client_sdk/src/core/backend.h"
#include "client_sdk/src/remote/address_book.h"
#include "hindsight/v1/conversation.pb.h"

namespace hindsight::sdk {

enum class Method : uint8_t { kRunMatch, kRunMatches };

// One call, or one lane of a call. Destroying it abandons that, though a callback may still be on
// its way.
class Stream {
 public:
  virtual ~Stream() = default;
  // Queues a RunMatchRequest, and never waits. With `as_refill`, its frame is sent as a refill.
  virtual void Write(std::shared_ptr<const std::string> request, bool as_refill) = 0;
  // The same for a request that is `head` and then `tail`, which may be large and is not copied.
  virtual void WriteJoined(std::string head, std::shared_ptr<const std::string> tail) = 0;
  // Lets the call end in good order after the stream is destroyed.
  virtual void CloseGently() = 0;
  // Sends at once what is being held for company.
  virtual void Flush() {}
};

// These are called on the transport's thread, with none of its locks held.
class StreamListener {
 public:
  virtual ~StreamListener() = default;
  // `response` is as it came. False if no more answers are owed: whatever else
  // comes may then wait for the next write, or a short while.
  virtual bool OnResponse(uint64_t stream_id, const std::string& response) = 0;
  // `try_elsewhere`: it is not the match's fault, since the server said that the refusal is its
  // own, or had gone before the frame was sent.
  virtual void OnEnd(uint64_t stream_id, const absl::Status& status, bool try_elsewhere) = 0;
  // Every few milliseconds.
  virtual void OnTick() = 0;
};

class Transport {
 public:
  virtual ~Transport() = default;
  // Ticks the listener for as long as it lives. The first tick may come before this returns.
  virtual void Watch(std::weak_ptr<StreamListener> listener) = 0;
  // With an empty token, it sends none.
  virtual std::unique_ptr<Stream> Connect(Method method, const Endpoint& endpoint,
                                          const std::string& token,
                                          std::weak_ptr<StreamListener> listener,
                                          uint64_t stream_id) = 0;
};

// It is called when the first match opens, so that a process may fork until then.
using TransportMaker = std::function<std::unique_ptr<Transport>()>;

// `options` must be complete.
std::shared_ptr<Backend> MakeFailoverBackend(const v1::ClientOptions& options,
                                             TransportMaker make_transport,
                                             Resolver resolver = ResolveWithSystem);

}  // namespace hindsight::sdk
