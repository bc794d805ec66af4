#include "harness/search/hunt/event_generator.h"

#include <algorithm>
#include <array>

namespace pmusim::hunt {
namespace {

// The plain ones come first, then `read`, and then the rich ones. Those that the machine does not
// model are missing.
constexpr std::size_t kPlainSampleTypes = 7;
constexpr auto kSampleTypes = std::to_array<SampleType>({
    {"tid"},
    {"time"},
    {"cpu"},
    {"period"},
    {"id"},
    {"identifier"},
    {"stream_id"},
    {"read"},
    {"addr"},
    {"data_src"},
    {"weight"},
    {"weight_struct"},
    {"transaction"},
    {"callchain"},
    {"raw"},
    {"regs_intr", {"sample_regs_intr", 0x1ff}},
    {"regs_user", {"sample_regs_user", 0x1ff}},
});

constexpr auto kAttributes = std::to_array<Attribute>({
    {"wakeup_events"},
    {"wakeup_events", 3},
    {"watermark"},
    {"context_switch"},
    {"sample_id_all"},
    {"exclude_guest"},
});

}  // namespace

std::span<const SampleType> sample_types() {
  return kSampleTypes;
}

std::span<const SampleType> rich_sample_types() {
  return sample_types().subspan(kPlainSampleTypes + 1);
}

std::span<const Attribute> event_attributes() {
  return kAttributes;
}

void add_sample_type(TestEvent& event, const SampleType& type) {
  event.sample.insert(type.name);
  if (!type.needs.name.empty()) {
    event.attributes[type.needs.name] = type.needs.value;
  }
}

void add_attribute(TestEvent& event, const Attribute& attribute) {
  event.attributes[attribute.name] = attribute.value;
}

TestEvent EventGenerator::invent() {
  TestEvent event{.name = test_.unused_letter()};
  draw_place(event);
  draw_source(event);
  draw_sampling(event);
  draw_sample(event);
  draw_attributes(event);
  draw_start(event);
  return event;
}

void EventGenerator::redraw_an_aspect(TestEvent& event) {
  (this->*random_.one_of({&EventGenerator::draw_place, &EventGenerator::draw_source,
                          &EventGenerator::draw_sampling, &EventGenerator::draw_sample,
                          &EventGenerator::draw_attributes, &EventGenerator::draw_start}))(event);
}

void EventGenerator::draw_place(TestEvent& event) {
  using Binding = TestEvent::Binding;
  event.leader.reset();
  event.cpu = random_.chance(60) ? 0 : random_.below(test_.cpus());
  event.task = random_.below(test_.tasks);
  event.binding = !uses(Trait::tasks, 55) ? Binding::cpu
                  : random_.chance(85)    ? Binding::task
                                          : Binding::both;
  event.priority = uses(Trait::priorities, 40) ? random_.one_of({"D", "D", "e", "W"}) : "";
  const bool wants_group = uses(Trait::groups, 60) || uses(Trait::topdown, 50);
  if (wants_group && !test_.events.empty()) {
    const TestEvent& other = random_.among(test_.events);
    event.leader = other.leader.value_or(other.name);
    event.cpu = other.cpu;
  }
}

const Source* EventGenerator::draw_core_source(const CoreSources& core, bool is_precise) {
  if (uses(Trait::listed_events, 50) && !core.listed.empty()) {
    return &random_.among(!is_precise && random_.chance(20) ? core.generic : core.listed);
  }
  if (is_precise && !core.memory.empty() && uses(Trait::rich_samples, 15)) {
    return &random_.among(core.memory);
  }
  const Source* source = &random_.among(core.common);
  for (int tries = 0; tries < 3 && is_precise && !source->can_be_precise; ++tries) {
    source = &random_.among(core.common);
  }
  return source;
}

void EventGenerator::draw_source(TestEvent& event) {
  const CoreSources& core = catalog_.cores[test_.core_types[event.cpu % test_.cpus()]];
  const TestEvent* leader = event.leader ? test_.find(*event.leader) : nullptr;
  const bool is_precise = uses(Trait::precise, 60);
  if (uses(Trait::topdown, 70) && !core.topdown.empty()) {
    const bool is_metric = leader != nullptr && leader->is(Source::Kind::slots);
    event.source = &core.topdown[is_metric ? random_.between(1, core.topdown.size() - 1) : 0];
  } else if (uses(Trait::uncore, 80) && !catalog_.uncore.empty()) {
    const auto same = std::ranges::find_if(
        test_.events, [](const TestEvent& other) { return other.is(Source::Kind::uncore); });
    event.source = same != test_.events.end() && random_.chance(50)
                       ? same->source
                       : &random_.among(catalog_.uncore);
  } else if (uses(Trait::software, 35)) {
    event.source = &random_.among(catalog_.software);
  } else if (uses(Trait::clocks, 35)) {
    event.source = &random_.among(catalog_.clocks);
  } else {
    event.source = draw_core_source(core, is_precise);
  }
  event.precise = is_precise ? random_.one_of({1, 2, 2, 2, 2, 2, 3}) : 0;
  const bool is_any_ring = event.is(Source::Kind::scheduling) || event.is(Source::Kind::clock);
  event.rings = is_any_ring                    ? ""
                : uses(Trait::kernel_mode, 60) ? random_.one_of({"", "", "k"})
                                               : "u";
  event.terms = uses(Trait::count_masks, 50)
                    ? random_.one_of({",cmask=1", ",cmask=2", ",cmask=1,inv", ",cmask=1,edge"})
                    : "";
  event.reload_mask = uses(Trait::auto_reload, 80) ? random_.between(1, 7) : 0;
}

std::uint64_t EventGenerator::draw_rate(const TestEvent& event) {
  if (event.is_frequency) {
    return random_.one_of({1, 100, 1000, 1000, 4000, 25'000});
  }
  if (event.is(Source::Kind::clock)) {
    return random_.one_of({10'000, 100'000, 400'000, 1'500'000});
  }
  if (!event.source->is_hardware()) {
    return random_.one_of({1, 1, 2, 10});
  }
  if (uses(Trait::extremes, 50)) {
    const std::uint64_t power = std::uint64_t{1} << random_.one_of({1, 2, 5, 7, 31, 32, 47, 48});
    return power - 1 + random_.below(3);
  }
  if (event.source->counts_driver_code && event.rings != "u") {
    return 300 + random_.magnitude(17);
  }
  return random_.one_of({100, 200, 1000, 1000, 2003, 20'000, 100'000});
}

void EventGenerator::draw_sampling(TestEvent& event) {
  const bool samples =
      event.precise > 0 || (test_.has(Trait::sampling) && !uses(Trait::counting, 40));
  event.is_frequency = uses(Trait::frequency, 50);
  event.rate = samples ? draw_rate(event) : 0;
  event.pages = uses(Trait::small_rings, 60) ? random_.one_of({1, 1, 2}) : 0;
}

void EventGenerator::draw_sample(TestEvent& event) {
  event.sample = {"ip"};
  for (const SampleType& type : kSampleTypes) {
    event.attributes.erase(type.needs.name);
  }
  while (random_.chance(40)) {
    add_sample_type(event, kSampleTypes[random_.below(kPlainSampleTypes)]);
  }
  if (uses(Trait::group_reads, 60)) {
    event.sample.insert("read");
  }
  while (uses(Trait::rich_samples, 55)) {
    const std::span<const SampleType> rich = rich_sample_types();
    add_sample_type(event, random_.among(rich));
  }
}

void EventGenerator::draw_attributes(TestEvent& event) {
  for (const Attribute& attribute : kAttributes) {
    event.attributes.erase(attribute.name);
  }
  while (uses(Trait::attributes, 60)) {
    add_attribute(event, random_.among(kAttributes));
  }
}

void EventGenerator::draw_start(TestEvent& event) {
  event.start = uses(Trait::open_and_close, 25) ? Event::Start::closed
                : uses(Trait::toggles, 15)      ? Event::Start::disabled
                                                : Event::Start::enabled;
}

}  // namespace pmusim::hunt
