#include "harness/programs/server/program_calls.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <utility>

#include "harness/programs/server/refusal.h"
#include "harness/support/strings.h"

namespace pmusim::capi {
namespace {

pmusim_settings space_of(const Message& request) {
  return request.words[0] != 0 ? PMUSIM_SYSFS : PMUSIM_SYSCTL;
}

}  // namespace

ProgramCalls::ProgramCalls(Session& session, ProgramEvents& events)
    : session_(session), events_(events) {
  if (session.is_for_exec) {
    session.listen(*this);
  }
}

void ProgramCalls::take(const record::Stamp& /*stamp*/, const record::Record& record) {
  const auto send = [this](const SentSignal& signal) {
    // Signals merge, so a storm of them loses nothing by this.
    if (signals_.size() + sizeof signal <= kMostMessageBytes) {
      signals_.append(reinterpret_cast<const char*>(&signal), sizeof signal);
    }
  };
  if (const auto* trap = std::get_if<record::Trapped>(&record)) {
    send({.pid = trap->pid, .address = trap->address, .type = trap->type, .data = trap->data});
  } else if (const auto* sigio = std::get_if<record::Notified>(&record)) {
    send({.event = events_.descriptor_of(sigio->event), .code = sigio->code});
  }
  wakeups_ += std::holds_alternative<record::Woken>(record) ? 1 : 0;
}

Message ProgramCalls::reply_with(Outlook outlook) {
  outlook.wakeups = wakeups_;
  return {.words = std::bit_cast<Words>(outlook), .bytes = std::exchange(signals_, {})};
}

Message ProgramCalls::run(const Message& request) {
  static_assert(offsetof(model::Registers, retired_ip) == sizeof(pmusim_registers));
  const auto instructions = static_cast<std::uint64_t>(request.words[0]);
  request.bytes.copy(reinterpret_cast<char*>(&registers_), sizeof registers_);
  taken_.clear();
  for (std::size_t at = sizeof registers_; at < request.bytes.size(); at += sizeof(TakenBranch)) {
    TakenBranch branch{};
    request.bytes.copy(reinterpret_cast<char*>(&branch), sizeof branch, at);
    taken_.push_back({branch.from, branch.to,
                      static_cast<model::BranchKind>(std::min<std::uint64_t>(
                          branch.kind, static_cast<unsigned>(model::BranchKind::ret)))});
  }
  events_.forget_memory();
  Outlook outlook{};
  const std::string text =
      fmt::format("run: {} instructions, to {:#x}", instructions, registers_.ip);
  session_.call(text, [&](const StepContext& context) {
    Driver& driver = session_.driver();
    driver.write(context.buffer(), &registers_, sizeof(pmusim_registers));
    driver.ask(context.cpu, context.entries().set_registers,
               {Placement::pid(session_.caller), context.buffer()});
    if (instructions > 0) {
      model::Work work = stream_.next(context.cpu, instructions, request.words[1]);
      work.registers = &registers_;
      work.branches.real = taken_;
      context.workload.run(context.cpu, work);
    }
    outlook = stream_.outlook(context.cpu, context.workload.take_clock_interrupts(context.cpu));
    if (session_.platform().records_branches(context.cpu)) {
      // So many fit in one message.
      constexpr std::int64_t kMostBranches = 2048;
      outlook.branches = std::min(outlook.branches, kMostBranches);
      outlook.care = 2;
    }
  });
  return reply_with(outlook);
}

Message ProgramCalls::sleep(const Message& request) {
  session_.call(
      fmt::format("idle until cycle {}", request.words[0]),
      [&](const StepContext& context) { context.workload.sleep_until(request.words[0]); });
  return reply_with({.now = static_cast<std::int64_t>(session_.platform().now())});
}

Message ProgramCalls::cpuid(const Message& request) {
  const unsigned cpu = session_.machine().view().placement.last_cpu(session_.caller);
  const auto [a, b, c, d] = session_.platform().cpuid(cpu, request.words[0], request.words[1]);
  return {.words = {a, b, c, d}};
}

Message ProgramCalls::settings(const Message& request) {
  Message reply;
  session_.call("read all settings", [&](const StepContext& context) {
    const std::vector<std::string> names = context.settings.list(context.cpu, space_of(request));
    for (std::size_t next = request.words[1]; next < names.size(); ++next) {
      // A file holds at most a page.
      if (reply.bytes.size() > kMostMessageBytes - (8U << 10)) {
        reply.words[0] = static_cast<std::int64_t>(next);
        return;
      }
      const std::string& name = names[next];
      if (const auto text = context.settings.try_read(context.cpu, space_of(request), name)) {
        reply.bytes += name + '\0' + *text + '\0';
      }
    }
  });
  return reply;
}

Message ProgramCalls::set(const Message& request) {
  const std::size_t end = request.bytes.find('\0');
  const Setting setting{{request.bytes.substr(0, end)}, {request.bytes.substr(end + 1)}};
  session_.call("set: " + printable(setting.name.text), [&](const StepContext& context) {
    unless_refused(context.settings.write(context.cpu, space_of(request), setting), "write");
  });
  return {};
}

}  // namespace pmusim::capi
