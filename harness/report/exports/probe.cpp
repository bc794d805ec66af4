#include "harness/report/exports/probe.h"

#include "harness/records/excess.h"
#include "model/intel/pebs_buffer.h"
#include "model/platform/msr_names.h"

namespace pmusim::exports {
namespace {

std::optional<std::uint32_t> register_named(const Setup& setup, std::string_view name) {
  const std::vector<std::uint32_t> addresses = model::msr_addresses(setup.profile, name);
  return addresses.empty() ? std::nullopt : std::optional(addresses.front());
}

}  // namespace

Probe::Probe(const Run& run)
    : platform_(run.machine.platform()),
      driver_(run.driver),
      status_(register_named(run.setup, "GLOBAL_STATUS")),
      control_(register_named(run.setup, run.setup.profile.vendor == model::Vendor::intel
                                             ? "GLOBAL_CTRL"
                                             : "GLOBAL_CTL")),
      ds_area_(register_named(run.setup, "DS_AREA")),
      pebs_index_(register_named(run.setup, "PEBS_INDEX")) {}

std::uint64_t Probe::peek(unsigned cpu, Register address) const {
  return address ? platform_.peek_msr(cpu, *address).value_or(0) : 0;
}

PebsFill Probe::pebs_fill(unsigned cpu) const {
  if (const std::uint64_t index = peek(cpu, pebs_index_); index != 0) {
    return {model::intel::write_offset(index), model::intel::threshold_offset(index).value_or(0)};
  }
  const std::uint64_t area = peek(cpu, ds_area_);
  if (area == 0) {
    return {};
  }
  const auto buffer =
      driver_.load<model::intel::BufferFields>(area + model::intel::kBufferFieldsOffset);
  return {excess(buffer.index, buffer.base), excess(buffer.threshold, buffer.base)};
}

}  // namespace pmusim::exports
