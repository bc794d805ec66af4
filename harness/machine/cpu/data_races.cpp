#include "harness/machine/cpu/data_races.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace pmusim {
namespace {

Address word_of(Address address) {
  return address - address % sizeof(std::uint64_t);
}

}  // namespace

void DataRaces::note_standing(const Activation* last) {
  for (const Activation* level = last; level != nullptr; level = level->interrupted) {
    if (level->ignores_races != 0) {
      continue;
    }
    const std::optional<Context::Load> load = level->context.load_ahead();
    if (load && load->is_plain && std::ranges::count(reads_, level, &Read::reader) == 0) {
      // The watch stays, which costs a trap for each later store and changes nothing.
      machine_.driver.image().watch(word_of(load->address));
      reads_.push_back({.load = *load, .cpu = level->cpu, .reader = level});
    }
    const std::optional<Context::Access> store = level->context.store_ahead();
    if (store && std::ranges::count(stores_, level, &StandingStore::writer) == 0) {
      stores_.push_back({level, *store, load.has_value()});
    }
  }
}

void DataRaces::go_on(const Activation& activation) {
  std::erase_if(reads_, [&](const Read& each) { return each.reader == &activation; });
  std::erase_if(stores_, [&](const StandingStore& each) { return each.writer == &activation; });
  const std::optional<Context::Load> load = stores_.empty() || activation.ignores_races != 0
                                                ? std::nullopt
                                                : activation.context.load_ahead();
  for (const StandingStore& store : stores_) {
    if (load && load->is_plain && store.writer->cpu != activation.cpu &&
        load->address < store.access.address + store.access.size &&
        store.access.address < load->address + load->size &&
        std::ranges::count(reads_, store.writer, &Read::writer) == 0) {
      machine_.driver.image().watch(word_of(load->address));
      reads_.push_back({.load = *load, .cpu = activation.cpu, .writer = store.writer});
      activation.context.backtrace(reads_.back().stack);
      reads_.back().found = store.also_loads ? std::optional(value_of(*load)) : std::nullopt;
    }
  }
}

void DataRaces::note_ended(const Activation& activation) {
  std::erase_if(reads_, [&](const Read& each) {
    return each.reader == &activation || each.writer == &activation;
  });
  std::erase_if(stores_, [&](const StandingStore& each) { return each.writer == &activation; });
}

std::uint64_t DataRaces::value_of(const Context::Load& load) const {
  std::uint64_t value = 0;
  machine_.driver.read(load.address, &value, load.size);
  return value;
}

void DataRaces::before_store(const Activation& writer, Address word) {
  for (Read& read : reads_) {
    read.is_at_stake = word_of(read.load.address) == word &&
                       (read.reader != nullptr ? read.cpu != writer.cpu && writer.ignores_races == 0
                                               : read.writer == &writer);
    if (read.is_at_stake) {
      read.value = value_of(read.load);
      writer_ = &writer;
      writer.context.backtrace(writer_stack_);
    }
  }
}

void DataRaces::finish_store() {
  std::erase_if(reads_, [this](const Read& read) {
    std::uint64_t now = 0;
    const bool has_changed = read.is_at_stake &&
                             machine_.driver.read(read.load.address, &now, read.load.size) &&
                             now != read.value && read.found.value_or(read.value) == read.value;
    if (has_changed) {
      report(read);
    }
    // The writer's later stores may be ordered after the load.
    return has_changed || (read.is_at_stake && read.writer != nullptr);
  });
  writer_ = nullptr;
}

bool DataRaces::is_state_of_an_event(Address address) const {
  Driver& driver = machine_.driver;
  const std::optional<Address> offset = driver.image().symbol("pmusim_offset_of_state");
  return offset && machine_.events.find(address - driver.load<Address>(*offset));
}

void DataRaces::report(const Read& read) const {
  const DebugInfo& debug_info = machine_.driver.debug_info();
  std::vector<Address> stack = read.stack;
  if (read.reader != nullptr) {
    read.reader->context.backtrace(stack);
  }
  const SourceFrame& reading = debug_info.telling_frame(stack);
  const SourceFrame& writing = debug_info.telling_frame(writer_stack_);
  // How a stand-in accesses memory says nothing about the kernel's code for which it stands.
  if (reading.is_pmusims_own() != writing.is_pmusims_own()) {
    return;
  }
  if (!read.load.is_unlocked_update && is_state_of_an_event(read.load.address) &&
      machine_.allowances.apply(Allowance::unlocked_state)) {
    return;
  }
  const std::string text = fmt::format("data race: a plain {} in {} meets a write by CPU {} in {}",
                                       read.load.is_unlocked_update ? "read-modify-write" : "read",
                                       reading.function, writer_->cpu, writing.function);
  machine_.emit(read.cpu, record::Trouble{.kind = record::Trouble::Kind::race,
                                          .text = text,
                                          .backtrace = stack,
                                          .changed = writer_stack_});
}

void DataRaces::abandon() {
  reads_.clear();
  stores_.clear();
  writer_ = nullptr;
}

}  // namespace pmusim
