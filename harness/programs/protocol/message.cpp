#include "harness/programs/protocol/message.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

namespace pmusim::capi {
namespace {

struct Head {
  std::int64_t code;
  Words words;
};

// The parts of one sendmsg() or recvmsg().
struct Packet {
  Packet(Head& head, char* bytes, std::size_t size) : parts{{{&head, sizeof head}, {bytes, size}}} {
    header.msg_iov = parts.data();
    header.msg_iovlen = parts.size();
  }

  void make_room_for_descriptor() {
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }

  std::array<iovec, 2> parts;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

}  // namespace

Failure Failure::of_system(const std::string& what) {
  const int number = errno;
  return {number, what + ": " + std::strerror(number)};
}

Failure Failure::not_modelled(const std::string& what) {
  return {ENOSYS, "not modelled: " + what};
}

Failure Failure::no_event(std::int64_t fd) {
  return {EBADF, "descriptor " + std::to_string(fd) + " is no event of this machine"};
}

bool send_message(int socket, const Message& message) {
  Head head{message.code, message.words};
  Packet packet(head, const_cast<char*>(message.bytes.data()),
                std::min(message.bytes.size(), kMostMessageBytes));
  if (message.descriptor >= 0) {
    packet.make_room_for_descriptor();
    cmsghdr* rights = CMSG_FIRSTHDR(&packet.header);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), &message.descriptor, sizeof(int));
  }
  return TEMP_FAILURE_RETRY(sendmsg(socket, &packet.header, MSG_NOSIGNAL)) >= 0;
}

std::optional<Message> receive_message(int socket) {
  const auto bytes = std::make_unique_for_overwrite<char[]>(kMostMessageBytes);
  Head head{};
  Packet packet(head, bytes.get(), kMostMessageBytes);
  packet.make_room_for_descriptor();
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &packet.header, MSG_CMSG_CLOEXEC));
  if (size < static_cast<ssize_t>(sizeof head)) {
    return std::nullopt;
  }
  Message message{head.code, head.words, std::string(bytes.get(), size - sizeof head)};
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&packet.header)) {
    std::memcpy(&message.descriptor, CMSG_DATA(rights), sizeof(int));
  }
  return message;
}

}  // namespace pmusim::capi
