#include "harness/oracle/checks/direct_checks.h"

#include <fmt/format.h>

namespace pmusim::checks {

void TimeExact::on(Witness& witness, const record::TimeRead& time) {
  if (!time.truth.holds(time.nanoseconds)) {
    witness.report({Check::time_exact, time.event,
                    fmt::format("{}'s {}{} is {} ns, but the truth is {}", witness.name(time.event),
                                time.is_running_time ? "time_running" : "time_enabled",
                                time.is_from_page ? " in its page" : "", time.nanoseconds,
                                range_text(time.truth))});
  }
}

void HeadMonotonic::on(Witness& witness, const record::HeadStored& store) {
  if (store.after < store.before) {
    witness.report({.check = Check::head_monotonic,
                    .event = store.event,
                    .message = fmt::format("the head of {}'s ring moved back from {} to {}",
                                           witness.name(store.event), store.before, store.after),
                    .site = store.site});
  }
}

void UserRead::on(Witness& witness, const record::ValueRead& read) {
  if (read.is_from_page && !(read.value && read.truth.holds(*read.value))) {
    const std::string result = read.value ? "returned " + count_text(*read.value) : "faulted";
    witness.report({Check::user_read, read.event,
                    fmt::format("the RDPMC loop on {}'s page {}, but the truth is {}",
                                witness.name(read.event), result, range_text(read.truth)),
                    read.value, read.truth.high});
  }
}

void NoTrouble::on(Witness& witness, const record::Trouble& trouble) {
  using Kind = record::Trouble::Kind;
  const Check check = trouble.kind == Kind::warning ? Check::no_warn
                      : trouble.kind == Kind::crash ? Check::no_crash
                      : trouble.kind == Kind::leak  ? Check::no_leak
                      : trouble.kind == Kind::race  ? Check::no_race
                      : trouble.kind == Kind::hang  ? Check::no_hang
                                                    : Check::no_unknown_nmi;
  witness.report({.check = check,
                  .message = std::string(trouble.text),
                  .backtrace = {trouble.backtrace.begin(), trouble.backtrace.end()},
                  .allocated = {trouble.allocated.begin(), trouble.allocated.end()},
                  .freed = {trouble.freed.begin(), trouble.freed.end()},
                  .changed = {trouble.changed.begin(), trouble.changed.end()}});
}

void NoExposure::on(Witness& witness, const record::Exposed& exposed) {
  const std::string& name = witness.name(exposed.event);
  switch (exposed.kind) {
    case record::Exposed::Kind::uninitialised:
      return witness.report({Check::no_uninit, exposed.event,
                             fmt::format("{} of {} is uninitialised memory", exposed.where, name)});
    case record::Exposed::Kind::kernel_address:
      return witness.report({Check::no_disclosure, exposed.event,
                             fmt::format("{} of {}, which excludes the kernel, is a kernel address",
                                         exposed.where, name)});
    case record::Exposed::Kind::count:
      return witness.report(
          {Check::no_disclosure, exposed.event,
           fmt::format("{} still holds what {} counted, and another task may read it with RDPMC",
                       exposed.where, name)});
    case record::Exposed::Kind::permission:
      return witness.report(
          {Check::no_disclosure, exposed.event,
           fmt::format("a user without privileges may watch {} with {}", exposed.where, name)});
  }
}

void Inheritance::on(Witness& witness, const record::Misinherited& wrong) {
  witness.report({Check::inheritance, wrong.event,
                  fmt::format("{} {}", witness.name(wrong.event), wrong.flaw)});
}

void NoExposure::on(Witness& witness, const record::RegisterAccess& access) {
  // The lower half of a counter's value can be anything, so it does not tell by itself.
  if (access.instruction == record::RegisterAccess::Instruction::wrmsr && access.site != 0 &&
      (access.value >> 32 == record::kUninitialisedWord ||
       access.value == record::kUninitialisedWord)) {
    witness.report(
        {.check = Check::no_uninit,
         .message = fmt::format("uninitialised memory is written to MSR {:#x}", access.address),
         .site = access.site});
  }
}

void RecordFormat::on(Witness& witness, const record::Malformed& malformed) {
  witness.report(
      {malformed.is_wrong_value ? Check::sample_fields : Check::record_format, malformed.event,
       fmt::format("{} of {} {}", malformed.what, witness.name(malformed.event), malformed.flaw)});
}

void Expect::on(Witness& witness, const record::Unexpected& unexpected) {
  witness.report({Check::expect, unexpected.event, std::string(unexpected.text)});
}

}  // namespace pmusim::checks
