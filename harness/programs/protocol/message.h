#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>

// What the library or `pmusim exec` and the server say to each other. They are installed together,
// so none of this is an interface.
namespace pmusim::capi {

// Raise it with any change here: an upgrade can replace the server under a running program.
inline constexpr std::int64_t kProtocolVersion = 4;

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
  munmap,  // fd, 1 for only a part
  poll,    // fd
  fasync,  // fd, 0 or 1
  sysfs,   // path -> text
  // Tasks. The caller is the first task, until `become` names another.
  become,  // pid, CPU or -1
  leave,   // pid, of a task that is to give up its CPU
  fork,    // 1 for a thread -> pid
  exec,    // name
  exit,
  rename,  // name
  map,     // a pmusim_region
  // For real programs
  run,    // instructions, branches; model::Registers, any TakenBranch -> see Outlook
  sleep,  // the cycle to wake at -> likewise
  cpuid,  // leaf, subleaf -> four words
  // 1 for sysfs, the number of a file -> that of the first left out, or 0; for each file its
  // name, a null character, its text and another
  settings,
  set,     // 1 for sysfs; name, a null character, text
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

// In the middle of a request the server may ask for a program's memory: pid, address, size.
inline constexpr std::int64_t kQuestion = std::numeric_limits<std::int64_t>::max();

// The words of the reply to `run`: how far the caller can go before the machine must hear of it.
struct Outlook {
  std::int64_t now;           // in cycles
  std::int64_t instructions;  // at least 1
  std::int64_t branches;
  std::int64_t care;     // 0 if a few more instructions do no harm; 2 if branches are recorded
  std::int64_t wakeups;  // of readers, so far
};

struct TakenBranch {
  std::uint64_t from, to, kind;
};

// The bytes of that reply are the signals that have been sent since the last.
struct SentSignal {
  std::int64_t pid;    // of a SIGTRAP
  std::int64_t event;  // of a SIGIO: its fd
  std::int64_t code;
  std::uint64_t address;
  std::uint64_t type;
  std::uint64_t data;
};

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
