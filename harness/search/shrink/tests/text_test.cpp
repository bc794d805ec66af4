#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "harness/scenario/scenario_reader.h"
#include "harness/search/shrink/event_text.h"
#include "harness/search/shrink/nodes.h"
#include "harness/search/shrink/reproducer.h"
#include "harness/search/shrink/scenario_text.h"

namespace pmusim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// The writer may change the order of keys, and make a list of a lone value.
std::string meaning_of(const Node& node) {
  if (node.kind == Node::Kind::list && node.items.size() == 1) {
    return meaning_of(node.items[0]);
  }
  std::vector<std::string> entries;
  for (std::size_t index = 0; index < node.items.size(); ++index) {
    entries.push_back((node.keys.empty() ? "" : node.keys[index].text) + '=' +
                      meaning_of(node.items[index]));
  }
  if (node.kind == Node::Kind::map) {
    std::ranges::sort(entries);
  }
  return node.text + testing::PrintToString(entries.size()) +
         std::accumulate(entries.begin(), entries.end(), std::string("(")) + ')';
}

TEST(ScenarioText, EveryScenarioOfTheLibraryReadsBackTheSame) {
  unsigned files = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(PMUSIM_SOURCE_DIR "/scenarios")) {
    if (entry.path().extension() == ".yaml") {
      const Node document = load_document(entry.path());
      EXPECT_EQ(meaning_of(parse_document(scenario_text(document), "")), meaning_of(document))
          << entry.path();
      ++files;
    }
  }
  EXPECT_GT(files, 100);
}

TEST(ScenarioText, GivesEachEventAndStepALine) {
  const std::string text = R"(cpu: zen4
cpus: 2

events:
  A: {event: "branches:u", period: 100}

steps:
  - {tick: 1, cpu: 1}
  - repeat:
      times: 2
      steps:
        - read: A
          during:
            - at: {in: f, before: "call g"}
              do: [{overflow: A}]
  - parallel:
      0: [{read: A}]
      1: [{reset: A}]

fails: exact
)";
  EXPECT_EQ(scenario_text(parse_document(text, "")), text);
}

TEST(ScenarioText, NamesStayText) {
  const Node document = parse_document(R"(
about: "one\nfails: exact # \"two\" \\"
cpu: zen4
tasks: ["*a", "null", "- b"]
events: {"x: [y], #z": {event: cycles}, "é 'q' \"r\"": {event: cycles}}
steps: [{read: "x: [y], #z"}, {count: {"é 'q' \"r\"": 1}}, {switch: "null"}]
)",
                                       "");
  EXPECT_EQ(meaning_of(parse_document(scenario_text(document), "")), meaning_of(document));
}

TEST(EventsAsMap, SaysWhatThePerfStringDid) {
  Node document = parse_document(R"(
cpu: skylake-x
cpus: 2
events: >-
  {cycles/period=1000,name='a,b'/D,branches/period=7/k,cpu/event=0xd0,umask=0x81/pp}:SuH,
  page-faults/freq=10,cpu=1,time/I,inst_retired.any:PW
steps: []
)",
                                 "");
  const std::vector<Event> before = read_scenario(document, "").events;
  shrinking::put(document, "events", shrinking::events_as_map(document.require("events")));
  const std::vector<Event> after = read_scenario(document, "").events;
  ASSERT_EQ(after.size(), 5);
  for (std::size_t index = 0; index < after.size(); ++index) {
    const auto facts = [](const Event& event) {
      const auto* bytes = reinterpret_cast<const char*>(&event.attributes);
      return std::tuple(event.name, event.pmu.text, event.terms.size(), event.leader, event.cpu,
                        event.most_precise, event.weak_group,
                        std::string(bytes, sizeof(event.attributes)));
    };
    EXPECT_EQ(facts(after[index]), facts(before[index]));
  }
}

Shrunk shrunk_from(const std::string& yaml) {
  return {.document = parse_document(yaml + "\nsteps: []", ""),
          .file = "/absent/in/s.yaml",
          .violation = {.check = Check::exact, .message = "wrong\nsteps: [x]"},
          .assumptions = {"pmi-skid is 40"},
          .is_minimal = true};
}

std::string text_for(const Shrunk& shrunk, const ImageRequest& overrides,
                     const std::filesystem::path& destination) {
  return reproducer_text(shrunk, overrides, destination, DebugInfo({}, {}));
}

TEST(Reproducer, PathsStartFromItsOwnFolder) {
  EXPECT_THAT(text_for(shrunk_from("cpu: {base: my.profile}\npatch: undo/a.cocci"),
                       {"/absent/out/6.12", {"/absent/in/undo/a.cocci", "/other/b.diff"}},
                       "/absent/out/small.yaml"),
              AllOf(HasSubstr("cpu: {base: ../in/my.profile}\n"), HasSubstr("kernel: ./6.12\n"),
                    HasSubstr("patch: [../in/undo/a.cocci, /other/b.diff]\n")));
  EXPECT_THAT(text_for(shrunk_from("cpu: zen4\ndriver: toy.c\ncflags: [-Iinc, -O1]"),
                       {.kernel = "6.1", .cflags = {"-DX"}}, "/absent/small.yaml"),
              HasSubstr("cpu: zen4\ndriver: in/toy.c\ncflags: [-Iin/inc, -O1, -DX]\n\n"));
}

TEST(Reproducer, OpensWithTheFailureAndWhatItNeeds) {
  EXPECT_THAT(text_for(shrunk_from("cpu: zen4\nkernel: 6.12"), {}, "small.yaml"),
              StartsWith("# Fails `exact`: wrong\\nsteps: [x]\n"
                         "# It needs hardware on which:\n"
                         "# - pmi-skid is 40\n"
                         "cpu: zen4\nkernel: 6.12\n"));
}

}  // namespace
}  // namespace pmusim
