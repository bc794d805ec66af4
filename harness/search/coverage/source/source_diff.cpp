#include "harness/search/coverage/source/source_diff.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>

#include "harness/support/strings.h"

namespace pmusim::coverage {
namespace {

constexpr int kContextLines = 3;

std::vector<std::string_view> text_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(take_line(text));
  }
  return lines;
}

// Each line's text, with a sign for each of its tokens.
std::vector<std::string> line_keys(const CSource& source) {
  const std::vector<std::string_view> lines = text_lines(source.text());
  std::vector<std::string> keys(lines.begin(), lines.end());
  for (const Token& token : source.tokens()) {
    keys[token.line - 1] += token.directive < 0 ? '\1' : '\2';
  }
  return keys;
}

// What some lines have of one statement, directive or brace.
struct Phrase {
  int begin;
  int end;
};

std::vector<Phrase> phrases_in(const CSource& source, int first_line, int count) {
  std::vector<Phrase> phrases;
  const int end = source.first_token_from(first_line + count);
  for (int at = source.first_token_from(first_line); at < end; ++at) {
    const Token& token = source.token(at);
    const Token& previous = source.token(at - 1);
    const bool is_cut =
        token.directive < 0 && (previous.is({";", "{", "}"}) || token.is({"{", "}"}));
    if (phrases.empty() || is_cut || token.directive != previous.directive ||
        source.owner(at) != source.owner(at - 1)) {
      phrases.push_back({at, at});
    }
    ++phrases.back().end;
  }
  return phrases;
}

std::vector<std::string> spellings(const CSource& source, const std::vector<Phrase>& phrases) {
  std::vector<std::string> texts;
  texts.reserve(phrases.size());
  for (const Phrase& phrase : phrases) {
    texts.push_back(source.spelling(phrase.begin, phrase.end));
  }
  return texts;
}

std::set<std::string_view> words_in(const CSource& source, const Phrase& phrase) {
  std::set<std::string_view> words;
  for (int at = phrase.begin; at < phrase.end; ++at) {
    if (is_word_letter(source.token(at).text[0])) {
      words.insert(source.token(at).text);
    }
  }
  return words;
}

class PhraseComparison {
 public:
  PhraseComparison(const CSource& before, const CSource& after, const LineChange& lines,
                   SourceDiff& diff)
      : before_(before),
        after_(after),
        old_(phrases_in(before, lines.old_first + 1, lines.old_count)),
        new_(phrases_in(after, lines.new_first + 1, lines.new_count)),
        diff_(diff) {}

  void run() {
    std::set<int> gone;  // old lines with a phrase that has no successor
    for (const LineChange& change : diff_lines(spellings(before_, old_), spellings(after_, new_))) {
      const int new_end = change.new_first + change.new_count;
      int next = change.new_first;
      for (int at = next; at < new_end; ++at) {
        add_tokens(after_, new_[at], diff_.added);
      }
      for (int at = change.old_first; at < change.old_first + change.old_count; ++at) {
        add_tokens(before_, old_[at], diff_.deleted);
        const bool is_swap = change.old_count == 1 && change.new_count == 1;
        const int successor = find_successor(old_[at], next, new_end, is_swap);
        next = successor < 0 ? next : successor + 1;
        for (int token = old_[at].begin; token < old_[at].end; ++token) {
          if (successor >= 0) {
            diff_.reworded[before_.token(token).line] = after_.token(new_[successor].begin).line;
          } else if (!before_.token(token).is({"{", "}"})) {
            gone.insert(before_.token(token).line);
          }
        }
      }
    }
    for (const int line : gone) {
      diff_.reworded.erase(line);
    }
  }

 private:
  static void add_tokens(const CSource& source, const Phrase& phrase,
                         std::map<int, std::vector<int>>& lines) {
    for (int at = phrase.begin; at < phrase.end; ++at) {
      lines[source.token(at).line].push_back(at);
    }
  }

  // The first that shares half of its words, or that takes its very place.
  int find_successor(const Phrase& old, int first, int end, bool is_swap) const {
    const std::set<std::string_view> words = words_in(before_, old);
    for (int at = first; at < end; ++at) {
      const std::set<std::string_view> others = words_in(after_, new_[at]);
      const auto shared =
          std::ranges::count_if(others, [&](auto word) { return words.contains(word); });
      const bool is_alike = is_swap || 4 * shared >= std::ssize(words) + std::ssize(others);
      if (is_alike && !words.empty() && !others.empty() &&
          (before_.token(old.begin).directive < 0) ==
              (after_.token(new_[at].begin).directive < 0)) {
        return at;
      }
    }
    return -1;
  }

  const CSource& before_;
  const CSource& after_;
  std::vector<Phrase> old_;
  std::vector<Phrase> new_;
  SourceDiff& diff_;
};

int number_after(std::string_view header, char sign) {
  int number = 0;
  if (const std::size_t at = header.find(sign); at != header.npos) {
    std::from_chars(header.data() + at + 1, header.data() + header.size(), number);
  }
  return number;
}

}  // namespace

SourceDiff diff_sources(const CSource& before, const CSource& after) {
  SourceDiff diff{diff_lines(line_keys(before), line_keys(after))};
  for (const LineChange& change : diff.lines) {
    PhraseComparison(before, after, change, diff).run();
  }
  return diff;
}

std::vector<Hunk> hunks_of(std::string_view before, std::string_view after,
                           const std::vector<LineChange>& changes) {
  const std::vector<std::string_view> old_lines = text_lines(before);
  const std::vector<std::string_view> new_lines = text_lines(after);
  std::vector<Hunk> hunks;
  int shown = 0;  // the old lines that are done
  for (std::size_t index = 0; index < changes.size(); ++index) {
    const LineChange& change = changes[index];
    if (hunks.empty() || change.old_first - kContextLines > shown) {
      hunks.emplace_back();
      shown = std::max(0, change.old_first - kContextLines);
    }
    const auto add_context = [&](int end, int shift) {
      for (; shown < end; ++shown) {
        hunks.back().push_back({shown + 1, shown + 1 + shift, std::string(old_lines[shown])});
      }
    };
    add_context(change.old_first, change.new_first - change.old_first);
    for (; shown < change.old_first + change.old_count; ++shown) {
      hunks.back().push_back({shown + 1, 0, std::string(old_lines[shown])});
    }
    for (int line = change.new_first; line < change.new_first + change.new_count; ++line) {
      hunks.back().push_back({0, line + 1, std::string(new_lines[line])});
    }
    const int limit = index + 1 < changes.size() ? changes[index + 1].old_first
                                                 : static_cast<int>(old_lines.size());
    add_context(std::min(limit, shown + kContextLines),
                change.new_first + change.new_count - shown);
  }
  return hunks;
}

std::vector<Hunk> read_hunks(std::string_view text) {
  std::vector<Hunk> hunks;
  int old_line = 0;
  int new_line = 0;
  for (const std::string_view line : text_lines(text)) {
    if (line.starts_with("@@")) {
      hunks.emplace_back();
      old_line = number_after(line, '-');
      new_line = number_after(line, '+');
    } else if (!hunks.empty() && !line.starts_with('\\')) {
      hunks.back().push_back({line.starts_with('+') ? 0 : old_line++,
                              line.starts_with('-') ? 0 : new_line++,
                              std::string(line.substr(line.empty() ? 0 : 1))});
    }
  }
  return hunks;
}

}  // namespace pmusim::coverage
