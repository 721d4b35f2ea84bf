// Bare TCP, with one epoll thread at each end.
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <deque>
#include <iostream>
#include <thread>

#include "tests/bench/carriers.h"

namespace hindsight {
namespace {

// Connects to a loopback address, or listens on it.
int OpenSocket(const std::string& address, int (*join)(int, const sockaddr*, socklen_t)) {
  const sockaddr_in place = {
      AF_INET, htons(std::stoi(address.substr(address.find(':') + 1))), {htonl(INADDR_LOOPBACK)}};
  const int file = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int on = 1;
  setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(file, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  if (join(file, reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0) {
    throw std::runtime_error("cannot use " + address);
  }
  return file;
}

void SendAll(int file, const std::string& bytes) {
  if (send(file, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw std::runtime_error("a send failed");
  }
}

// Calls on_message(index) for each whole message on any of the sockets, until one is closed.
void ReadMessages(const std::vector<int>& files, size_t message_bytes,
                  const std::function<void(size_t)>& on_message) {
  const int poller = epoll_create1(EPOLL_CLOEXEC);
  for (size_t i = 0; i < files.size(); ++i) {
    epoll_event event = {EPOLLIN, {.u64 = i}};
    epoll_ctl(poller, EPOLL_CTL_ADD, files[i], &event);
  }
  std::vector<char> buffer(message_bytes);
  std::vector<size_t> received(files.size());
  for (epoll_event event = {};;) {
    if (epoll_wait(poller, &event, 1, -1) != 1) continue;
    const size_t index = event.data.u64;
    const ssize_t count = read(files[index], buffer.data(), message_bytes - received[index]);
    if (count <= 0) break;
    received[index] = (received[index] + count) % message_bytes;
    if (received[index] == 0) on_message(index);
  }
  close(poller);
}

class SocketEchoCarrier : public Carrier {
 public:
  explicit SocketEchoCarrier(const EchoPlan& plan)
      : request_(plan.request_bytes, 'x'), logs_(plan.matches) {
    const std::string address = ReserveAddress();
    server_ = StartEcho("socket", address, plan);
    while (files_.size() < plan.matches) files_.push_back(OpenSocket(address, connect));
    thread_ = std::thread([this, plan] {
      ReadMessages(files_, plan.response_bytes, [&](size_t i) { logs_[i].Answered(); });
    });
  }

  ~SocketEchoCarrier() override {
    server_.reset();
    thread_.join();
    for (const int file : files_) close(file);
  }

  void Send(size_t match, int64_t /*tick*/) override {
    logs_[match].Sent();
    SendAll(files_[match], request_);
  }
  void Collect(size_t match, std::vector<Clock::duration>& round_trips) override {
    logs_[match].Collect(round_trips);
  }
  const Process& server() const override { return *server_; }

 private:
  const std::string request_;
  std::deque<RoundTripLog> logs_;
  std::unique_ptr<Process> server_;
  std::vector<int> files_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Carrier> MakeSocketEchoCarrier(const EchoPlan& plan) {
  return std::make_unique<SocketEchoCarrier>(plan);
}

void ServeSocketEcho(const std::string& address, const EchoPlan& plan) {
  const int listener = OpenSocket(address, bind);
  listen(listener, SOMAXCONN);
  std::cout << "listening" << std::endl;
  std::vector<int> files(plan.matches);
  for (int& file : files) file = accept(listener, nullptr, nullptr);
  const std::string response(plan.response_bytes, 'x');
  ReadMessages(files, plan.request_bytes, [&](size_t i) { SendAll(files[i], response); });
}

}  // namespace hindsight
