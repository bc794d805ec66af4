#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <map>
#include <stdexcept>
#include <string>
#include <thread>

#include "harness/support/descriptor.h"

namespace pmusim::kernels {

// Serves fixed HTTP responses, by path, on a free port of 127.0.0.1.
class LoopbackServer {
 public:
  using Responses = std::map<std::string, std::string>;

  static std::string found(const std::string& body) {
    return "HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }

  explicit LoopbackServer(Responses responses) : responses_(std::move(responses)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(socket_.number(), generic, size) != 0 || listen(socket_.number(), 4) != 0 ||
        getsockname(socket_.number(), generic, &size) != 0) {
      throw std::runtime_error("cannot listen: " + last_system_error());
    }
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::thread([this] { serve(); });
  }

  ~LoopbackServer() {
    shutdown(socket_.number(), SHUT_RDWR);
    thread_.join();
  }

  const std::string& url() const { return url_; }

 private:
  void serve() const {
    while (true) {
      const Descriptor client(accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!client.is_open()) {
        return;
      }
      std::string request;
      while (!request.ends_with("\r\n\r\n") && client.read_some(request) > 0) {
      }
      const std::size_t start = request.find(' ') + 1;
      const auto response =
          responses_.find(request.substr(start, request.find(' ', start) - start));
      client.write_all(response == responses_.end() ? "HTTP/1.0 404 Not Found\r\n\r\n"
                                                    : response->second);
    }
  }

  Responses responses_;
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string url_;
  std::thread thread_;
};

}  // namespace pmusim::kernels
