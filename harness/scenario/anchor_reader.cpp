#include "harness/scenario/anchor_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/scenario/values.h"
#include "harness/scenario/vocabulary.h"
#include "harness/scenario/word_table.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

struct AnchorWord {
  std::string_view name;
  Anchor::Kind kind;
  std::string_view operand;  // what must follow the word, if anything
  std::string_view placeholder;
};

constexpr auto kAnchorWords = std::to_array<AnchorWord>({
    {"entry", Anchor::Kind::entry},
    {"rdpmc", Anchor::Kind::rdpmc},
    {"rdmsr", Anchor::Kind::rdmsr, "a register's name", " NAME"},
    {"wrmsr", Anchor::Kind::wrmsr, "a register's name", " NAME"},
    {"call", Anchor::Kind::call, "a function's name", " FUNCTION"},
    {"text", Anchor::Kind::text, "a piece of a source line", " SNIPPET"},
    {"access", Anchor::Kind::access, "a number", " N"},
});

void read_line_anchor(Anchor& anchor, const Node& line) {
  const std::size_t colon = text_of(line, "'line'").text.rfind(':');
  if (colon == std::string::npos || colon == 0) {
    throw InputError(line.place, "expected FILE:LINE, such as intel/ds.c:3198, but found " +
                                     in_quotes(line.text));
  }
  anchor.kind = Anchor::Kind::line;
  anchor.operand = text_within(line, 0, colon);
  anchor.number = positive_number(text_within(line, colon + 1), "a line number");
}

void read_anchor_point(Anchor& anchor, const Node& point) {
  const std::string text(trimmed(point.scalar("a point in the function")));
  const std::size_t word_end = std::min(text.find_first_of(" \t"), text.size());
  const AnchorWord word =
      require_word(kAnchorWords, {text.substr(0, word_end), point.place}, "point");
  const std::size_t start = std::min(text.find_first_not_of(" \t", word_end), text.size());
  const Text operand{text.substr(start), point.place_at(start)};
  if (word.operand.empty() != operand.text.empty()) {
    throw InputError(operand.place,
                     fmt::format("expected {} after '{}'",
                                 word.operand.empty() ? "nothing" : word.operand, word.name));
  }
  anchor.kind = word.kind;
  if (word.kind == Anchor::Kind::access) {
    anchor.number = positive_number(operand, "the number of an access");
  } else {
    anchor.operand = operand;
  }
}

void read_function_anchor(Anchor& anchor, const Node& node) {
  anchor.function = text_of(node.require("in"), "'in'");
  anchor.after = node.find("after") != nullptr;
  if (anchor.after == (node.find("before") != nullptr)) {
    throw InputError(node.place, "an anchor in a function needs either 'before' or 'after'");
  }
  read_anchor_point(anchor, node.require(anchor.after ? "after" : "before"));
}

}  // namespace

Anchor read_anchor(const Node& node) {
  Anchor anchor;
  anchor.spelling = {one_line(node), node.place};
  if (node.kind == Node::Kind::scalar) {
    if (node.text != "anywhere") {
      throw InputError(node.place, unknown_word("anchor", node.text,
                                                {"anywhere", "{line: FILE:LINE}",
                                                 "{in: FUNCTION, before: POINT}"}));
    }
    return anchor;
  }
  node.map("'at'").allow_only({"in", "before", "after", "line", "hit"});
  if (const Node* line = node.find("line")) {
    node.allow_only({"line", "hit"});
    read_line_anchor(anchor, *line);
  } else {
    read_function_anchor(anchor, node);
  }
  if (const Node* hit = node.find("hit")) {
    anchor.hit = positive_number(text_of(*hit, "'hit'"), "'hit'");
  }
  return anchor;
}

std::vector<std::string> anchor_point_forms() {
  std::vector<std::string> forms;
  forms.reserve(kAnchorWords.size());
  for (const AnchorWord& word : kAnchorWords) {
    forms.push_back(fmt::format("{}{}", word.name, word.placeholder));
  }
  return forms;
}

}  // namespace pmusim
