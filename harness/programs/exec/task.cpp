#include "harness/programs/exec/task.h"

#include <algorithm>
#include <cerrno>
#include <climits>

namespace pmusim::exec {

std::uint64_t& Task::argument(unsigned index) {
  constexpr std::array kOrder = {di, si, dx, r10, r8, r9};
  return (*this)[kOrder.at(index)];
}

void Task::send(tool_command command, const std::array<long, 8>& words,
                std::string_view bytes) const {
  tool_message message{.kind = command, .thread = host, .registers = registers};
  std::ranges::copy(words, message.words);
  process.link.send(message, bytes);
}

ToolReply Task::ask(tool_command command, const std::array<long, 8>& words,
                    std::string_view bytes) const {
  send(command, words, bytes);
  ToolReply reply = process.link.receive();
  if (reply.kind == TOOL_KILLED) {
    throw ProcessGone{process.link.host()};
  }
  return reply;
}

std::int64_t Task::make_call() {
  return static_cast<std::int64_t>(ask(TOOL_CALL).registers.general[ax]);
}

std::int64_t Task::make_other_call(long number, const std::array<std::uint64_t, 6>& arguments) {
  const tool_registers own = registers;
  (*this)[ax] = number;
  for (unsigned i = 0; i < arguments.size(); ++i) {
    argument(i) = arguments[i];
  }
  const std::int64_t result = make_call();
  registers = own;
  return result;
}

std::string Task::read_some(Address address, std::size_t size) const {
  return ask(TOOL_READ, {static_cast<long>(address), static_cast<long>(size)}).bytes;
}

std::string Task::read(Address address, std::size_t size) const {
  std::string bytes = size != 0 ? read_some(address, size) : "";
  if (bytes.size() != size) {
    throw Failure(EFAULT, "");
  }
  return bytes;
}

std::string Task::read_text(Address address) const {
  std::string text = read_some(address, PATH_MAX);
  const std::size_t end = text.find('\0');
  if (end == std::string::npos) {
    throw Failure(text.size() < PATH_MAX ? EFAULT : ENAMETOOLONG, "");
  }
  text.resize(end);
  return text;
}

void Task::write(Address address, std::string_view bytes) const {
  for (std::size_t done = 0; done < bytes.size(); done += TOOL_MOST_BYTES) {
    if (ask(TOOL_WRITE, {static_cast<long>(address + done)}, bytes.substr(done, TOOL_MOST_BYTES))
            .words[0] != 0) {
      throw Failure(EFAULT, "");
    }
  }
}

std::vector<pmusim_region> Task::regions(Address start, Address end) const {
  std::vector<pmusim_region> found;
  while (start < end) {
    const ToolReply reply = ask(TOOL_REGION, {static_cast<long>(start)});
    const auto word = [&](unsigned index) {
      return static_cast<std::uint64_t>(reply.words[index]);
    };
    if (word(1) == 0 || word(0) >= end) {
      break;
    }
    start = std::max(start, word(0));
    const bool is_stack = word(0) <= registers.general[sp] && registers.general[sp] < word(1);
    pmusim_region& region = found.emplace_back(pmusim_region{.start = start,
                                                             .size = std::min(end, word(1)) - start,
                                                             .offset = word(2) + start - word(0),
                                                             .protection = word(3),
                                                             .device = word(4),
                                                             .inode = word(5)});
    std::string label = is_stack && region.inode == 0 ? "[stack]" : reply.bytes;
    // Valgrind lends a page of its own for what the kernel's vDSO would hold.
    if (label.ends_with("/exec-tool")) {
      label = "[vdso]";
      region.device = region.inode = 0;
    }
    label.copy(region.name, sizeof region.name - 1);
    start = word(1);
  }
  return found;
}

}  // namespace pmusim::exec
