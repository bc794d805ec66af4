#include "harness/scenario/action_reader.h"

#include <fmt/core.h>

#include <limits>

#include "harness/scenario/values.h"
#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// harness/drivers/none/none.c makes this range usable.
constexpr std::uint64_t kScratchStart = 0x5000'0000;
constexpr std::uint64_t kScratchEnd = 0x5010'0000;

std::uint32_t narrow_number(const Text& text) {
  const std::uint64_t number = parse_number(text.text, text.place);
  if (number > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(text.place, in_quotes(text.text) + " does not fit in 32 bits");
  }
  return number;
}

std::uint32_t apic_offset(const Text& name) {
  constexpr auto kRegisters = std::to_array<Word<std::uint32_t>>({{"LVTPC", 0x340}});
  return require_word(kRegisters, {upper_case(name.text), name.place}, "APIC register").value;
}

std::uint32_t scratch_address(const Text& text) {
  const std::uint64_t address = parse_number(text.text, text.place);
  if (address < kScratchStart || address > kScratchEnd - sizeof(std::uint64_t)) {
    throw InputError(text.place,
                     fmt::format("the word at {:#x} is not in scratch memory, {:#x} to {:#x}",
                                 address, kScratchStart, kScratchEnd - 1));
  }
  return address;
}

void read_cpuid_place(step::Expect::Entry& entry) {
  constexpr auto kWords =
      std::to_array<Word<unsigned>>({{"eax", 0}, {"ebx", 1}, {"ecx", 2}, {"edx", 3}});
  const Place& place = entry.detail.place;
  const std::vector<std::string_view> parts = split(entry.detail.text, '.');
  if (parts.size() != 3) {
    throw InputError(place, "expected LEAF.SUBLEAF.REGISTER, as in cpuid.0xa.0.eax");
  }
  entry.address = narrow_number({std::string(parts[0]), place});
  entry.subleaf = narrow_number({std::string(parts[1]), place});
  entry.cpuid_word = require_word(kWords, {lower_case(parts[2]), place}, "register").value;
}

}  // namespace

Step::Action read_rdmsr(const Node& value, const References& /*references*/) {
  return step::Probe{step::Probe::Kind::rdmsr, {{text_of(value, "a register's name")}}};
}

Step::Action read_rdpmc(const Node& value, const References& references) {
  if (references.events.find(value.text) || value.text.find_first_of("0123456789") != 0) {
    return step::Call{step::Call::Kind::rdpmc, references.events.require(value)};
  }
  const Text index = text_of(value, "a counter's index");
  return step::Probe{step::Probe::Kind::rdpmc, {{index, narrow_number(index)}}};
}

Step::Action read_apic(const Node& value, const References& /*references*/) {
  step::Probe probe{step::Probe::Kind::write_apic};
  for (const auto& [key, item] : some_entries_of(value, "'apic'")) {
    const Text name = text_of(key, "a register's name");
    probe.entries.push_back({name, apic_offset(name), narrow_number(text_of(item, "a number"))});
  }
  return probe;
}

Step::Action read_poke(const Node& value, const References& /*references*/) {
  step::Probe probe{step::Probe::Kind::poke};
  for (const auto& [key, item] : some_entries_of(value, "'poke'")) {
    const Text address = text_of(key, "an address");
    probe.entries.push_back({address, scratch_address(address), number_of(item)});
  }
  return probe;
}

void read_probed_place(step::Expect::Entry& entry) {
  if (entry.subject == step::Expect::Subject::cpuid) {
    read_cpuid_place(entry);
  } else if (entry.subject == step::Expect::Subject::apic) {
    entry.address = apic_offset(entry.detail);
  } else if (entry.subject == step::Expect::Subject::memory) {
    entry.address = scratch_address(entry.detail);
  }
}

}  // namespace pmusim
