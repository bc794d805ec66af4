#include "harness/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "harness/scenario/anchor_reader.h"
#include "harness/scenario/event_syntax.h"
#include "harness/scenario/scenario.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

const std::string kFuzzedFile = "fuzzed";

void promise(bool holds, const std::string& what) {
  if (!holds) {
    throw std::logic_error(printable(what));
  }
}

// Only `read` may refuse. `check` is given its result, and lets any refusal escape as a finding.
template <typename Read, typename Check>
bool read_and_check(std::string_view bytes, const Read& read, const Check& check) {
  std::optional<decltype(read())> result;
  try {
    result = read();
  } catch (const InputError& error) {
    const std::string message = error.what();
    const auto breaks = std::count_if(bytes.begin(), bytes.end(),
                                      [](char byte) { return byte == '\n' || byte == '\r'; });
    promise(printable(message) == message, "not printable: " + message);
    promise(error.place().file == kFuzzedFile, "no place: " + message);
    promise(error.place().line <= breaks + 1, "past the end: " + message);
    return false;
  }
  check(*result);
  return true;
}

bool accepts_scenario(std::string_view bytes) {
  const auto check_document = [](const Node& document) {
    const std::string line = one_line(document);
    const std::string again = one_line(parse_document('[' + line + ']', kFuzzedFile).items.at(0));
    promise(again == line, line + " reads back as " + again);
  };
  const auto check_scenario = [](const ScenarioFile& file) {
    for (const Event& event : file.scenario.events) {
      promise(event.cpu.value_or(0) < file.scenario.cpu_count, event.name + " is on no CPU");
      promise(printable(event.name) == event.name, event.name + " is not printable");
    }
  };
  return read_and_check(
             bytes, [&] { return parse_document(bytes, kFuzzedFile); }, check_document) &&
         read_and_check(
             bytes, [&] { return parse_scenario(bytes, kFuzzedFile); }, check_scenario);
}

Node fuzzed_scalar(std::string_view text) {
  return {.kind = Node::Kind::scalar,
          .place = {kFuzzedFile, 1, 1},
          .text = std::string(text),
          .text_column = 1};
}

bool accepts_events(std::string_view bytes) {
  const auto check = [](const std::vector<Event>& events) {
    for (const Event& event : events) {
      const Event alone = parse_event(fuzzed_scalar(event.spelling.text));
      promise(alone.name == event.name && alone.terms.size() == event.terms.size() &&
                  alone.attributes.attr.config == event.attributes.attr.config,
              event.spelling.text + " is another event on its own");
      promise(!event.name.empty() && printable(event.name) == event.name,
              "the name '" + event.name + "' cannot be shown");
    }
  };
  return read_and_check(
      bytes, [&] { return parse_event_list(fuzzed_scalar(bytes)); }, check);
}

bool accepts_anchor(std::string_view bytes) {
  const auto read = [](std::string_view text) {
    return read_anchor(parse_document(text, kFuzzedFile));
  };
  const auto check = [&](const Anchor& anchor) {
    const Anchor again = read(anchor.spelling.text);
    promise(again.kind == anchor.kind && again.function.text == anchor.function.text &&
                again.after == anchor.after && again.operand.text == anchor.operand.text &&
                again.number == anchor.number && again.hit == anchor.hit,
            anchor.spelling.text + " reads back as another anchor");
    promise(anchor.hit > 0, anchor.spelling.text + " waits for no hit");
  };
  return read_and_check(
      bytes, [&] { return read(bytes); }, check);
}

constexpr auto kFuzzTargets = std::to_array<FuzzTarget>(
    {{"scenario", accepts_scenario}, {"events", accepts_events}, {"anchor", accepts_anchor}});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  return kFuzzTargets;
}

}  // namespace pmusim
