#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "client_sdk/src/remote/transport.h"
#include "service/session/session.h"

namespace hindsight::sdk {

// Real sessions behind a transport with no gRPC, on a thread of their own. It can inject the faults
// that real servers cannot be made to have, and ThreadSanitizer can run it.
class FakeReplicas : public Transport {
 public:
  struct Exchange {
    const std::string& address;
    const std::string& token;
    const v1::RunMatchRequest& request;
    v1::RunMatchResponse& response;
    // Any that are added go out before it.
    std::vector<v1::RunMatchResponse>& earlier;
  };
  // May change the response. An error ends the stream in its place, except UNKNOWN, which freezes
  // it.
  using Fault = std::function<absl::Status(const Exchange&)>;

  explicit FakeReplicas(Fault fault) : fault_(std::move(fault)), thread_([this] { Run(); }) {}
  ~FakeReplicas() override {
    stopping_ = true;
    thread_.join();
  }

  void Watch(std::weak_ptr<StreamListener> listener) override {
    // A real transport's first tick can come this soon.
    listener.lock()->OnTick();
    const std::lock_guard lock(mutex_);
    listeners_.push_back(std::move(listener));
  }

  std::unique_ptr<Stream> Connect(Method method, const Endpoint& endpoint, const std::string& token,
                                  std::weak_ptr<StreamListener> listener,
                                  uint64_t stream_id) override {
    HINDSIGHT_CHECK(method == Method::kRunMatch);
    auto call = std::make_shared<Call>(host_, endpoint.address, std::move(listener), stream_id);
    call->token = token;
    const std::lock_guard lock(mutex_);
    newest_call_ = call;
    return std::make_unique<FakeStream>(*this, std::move(call));
  }

  // A Fault needs a request to act on. This needs none, but the stream must be open.
  void EndNewestStream(const absl::Status& status) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Call> call = newest_call_.lock();
    lock.unlock();
    call->listener.lock()->OnEnd(call->id, status, false);
  }

 private:
  struct Call {
    Call(const SessionHost& host, std::string to, std::weak_ptr<StreamListener> owner,
         uint64_t stream_id)
        : session(host), address(std::move(to)), listener(std::move(owner)), id(stream_id) {}

    Session session;
    std::string address;
    std::string token;
    std::weak_ptr<StreamListener> listener;
    uint64_t id;
    bool over = false;
  };
  struct Message {
    std::shared_ptr<Call> call;
    std::shared_ptr<const std::string> bytes;
    bool as_refill = false;
  };

  class FakeStream : public Stream {
   public:
    FakeStream(FakeReplicas& replicas, std::shared_ptr<Call> call)
        : replicas_(replicas), call_(std::move(call)) {}
    void Write(std::shared_ptr<const std::string> request, bool as_refill) override {
      const std::lock_guard lock(replicas_.mutex_);
      replicas_.queue_.push_back({call_, std::move(request), as_refill});
    }
    void WriteJoined(std::string head, std::shared_ptr<const std::string> tail) override {
      Write(std::make_shared<const std::string>(head + *tail), /*as_refill=*/false);
    }
    void CloseGently() override {}

   private:
    FakeReplicas& replicas_;
    std::shared_ptr<Call> call_;
  };

  void Run() {
    while (!stopping_) {
      std::deque<Message> messages;
      std::vector<std::weak_ptr<StreamListener>> listeners;
      {
        const std::lock_guard lock(mutex_);
        messages.swap(queue_);
        listeners = listeners_;
      }
      for (const Message& message : messages) Serve(message);
      for (const auto& watched : listeners) {
        if (const auto listener = watched.lock()) listener->OnTick();
      }
      if (messages.empty()) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  void Serve(const Message& message) const {
    Call& call = *message.call;
    const std::shared_ptr<StreamListener> listener = call.listener.lock();
    if (call.over || !listener) return;
    v1::RunMatchRequest request;
    v1::RunMatchResponse response;
    std::vector<v1::RunMatchResponse> earlier;
    ASSERT_TRUE(request.ParseFromString(*message.bytes));
    absl::Status status = message.as_refill ? call.session.Refill(request.frame())
                                            : call.session.Handle(request, response);
    if (status.ok() && !message.as_refill) {
      status = fault_({call.address, call.token, request, response, earlier});
    }
    call.over = !status.ok();
    if (call.over && !absl::IsUnknown(status)) listener->OnEnd(call.id, status, false);
    if (call.over || message.as_refill) return;
    for (const v1::RunMatchResponse& one : earlier) {
      listener->OnResponse(call.id, one.SerializeAsString());
    }
    listener->OnResponse(call.id, response.SerializeAsString());
    if (!call.session.CheckpointIsDue()) return;
    call.session.TakeCheckpoint(*response.mutable_checkpoint());
    listener->OnResponse(call.id, response.SerializeAsString());
  }

  const Fault fault_;
  ContentCache content_;
  const SessionHost host_{&content_};
  std::mutex mutex_;
  std::deque<Message> queue_;
  std::weak_ptr<Call> newest_call_;
  std::vector<std::weak_ptr<StreamListener>> listeners_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace hindsight::sdk
