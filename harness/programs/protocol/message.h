#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

// What the library and its server say to each other. They are installed together, so none of this
// is an interface.
namespace pmusim::capi {

// Raise it with any change here: an upgrade can replace the server under a running program.
inline constexpr std::int64_t kProtocolVersion = 2;

inline constexpr std::size_t kMostMessageBytes = 64U << 10;
inline constexpr std::size_t kPageBytes = 4096;

// With the words and bytes of each request, and what its reply has besides a result.
enum class Request : std::uint8_t {
  create,  // version; description
  open,    // fd, pid, cpu, group's fd, flags; attr -> the size that E2BIG writes back, or 0
  read,    // fd, size -> bytes
  ioctl,   // fd, request, argument -> the id, if that was asked for
  mmap,    // fd, length, protection, flags, offset; the descriptor itself
  close,   // fd
  prctl,   // option
  rdpmc,   // counter -> value
  sysfs,   // path -> text
  retire,  // count; events
  tick,    // ticks
  step,    // steps
  time,    // -> cycles, nanoseconds
  truth,   // fd -> count
  finish,
  violations,
  violation,  // index -> check, a null character, message
};

using Words = std::array<std::int64_t, 5>;

struct Message {
  std::int64_t code = 0;  // a Request; or a result, with a negative errno explained by `bytes`
  Words words{};
  std::string bytes;
  int descriptor = -1;  // the receiver's to close
};

class Failure : public std::runtime_error {
 public:
  Failure(int number, const std::string& text) : runtime_error(text), number_(number) {}

  static Failure of_system(const std::string& what);  // takes errno
  static Failure not_modelled(const std::string& what);
  static Failure no_event(std::int64_t fd);

  int number() const { return number_; }

 private:
  int number_;
};

// On a SOCK_SEQPACKET socket. False and nullopt mean that the other side has gone.
bool send_message(int socket, const Message& message);
std::optional<Message> receive_message(int socket);

}  // namespace pmusim::capi
