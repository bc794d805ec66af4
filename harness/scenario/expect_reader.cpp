#include "harness/scenario/action_reader.h"

#include <algorithm>
#include <array>
#include <limits>

#include "harness/scenario/values.h"
#include "harness/scenario/vocabulary.h"
#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

using Expectation = step::Expect::Entry;
using Subject = step::Expect::Subject;
using SubjectWords = std::span<const Word<Subject>>;

// A word with a dot is a prefix, and its capitals stand for the detail.
constexpr auto kEventSubjects = std::to_array<Word<Subject>>({
    {"read", Subject::read},
    {"samples", Subject::samples},
    {"lost", Subject::lost},
    {"truth", Subject::truth},
    {"counter", Subject::counter},
    {"throttled", Subject::throttled},
    {"poll", Subject::poll},
    {"signals", Subject::signals},
    {"exited", Subject::exited},
    {"page.FIELD", Subject::page},
});
constexpr auto kMachineSubjects = std::to_array<Word<Subject>>({
    {"nmis", Subject::nmis},
    {"msr_reads", Subject::msr_reads},
    {"msr_writes", Subject::msr_writes},
    {"msr.NAME", Subject::msr},
    {"value", Subject::value},
    {"cpuid.LEAF.SUBLEAF.REGISTER", Subject::cpuid},
    {"apic.NAME", Subject::apic},
    {"mem.ADDRESS", Subject::memory},
    {"sysfs.PATH", Subject::sysfs},
    {"sysctl.NAME", Subject::sysctl},
});

bool match_subject(Expectation& entry, SubjectWords words, const Node& key, std::size_t start) {
  const std::string_view rest = std::string_view(key.text).substr(start);
  for (const Word<Subject>& word : words) {
    const std::string_view prefix = word.name.substr(0, word.name.find('.') + 1);
    if (prefix.empty() ? rest == word.name : rest.starts_with(prefix) && rest != prefix) {
      entry.subject = word.value;
      entry.detail = prefix.empty() ? Text{} : text_within(key, start + prefix.size());
      return true;
    }
  }
  return false;
}

[[noreturn]] void refuse_subject(const Node& key, const NameIndex& events, std::size_t property) {
  if (property != 0) {
    throw InputError(
        key.place_at(property),
        unknown_word("property of an event", key.text.substr(property), words_of(kEventSubjects)));
  }
  // With the key's own property on each event, a slip in the event's name finds its match.
  const std::size_t dot = key.text.rfind('.');
  const bool has_property =
      dot != std::string::npos && find_word(kEventSubjects, key.text.substr(dot + 1)) != nullptr;
  std::vector<std::string> valid;
  for (const std::string& name : events.names()) {
    valid.push_back(has_property ? name + key.text.substr(dot) : name);
  }
  for (const Word<Subject>& word : kMachineSubjects) {
    valid.emplace_back(word.name);
  }
  throw InputError(key.place, unknown_word("event or subject", key.text, valid));
}

// Event names may hold dots, so the longest name that leaves a valid rest wins.
void read_subject(Expectation& entry, const Node& key, const NameIndex& events) {
  std::size_t bad_property = 0;
  const std::string_view text = key.text;
  for (std::size_t end = text.size(); end != std::string::npos && end > 0;
       end = text.rfind('.', end - 1)) {
    if (const auto event = events.find(text.substr(0, end))) {
      if (end == text.size() || match_subject(entry, kEventSubjects, key, end + 1)) {
        entry.event = *event;
        return;
      }
      bad_property = std::max(bad_property, end + 1);
    }
  }
  if (!match_subject(entry, kMachineSubjects, key, 0)) {
    refuse_subject(key, events, bad_property);
  }
}

std::optional<__int128> read_bound(const Text& bound) {
  const std::string text(trimmed(bound.text));
  if (text.empty()) {
    return std::nullopt;
  }
  if (!text.starts_with('-')) {
    return number_or_truth({text, bound.place});
  }
  return parse_signed_number(text, bound.place);
}

void read_bounds(Expectation& entry, const Node& value) {
  using Signed = std::numeric_limits<std::int64_t>;
  const std::size_t dots = value.text.find("..");
  const auto low = read_bound(text_within(value, 0, dots));
  const auto high = dots == std::string::npos ? low : read_bound(text_within(value, dots + 2));
  if (!low && !high) {
    throw InputError(value.place, "expected a number or a range such as 1..9");
  }
  entry.is_signed = low.value_or(0) < 0 || high.value_or(0) < 0 || entry.page_field.is_signed;
  const __int128 least = entry.is_signed ? Signed::min() : 0;
  const __int128 most = entry.is_signed ? Signed::max() : std::numeric_limits<std::uint64_t>::max();
  if (low.value_or(least) > high.value_or(most)) {
    throw InputError(value.place, "the range " + in_quotes(value.text) + " is empty");
  }
  if (high.value_or(most) > most) {
    throw InputError(value.place, in_quotes(value.text) + " does not fit in 64 signed bits");
  }
  entry.low = static_cast<std::uint64_t>(low.value_or(least));
  entry.high = static_cast<std::uint64_t>(high.value_or(most));
}

void read_bounds_or_text(Expectation& entry, const Node& value) {
  const bool is_range = value.text.find("..") != std::string::npos;
  if (!is_range && value.text.find('-', 1) != std::string::npos) {
    return;  // a list of CPUs such as 0-3, not a difference
  }
  try {
    read_bounds(entry, value);
  } catch (const InputError&) {
    if (is_range) {
      throw;
    }
    entry.is_signed = false;
  }
}

}  // namespace

Step::Action read_expect(const Node& node, const References& references) {
  step::Expect expect;
  for (const auto& [key, item] : some_entries_of(node, "'expect'")) {
    Expectation entry{Subject::count};
    entry.key = text_of(key, "what to expect");
    read_subject(entry, key, references.events);
    if (entry.subject == Subject::page) {
      entry.page_field = find_page_field(entry.detail);
    }
    read_probed_place(entry);
    entry.spelling = item.scalar(in_quotes(entry.key.text));
    if (entry.subject == Subject::sysfs || entry.subject == Subject::sysctl) {
      read_bounds_or_text(entry, item);
    } else {
      read_bounds(entry, item);
    }
    expect.entries.push_back(std::move(entry));
  }
  return expect;
}

std::vector<std::string> event_subject_forms() {
  return words_of(kEventSubjects);
}

std::vector<std::string> machine_subject_forms() {
  return words_of(kMachineSubjects);
}

}  // namespace pmusim
