#include "harness/scenario/event_terms.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/scenario/generic_events.h"
#include "harness/scenario/limits.h"
#include "harness/scenario/word_table.h"
#include "harness/support/number.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Terms that only set an attr field. Without a value they mean 1.
constexpr auto kAttributeTerms = std::to_array<Word<std::string_view>>({
    {"config", "config"},
    {"config1", "config1"},
    {"config2", "config2"},
    {"config3", "config3"},
    {"config4", "config4"},
    {"inherit", "inherit"},
    {"overwrite", "write_backward"},
    {"max-stack", "sample_max_stack"},
    {"aux-output", "aux_output"},
    {"aux-sample-size", "aux_sample_size"},
    {"stack-size", "sample_stack_user"},
});

// Terms that steer the perf tool, or that it expands in ways of its own.
constexpr auto kToolTerms =
    std::to_array<std::string_view>({"nr", "percore", "metric-id", "ratio-to-prev"});

constexpr auto kAuxActions = std::to_array<Word<std::string_view>>(
    {{"start-paused", "aux_start_paused"}, {"pause", "aux_pause"}, {"resume", "aux_resume"}});

// The bits of branch_sample_type, by the names of `perf record -j`.
constexpr auto kBranchTypes = std::to_array<Word<unsigned>>(
    {{"u", 0},          {"k", 1},          {"hv", 2},        {"any", 3},   {"any_call", 4},
     {"any_ret", 5},    {"ind_call", 6},   {"abort_tx", 7},  {"in_tx", 8}, {"no_tx", 9},
     {"cond", 10},      {"stack", 11},     {"ind_jmp", 12},  {"call", 13}, {"no_flags", 14},
     {"no_cycles", 15}, {"save_type", 16}, {"hw_index", 17}, {"priv", 18}, {"counter", 19}});

std::optional<std::uint64_t> raw_config(const Text& name) {
  const std::string word = lower_case(name.text);
  if (!word.starts_with('r')) {
    return std::nullopt;
  }
  const std::string digits = word.substr(word.starts_with("r0x") ? 3 : 1);
  if (digits.empty() || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return std::nullopt;
  }
  return parse_number("0x" + digits, name.place);
}

bool is_clock_event(const perf_event_attr& attr) {
  return attr.type == PERF_TYPE_SOFTWARE &&
         (attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

const Text& term_value(const Text& name, const std::optional<Text>& value) {
  if (!value) {
    throw InputError(name.place, fmt::format("the term '{}' needs a value", name.text));
  }
  return *value;
}

std::uint64_t term_number(const std::optional<Text>& value) {
  return value ? parse_number(value->text, value->place) : 1;
}

void apply_call_graph(Event& event, const Text& mode) {
  constexpr auto kModes = std::to_array<Word<std::uint64_t>>(
      {{"fp", PERF_SAMPLE_CALLCHAIN},
       {"dwarf", PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER},
       {"lbr", PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK},
       {"no", 0}});
  constexpr std::uint64_t kGeneralRegisters = 0xff0fff;
  constexpr std::uint32_t kDefaultStackBytes = 8192;
  perf_event_attr& attr = event.attributes.attr;
  const std::uint64_t fields = require_word(kModes, mode, "call-graph mode").value;
  attr.sample_type |= fields;
  if ((fields & PERF_SAMPLE_STACK_USER) != 0) {
    attr.sample_regs_user = kGeneralRegisters;
    attr.sample_stack_user =
        attr.sample_stack_user != 0 ? attr.sample_stack_user : kDefaultStackBytes;
    attr.exclude_callchain_user = 1;
  } else if ((fields & PERF_SAMPLE_BRANCH_STACK) != 0) {
    attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
                              PERF_SAMPLE_BRANCH_NO_CYCLES | PERF_SAMPLE_BRANCH_NO_FLAGS;
  }
}

void apply_branch_type(perf_event_attr& attr, const Text& types) {
  if (types.text == "no") {
    return;
  }
  attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
  for (const std::string_view name : split(types.text, ',')) {
    attr.branch_sample_type |=
        1ULL << require_word(kBranchTypes, {lower_case(name), types.place}, "branch type").value;
  }
  if ((attr.branch_sample_type & ~std::uint64_t{PERF_SAMPLE_BRANCH_PLM_ALL}) == 0) {
    attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;
  }
}

bool apply_perf_term(Event& event, const Text& name, const std::optional<Text>& value) {
  const std::string& word = name.text;
  if (const auto* term = find_word(kAttributeTerms, word)) {
    set_attribute(event.attributes, {std::string(term->value), name.place}, term_number(value));
  } else if (word == "period" || word == "freq") {
    apply_sampling_rate(event, name, term_value(name, value));
  } else if (word == "name") {
    event.name = term_value(name, value).text;
  } else if (word == "cpu") {
    const std::uint64_t cpu = term_number(term_value(name, value));
    kCpuLimit.enforce(cpu, name.place);
    event.cpu = cpu;
  } else if (word == "time") {
    event.attributes.attr.sample_type |= term_number(value) != 0 ? PERF_SAMPLE_TIME : 0;
  } else if (word == "call-graph") {
    apply_call_graph(event, term_value(name, value));
  } else if (word == "branch_type") {
    apply_branch_type(event.attributes.attr, term_value(name, value));
  } else if (word == "aux-action") {
    const auto action = require_word(kAuxActions, term_value(name, value), "aux-action");
    set_attribute(event.attributes, {std::string(action.value), name.place}, 1);
  } else if (word == "no-inherit") {
    event.attributes.attr.inherit = term_number(value) == 0;
  } else if (word == "no-overwrite") {
    event.attributes.attr.write_backward = term_number(value) == 0;
  } else {
    return false;
  }
  return true;
}

void check_modifiers(const Text& letters) {
  for (std::size_t i = 0; i < letters.text.size(); ++i) {
    const char letter = letters.text[i];
    const Place place{letters.place.file, letters.place.line, letters.place.column + int(i)};
    if (kModifiers.find(letter) == std::string_view::npos) {
      throw InputError(
          place, fmt::format("unknown modifier in {}; expected letters of {}, whose case matters",
                             in_quotes(letters.text), kModifiers));
    }
    if (letter != 'p' && letters.text.find(letter) < i) {
      throw InputError(place, fmt::format("the modifier '{}' is repeated", letter));
    }
  }
}

// The first of u, k and h excludes the other levels, and each further one lets its level back in.
// G and H work the same way.
void apply_exclusions(perf_event_attr& attr, std::string_view letters) {
  const auto lacks = [&](char letter) { return letters.find(letter) == std::string_view::npos; };
  if (letters.find_first_of("ukh") != std::string_view::npos) {
    const bool is_first = !attr.exclude_user && !attr.exclude_kernel && !attr.exclude_hv;
    attr.exclude_user = (is_first || attr.exclude_user) && lacks('u');
    attr.exclude_kernel = (is_first || attr.exclude_kernel) && lacks('k');
    attr.exclude_hv = (is_first || attr.exclude_hv) && lacks('h');
  }
  if (letters.find_first_of("GH") != std::string_view::npos) {
    const bool is_first = !attr.exclude_guest && !attr.exclude_host;
    attr.exclude_guest = (is_first || attr.exclude_guest) && lacks('G');
    attr.exclude_host = (is_first || attr.exclude_host) && lacks('H');
  }
  attr.exclude_idle |= !lacks('I');
}

}  // namespace

bool apply_event_name(Event& event, const Text& name) {
  std::optional<GenericEvent> found = find_generic_event(name.text);
  if (const auto config = raw_config(name)) {
    found = {PERF_TYPE_RAW, *config};
  }
  if (found) {
    event.attributes.attr.type = found->type;
    event.attributes.attr.config = found->config;
  }
  return found.has_value();
}

void apply_term(Event& event, const Text& name, const std::optional<Text>& value) {
  const Text plain{lower_case(name.text), name.place};
  if (apply_perf_term(event, plain, value)) {
    return;
  }
  if (std::find(kToolTerms.begin(), kToolTerms.end(), plain.text) != kToolTerms.end()) {
    throw InputError(name.place, fmt::format("the term '{}' is not supported; set the fields it "
                                             "stands for with 'sample' and 'attr'",
                                             name.text));
  }
  if (event.pmu.text.empty() && !event.named_only) {
    std::vector<std::string> valid = words_of(kAttributeTerms);
    valid.insert(valid.begin(), {"period", "freq", "name", "cpu", "time", "call-graph"});
    throw InputError(name.place, unknown_word("term for a generic or raw event", name.text, valid));
  }
  // `read` is also r followed by hex digits, but it is the name of some PMUs' event.
  const auto config = value || plain.text == "read" ? std::nullopt : raw_config(name);
  if (config) {
    event.attributes.attr.config = *config;
  } else {
    event.terms.push_back({name, value ? std::optional(term_number(value)) : std::nullopt});
  }
}

void apply_sampling_rate(Event& event, const Text& name, const Text& value) {
  perf_event_attr& attr = event.attributes.attr;
  if (event.is_sampling()) {
    throw InputError(name.place, "the event has a period or freq already");
  }
  const bool is_frequency = name.text == "freq";
  attr.sample_period = !is_frequency && is_clock_event(attr)
                           ? parse_duration(value.text, value.place).amount
                           : parse_number(value.text, value.place);
  attr.freq = is_frequency && event.is_sampling();
}

void apply_modifiers(Event& event, const Text& letters, ModifierTarget target) {
  check_modifiers(letters);
  const auto times = [&](char letter) {
    return std::count(letters.text.begin(), letters.text.end(), letter);
  };
  perf_event_attr& attr = event.attributes.attr;
  apply_exclusions(attr, letters.text);
  if (attr.precise_ip + times('p') > 3) {
    throw InputError(letters.place, "too many 'p' modifiers; the most precise level is ppp");
  }
  attr.precise_ip += times('p');
  event.most_precise |= times('P') > 0;
  event.weak_group |= times('W') > 0;
  event.keeps_place |= times('X') > 0;
  // `b` and `R` choose how `perf stat` gathers its values, and set no field.
  if (target == ModifierTarget::event || event.is_sampling()) {
    attr.sample_type |= times('S') > 0 ? PERF_SAMPLE_READ : 0;
  }
  if (target == ModifierTarget::event) {
    attr.pinned |= times('D');
    attr.exclusive |= times('e');
  }
}

}  // namespace pmusim
