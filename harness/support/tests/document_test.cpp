#include "harness/support/document.h"

#include <gtest/gtest.h>

#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

using namespace std::string_literals;

Node document_of(const std::string& text) {
  return parse_document(text, "a.yaml");
}

TEST(Document, KeepsOrderTextAndPlaces) {
  const Node root = document_of("z: 6.10\na:\n  - no\n  - {k: \"x,y\", e: }\n");
  EXPECT_EQ(one_line(root), "{z: 6.10, a: [no, {k: \"x,y\", e: null}]}");
  const Node& map = root.require("a").items[1];
  EXPECT_EQ(to_string(map.require("k").place), "a.yaml:4:9");
  EXPECT_EQ(to_string(map.require("k").place_at(2)), "a.yaml:4:12");
  EXPECT_EQ(to_string(map.require("e").place), "a.yaml:4:16");
  EXPECT_EQ(root.find("missing"), nullptr);
}

TEST(Document, PointsAtTheValueWhenItsTextIsNotVerbatim) {
  EXPECT_EQ(document_of(R"(a: "x\ty")").require("a").place_at(2).column, 4);
}

TEST(Document, ReadsEveryWayOfSavingAlike) {
  for (const char* text : {"a: 1\nb: x", "\ufeffa: 1\r\nb: x\r\n", "a: 1\rb: x\r",
                           "a:\t1\nb: x\t\n\t\n", "a: 1\nb: x\n...\n", "a: 1\nb: x\n---\n",
                           "a: 1\nb:\u00a0x\u00a0\n", "\ufeff\ufeffa: 1\nb: x"}) {
    const Node root = document_of(text);
    EXPECT_EQ(one_line(root), "{a: 1, b: x}") << text;
    EXPECT_EQ(to_string(root.require("b").place_at(0)), "a.yaml:2:4") << text;
  }
  EXPECT_EQ(document_of("# nothing\n").kind, Node::Kind::null);
  EXPECT_EQ(document_of("a: |\n  x\n").require("a").text, "x\n");
}

TEST(Document, ReadsWideEncodingsThatHaveTheirMark) {
  for (const std::string& text :
       {"\xff\xfe[\0\xe9\0]\0\r\0\n\0"s, "\xfe\xff\0[\0\xe9\0]"s,
        "\xff\xfe\0\0[\0\0\0\xe9\0\0\0]\0\0\0"s, "\0\0\xfe\xff\0\0\0[\0\0\0\xe9\0\0\0]"s}) {
    EXPECT_EQ(one_line(document_of(text)), "[é]");
  }
}

TEST(Document, ReadsWhatFormatOneAllowsAndLibyamlDoesNot) {
  const std::pair<const char*, const char*> texts[] = {
      {"{a:, b:}", "{a: null, b: null}"},
      {"- &a.b 1\n- &分岐 2\n- [*a.b, *分岐]", "[1, 2, [1, 2]]"},
      {R"(["it\'s", 'a\''', "b:,"])", R"([it's, a\', "b:,"])"},
      {"-\ta\n\t# b\n- \t[c]", "[a, [c]]"},
      {"# \u0080\u2028a: b\n[c\u2028\uffff, d\u0085]", "[c\u2028\uffff, \"d\\x85\"]"}};
  for (const auto& [text, expected] : texts) {
    EXPECT_EQ(one_line(document_of(text)), expected);
  }
  EXPECT_EQ(to_string(document_of("{é:, b: 1}").require("b").place), "a.yaml:1:10");
}

TEST(Document, AnEscapeStillGivesANoBreakSpace) {
  EXPECT_EQ(document_of(R"("\_\xa0\N")").text, "\u00a0\u00a0\u0085");
}

TEST(Document, ExpandsAliasesAndMerges) {
  const Node root = document_of(
      "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc: {<<: [*a, *b], x: 5}\nd: *a\ne: {'<<': 1}");
  EXPECT_EQ(one_line(root.require("c")), "{y: 2, z: 4, x: 5}");
  EXPECT_EQ(one_line(root.require("d")), "{x: 1, y: 2}");
  EXPECT_EQ(root.require("e").require("<<").text, "1");
}

TEST(Document, OneLineReadsBackAsTheSameText) {
  for (const char* text :
       {"",   " a", "a: b",     "a #b", "x,y", "{",     "\"q\\", "a\nb\t\x01", "null",  "~", "- a",
        "*a", "a:", "cycles:u", "é",    "-1",  "what?", "it's",  "a\u00a0b",   "\u0085"}) {
    const Node scalar{.kind = Node::Kind::scalar, .text = text};
    EXPECT_EQ(document_of("[" + one_line(scalar) + "]").items.at(0).scalar("it"), text);
  }
}

TEST(Document, RefusesBadText) {
  expect_refusals(
      document_of,
      {
          {"a: 1\nb: 2\na: 3", 3, 1, "'a' is repeated; it is first on line 1"},
          {"a:\n\tb: 1", 2, 1, "a tab indents"},
          {"a: 1\n---\nb: 2", 3, 1, "second YAML document"},
          {"a: 1\nb: caf\xe9", 2, 7, "0xe9 is not UTF-8"},
          {"a: \xc0\x80", 1, 4, "not UTF-8"},
          {"a: \xed\xa0\x80", 1, 4, "not UTF-8"},
          {"a: 1\0"s, 1, 5, "NUL"},
          {R"(a: "\0")", 1, 4, "NUL"},
          {"a: \x1b", 1, 4, "control character, 0x1b"},
          {"\xff\xfe"
           "a\0:"s,
           1, 1, "UTF-16LE, but is broken or cut short"},
          {"a\0:\0"s, 1, 1, "UTF-16"},
          {"a: 1\nb: {c: 1\n", 2, 4, "'{' is not closed"},
          {"a: [1, 2\nb: 3\n", 1, 4, "'[' is not closed"},
          {"a: \"open\nb: 2\n", 1, 1, "never closed"},
          {"a: *b", 1, 4, "not defined"},
          {"a: &a [*a]", 1, 8, "inside the value it names"},
          {"<<: 1", 1, 5, "expected a map for '<<'"},
          {"[a]: 1", 1, 1, "for a key, but found a list"},
          {"```yaml\na: 1\n```\n", 1, 1, "code fence"},
          {"> a: 1\n> b: 2\n", 1, 1, "quoted as in a mail"},
          {"a:\n  \u2013 b: 1\n", 2, 3, "starts with '-', not '\u2013' (\u2013 is a long dash"},
          {"a: \u201cb: c\u201d\n", 1, 8, "is a curly quote"},
          {"a: 1\nb:\u200b 2\nc: 3\n", 2, 1, "<zero-width space>"},
          {",", 0, 0, "stray text"},
      });
}

TEST(Document, RefusesInputPastItsLimits) {
  std::string doubling = "- &0 " + std::string(1 << 20, 'x') + "\n";
  for (int i = 1; i < 40; ++i) {
    const std::string last = "*" + std::to_string(i - 1);
    doubling.append("- &")
        .append(std::to_string(i))
        .append(" [")
        .append(last)
        .append(", ")
        .append(last)
        .append("]\n");
  }
  expect_refusals(document_of,
                  {
                      {std::string(kMostDocumentBytes + 1, '#'), 0, 0, "larger than the limit"},
                      {std::string(300, '[') + std::string(300, ']'), 1, 202, "nested deeper"},
                      {doubling, 3, 11, "aliases expanded"},
                      {"\n" + std::string(1 << 20, '['), 2, 0, "250000 punctuation marks"},
                  });
}

TEST(Document, NamesWhatAValueShouldBe) {
  const auto read = [](const std::string& text) {
    const Node root = document_of(text);
    root.map("the file").allow_only({"event", "list"});
    root.filled_map("the file").require("event").scalar("'event'");
    root.require("list").list("'list'");
  };
  expect_refusals(read, {
                            {"x", 1, 1, "expected a map for the file, but found 'x'"},
                            {"evnet: 1", 1, 1, "did you mean 'event'?"},
                            {"{event: a/b,c/}", 1, 13, "if a comma has split the value of 'event'"},
                            {"event:\nlist: []", 1, 1, "'event' has no value"},
                            {"list: []", 1, 1, "'event' is missing"},
                            {"event: []", 1, 8, "but found a list"},
                            {"event: x\nlist: {}", 2, 7, "but found a map"},
                        });
}

}  // namespace
}  // namespace pmusim
