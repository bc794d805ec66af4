#include "model/rdt/monitor.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/bus.h"

namespace pmusim::model::rdt {
namespace {

constexpr std::uint64_t kError = bit(63);
constexpr std::uint64_t kUnavailable = bit(62);

Pace pace_of(Event event, const Work& work) {
  return {{.signal = signal_of(event), .user = true, .kernel = true}, 0, work};
}

// AMD's bit 31 asks for an extended event, of which the model has none.
std::uint64_t event_select_bits(Vendor vendor) {
  return bits(7, 0) | (vendor == Vendor::amd ? bits(43, 31) : bits(41, 32));
}

}  // namespace

Monitor::Monitor(const sc_core::sc_module_name& name, const Environment& environment,
                 Timebase& timebase)
    : sc_module(name), environment_(environment), timebase_(timebase) {
  msrs.register_b_transport(this, &Monitor::access);
  msrs.register_transport_dbg(this, &Monitor::peek);
}

void Monitor::access(int cpu, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const Access by{static_cast<unsigned>(cpu), timebase_.cycle_at(delay)};
  catch_up(by.now);
  serve_register<std::uint64_t>(
      payload, [&](std::uint32_t address) { return read(by, address); },
      [&](std::uint32_t address, std::uint64_t value) { return write(by, address, value); });
}

unsigned Monitor::peek(int cpu, tlm::tlm_generic_payload& payload) {
  const Access by{static_cast<unsigned>(cpu), timebase_.now(), true};
  catch_up(by.now);
  return serve_read_only<std::uint64_t>(payload,
                                        [&](std::uint32_t address) { return read(by, address); });
}

std::uint64_t Monitor::read_counter(const Access& by) {
  const auto& [cpu, now, is_debug] = by;
  const Features& features = state.features;
  const std::uint64_t select = state.threads[cpu].event_select;
  if (!has_bit(features.events, field(select, 31, 0)) || field(select, 63, 32) >= features.rmids) {
    return kError;
  }
  const DomainRmid selected = in_domain(cpu, field(select, 63, 32));
  const auto event = static_cast<Event>(field(select, 7, 0));
  if (event == Event::occupancy) {
    return state.rmids.occupancy(selected, now) / features.bytes_per_unit;
  }
  const auto units = state.rmids.units(selected, event, features.bytes_per_unit);
  if (!is_debug) {
    state.rmids.note_read(selected, event);
  }
  return units ? field(*units, features.width - 1, 0) : kUnavailable;
}

bool Monitor::select_event(const Access& by, std::uint64_t value) {
  if ((value & ~event_select_bits(environment_.profile->vendor)) != 0) {
    return false;
  }
  state.threads[by.cpu].event_select = value;
  return true;
}

bool Monitor::associate(const Access& by, std::uint64_t value) {
  if (field(value, 31, 0) >= state.features.rmids) {
    return false;
  }
  state.rmids.unload(in_domain(by.cpu, rmid(by.cpu)), by.now);
  state.threads[by.cpu].association = value;
  state.rmids.load(in_domain(by.cpu, rmid(by.cpu)), by.now);
  return true;
}

void Monitor::start_feed(unsigned cpu, const Work& work, Cycle start, Cycle end) {
  if (std::any_of(work.rates.begin(), work.rates.begin() + work.rate_count,
                  [](const Rate& rate) { return rate.signal.unit == Unit::rdt; })) {
    allocate();
    state.feeds.push_back({cpu, start, end, work.phase, pace_of(Event::total, work),
                           pace_of(Event::local, work), pace_of(Event::occupancy, work)});
  }
}

void Monitor::stop_feed(unsigned cpu, Cycle at) {
  const auto feed = std::find_if(state.feeds.begin(), state.feeds.end(),
                                 [cpu](const Feed& each) { return each.cpu == cpu; });
  if (feed != state.feeds.end()) {
    charge(*feed, at);
    state.feeds.erase(feed);
  }
}

std::uint16_t Monitor::rmid(unsigned cpu) const {
  return state.threads.empty() ? 0 : field(state.threads.at(cpu).association, 15, 0);
}

Traffic Monitor::traffic(unsigned cpu) {
  if (state.threads.empty()) {
    return {};
  }
  catch_up(timebase_.now());
  return state.threads.at(cpu).traffic;
}

const RmidTable& Monitor::rmids() {
  if (!state.threads.empty()) {
    catch_up(timebase_.now());
  }
  return state.rmids;
}

DomainRmid Monitor::in_domain(unsigned cpu, unsigned rmid) const {
  return {cpu / environment_.profile->threads_per_l3, rmid};
}

void Monitor::allocate() {
  if (state.threads.empty()) {
    state.threads.resize(state.cpus);
    state.rmids = RmidTable(environment_, state.cpus);
  }
}

void Monitor::catch_up(Cycle cycle) {
  allocate();
  for (Feed& feed : state.feeds) {
    charge(feed, cycle);
  }
}

void Monitor::charge(Feed& feed, Cycle until) {
  const Cycle cycles = std::clamp(until, feed.from, feed.end) - feed.from;
  Traffic moved;
  moved.local = feed.local.over(feed.phase, cycles);
  moved.total = feed.remote.over(feed.phase, cycles) + moved.local;
  moved.filled = feed.fills.over(feed.phase, cycles);
  feed.from += cycles;
  feed.phase += cycles;
  state.threads[feed.cpu].traffic += moved;
  state.rmids.charge(in_domain(feed.cpu, rmid(feed.cpu)), moved);
}

}  // namespace pmusim::model::rdt
