// Files as people save, type and paste them.
#include <boost/algorithm/string/replace.hpp>

#include "harness/cli/tests/program_test.h"

namespace pmusim {
namespace {

using boost::replace_all_copy;

const std::string kCleanScenario = R"(cpu: skylake-x
events:
  A: {event: "cpu/event=0xc4,period=1000/u"}
  B: {event: "branches:u"}
  C: {event: "r81d0:u"}
  D: {event: "br_misp_retired.all_branches:u"}
steps:
  - count: {A: 600}
  - read: A
    during:
      - at: {in: x86_perf_event_update, before: rdpmc}
        do: [{overflow: A}]
  - count: {A: 600}
  - rdmsr: GLOBAL_CTRL
  - expect: {A.truth: 1600, msr.GLOBAL_STATUS: 0}
)";

std::string as_utf16(std::string_view ascii) {
  std::string text = "\xff\xfe";
  for (const char letter : ascii) {
    text += {letter, '\0'};
  }
  return text;
}

// Those that change no character of an ASCII text but its line endings.
Words ways_to_save(const std::string& text) {
  const std::string windows = replace_all_copy(text, "\n", "\r\n");
  return {windows, "\ufeff" + text, "\ufeff" + windows, as_utf16(windows)};
}

class Input : public ProgramTest {
 protected:
  std::string digest_of(const std::string& text) const {
    return text_at(object(0, {"run", write("s.yaml", text)}), "/digest");
  }

  static std::string changed(std::string_view part, std::string_view by) {
    EXPECT_THAT(kCleanScenario, HasSubstr(part));
    return replace_all_copy(kCleanScenario, part, by);
  }

  void expect_refusal(const Words& arguments, const std::string& message) const {
    const CommandResult result = pmusim(arguments);
    EXPECT_THAT(result, ExitsWith(2)) << message;
    EXPECT_THAT(result.errors, ContainsRegex(message));
  }
};

TEST_F(Input, OtherSpellingsOfAScenarioGiveTheSameRun) {
  Words texts = ways_to_save(kCleanScenario);
  texts.insert(
      texts.end(),
      {changed("\n", "\r"), changed("\n", " \t\n\n"), changed(": ", ":\t"), changed(" ", "\u00a0"),
       changed("\"", "'"), "%YAML 1.2\n---\n" + kCleanScenario + "...\n",
       "# a comment\n---\n" + kCleanScenario + "---\n", "  " + changed("\n", "\n  "),
       boost::replace_last_copy(
           boost::replace_first_copy(kCleanScenario, "{A: 600}", "&n {A: 600}"), "{A: 600}",
           "{<<: *n}"),
       changed("cpu/event=0xc4,period", "CPU/EVENT=0XC4,Period"), changed("branches:", "Branches:"),
       changed("r81d0", "R81D0"), changed("br_misp_retired", "BR_MISP_RETIRED"),
       "about: “Ça marche” – 计数器\n" + kCleanScenario});
  const std::string clean = digest_of(kCleanScenario);
  for (const std::string& text : texts) {
    EXPECT_EQ(digest_of(text), clean) << text;
  }
  EXPECT_NE(digest_of(changed("r81d0", "r82d0")), clean);
}

// The trace quotes each step as it is written, so its digest follows the spelling.
TEST_F(Input, RegistersGoByAnyOfTheirNamesInAnyCase) {
  const auto outcome_of = [this](const std::string& text) {
    json::value outcome = object(0, {"run", write("s.yaml", text + "  - expect: {value: 1..}\n")});
    outcome.as_object().erase("digest");
    return json::serialize(outcome);
  };
  const std::string clean = outcome_of(kCleanScenario);
  EXPECT_EQ(outcome_of(changed("GLOBAL_", "global_")), clean);
  EXPECT_EQ(outcome_of(changed("GLOBAL_CTRL", "Msr_Core_Perf_Global_Ctrl")), clean);
}

TEST_F(Input, WhatCannotBeReadIsNamed) {
  const std::pair<std::string, std::string> mistakes[] = {
      {changed("  - read", "\t- read"), ":9:1: a tab indents"},
      {changed("    during", "  \tduring"), ":10:.* a tab indents"},
      {kCleanScenario + "---\n" + kCleanScenario, ":17:1: a second YAML document"},
      {changed("\"branches:u\"", "“branches:u”"), ":4:.*curly quote"},
      {changed("\"cpu/event=0xc4,period=1000/u\"", "“cpu/event=0xc4,period=1000/u”"),
       "curly quote"},
      {changed("skylake-x", "skylake‑x"), ":1:6: .*no-break hyphen.*'skylake-x'"},
      {changed("  - ", "  – "), ":8:3: .*long dash"},
      {changed("read: A", "read: A\u200b"), ":9:11: .*zero-width space"},
      {"> " + changed("\n", "\n> "), ":1:1: .*quoted as in a mail"},
      {"# caf\xe9\n" + kCleanScenario, ":1:6: .*not UTF-8"},
      {changed("read: A", "read: \u0410"), ":9:11: .*not all ASCII"},
      {changed("read: A", "read: a"), "'A'\\? Letter case matters"},
      {changed("cpu:", "Cpu:"), "'cpu'\\? Letter case matters"},
      {changed("branches:u", "branches:U"), "modifier.*case matters"}};
  for (const auto& [text, message] : mistakes) {
    expect_refusal({"run", write("s.yaml", text)}, message);
  }
}

TEST_F(Input, NamesMayBeInAnyScript) {
  write("s.yaml",
        "cpu: zen4\ntasks: [tâche]\nevents: {分岐 A: {event: 'branches:u', task: tâche}}\n"
        "steps: [count: {分岐 A: 7}, read: 分岐 A, expect: {分岐 A.read: 7}]\n");
  EXPECT_EQ(number_at(object(0, {"run", "s.yaml"}), "/events/分岐 A/count"), 7);
}

TEST_F(Input, PathsMayHoldSpacesDashesAndAnyScript) {
  const std::string folder = "-my 目录 'é'/";
  write(folder + "-a part", "base: skylake-x\n");
  write(folder + "-no drain.cocci", read_file(kNoEarlyDrain));
  const std::string file = write(folder + "-a race.yaml", changed("skylake-x", "-a part"));
  const std::string digest = digest_of(kCleanScenario);
  EXPECT_THAT(pmusim({"run", "--json", "--", file}).output, HasSubstr(digest));
  EXPECT_THAT(pmusim({"test", "--update", "./" + folder}), ExitsWith(0));
  EXPECT_TRUE(exists(path_of(folder + "-a race.trace")));
  EXPECT_THAT(pmusim({"run", kAbcRace, "--patch=" + folder + "-no drain.cocci"}), ExitsWith(1));
}

TEST_F(Input, AProfileOrAGoldenReadsTheSameHoweverItIsSaved) {
  write("part", "base: skylake-x\nmicrocode: 0x2007006\n");
  const std::string digest = digest_of(changed("skylake-x", "./part"));
  ASSERT_THAT(pmusim({"test", "--update", "s.yaml"}), ExitsWith(0));
  const Words profiles = ways_to_save(read_file(path_of("part")));
  const Words goldens = ways_to_save(read_file(path_of("s.trace")));
  for (std::size_t way = 0; way < profiles.size(); ++way) {
    write("part", profiles[way]);
    write("s.trace", goldens[way]);
    EXPECT_EQ(text_at(object(0, {"test", "s.yaml"}), "/digest"), digest) << way;
  }
}

// A diff of a file that is not built is read to its end, and costs no build.
TEST_F(Input, ADiffIsReadHoweverItIsSaved) {
  const std::string diff =
      "--- a/Documentation/a.rst\n+++ b/Documentation/a.rst\n@@ -1 +1 @@\n-a\n+b\n";
  write("s.yaml", kCleanScenario);
  const auto image_of = [&](const std::string& text) {
    return text_at(object(0, {"driver", "build", "--patch", write("a.diff", text)}), "/hash");
  };
  const std::string image = image_of(diff);
  for (const std::string& saved : ways_to_save(diff)) {
    EXPECT_EQ(image_of(saved), image);
    EXPECT_THAT(pmusim({"run", "s.yaml", "--patch", "a.diff"}), ExitsWith(0));
  }
  write("a.diff", "> " + replace_all_copy(diff, "\n", "\n> "));
  expect_refusal({"run", "s.yaml", "--patch", "a.diff"}, "quoted");
}

TEST_F(Input, ARuleReadsTheSameHoweverItIsSaved) {
  const auto digest_with = [this](const std::string& rule) {
    return text_at(object(1, {"run", kAbcRace, "--patch", write("rule.cocci", rule)}), "/digest");
  };
  const std::string clean = digest_with(read_file(kNoEarlyDrain));
  for (const std::string& rule : ways_to_save(read_file(kNoEarlyDrain))) {
    EXPECT_EQ(digest_with(rule), clean);
  }
}

}  // namespace
}  // namespace pmusim
