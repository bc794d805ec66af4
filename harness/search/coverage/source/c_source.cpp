#include "harness/search/coverage/source/c_source.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace pmusim::coverage {
namespace {

constexpr std::string_view kAttributeStems[] = {
    "acquires",     "aligned",    "always_",   "attribute", "bitwise",     "cacheline",
    "cold",         "counted_by", "exit",      "initconst", "initdata",    "iomem",
    "maybe_unused", "must_",      "no_",       "noreturn",  "packed",      "percpu",
    "printf",       "pure",       "randomize", "rcu",       "read_mostly", "releases",
    "ro_after",     "section",    "used",      "user",      "visible",     "weak"};

int depth_change(const Token& token) {
  if (token.text.size() != 1) {
    return 0;
  }
  const char letter = token.text[0];
  return letter == '(' || letter == '[' || letter == '{'   ? 1
         : letter == ')' || letter == ']' || letter == '}' ? -1
                                                           : 0;
}

}  // namespace

class CSource::Parser {
 public:
  explicit Parser(CSource& source) : source_(source), at_(code_from(0)) {}

  void run() {
    while (!is_at_end()) {
      item();
    }
  }

 private:
  using Kind = Node::Kind;
  static constexpr int kDeepest = 1000;

  int code_from(int index) const {
    while (source_.token(index).directive >= 0 || source_.token(index).is_off) {
      ++index;
    }
    return index;
  }
  bool is_at_end() const { return at_ >= std::ssize(source_.tokens_); }
  const Token& here() const { return source_.token(at_); }
  const Token& next() const { return source_.token(code_from(at_ + 1)); }
  // The branches of an #if can leave brackets open, so a brace in the margin ends a function.
  bool ends_function() const { return is_at_end() || (here().text == "}" && here().column == 1); }

  int open(Kind kind, int parent) {
    const int index = static_cast<int>(source_.nodes_.size());
    source_.nodes_.push_back({kind, at_, at_, parent});
    if (parent >= 0) {
      source_.nodes_[parent].children.push_back(index);
    }
    return index;
  }
  int close(int node) {
    source_.nodes_[node].end = std::max(source_.nodes_[node].begin, last_ + 1);
    return node;
  }
  void take(int node) {
    if (!is_at_end()) {
      source_.owners_[at_] = node;
      last_ = std::exchange(at_, code_from(at_ + 1));
    }
  }
  // One token, or a bracket with all that it holds.
  void take_group(int node) {
    int depth = 0;
    do {
      depth += depth_change(here());
      const bool is_last = ends_function() && depth > 0 && next().column == 1;
      take(node);
      depth = is_last ? 0 : depth;
    } while (depth > 0 && !is_at_end());
  }

  void item() {
    const int node = open(Kind::declaration, -1);
    bool has_parameters = false;
    bool has_value = false;
    for (int groups = 0; !is_at_end(); ++groups) {
      if (here().text == "{" && has_parameters && !has_value) {
        source_.nodes_[node].kind = Kind::function;
        source_.functions_.push_back(node);
        block(node, 0);
        break;
      }
      const bool is_last = here().is({";", "}"});
      const bool is_call = here().text == "(" && !is_attribute(source_.token(last_).text);
      has_parameters = has_parameters || is_call;
      has_value = has_value || here().text == "=";
      take_group(node);
      // A macro that stands for a whole declaration needs no semicolon.
      if (is_last || (is_call && groups == 1 && here().is_word() && here().column == 1)) {
        break;
      }
    }
    close(node);
  }

  void block(int parent, int depth) {
    const int node = open(Kind::block, parent);
    take(node);
    while (!is_at_end() && here().text != "}") {
      statement(node, depth + 1);
    }
    if (depth == 0 || !ends_function() || source_.token(source_.nodes_[node].begin).column == 1) {
      take(node);
    }
    close(node);
  }

  void statement(int parent, int depth) {
    if (depth > kDeepest) {
      take(parent);
    } else if (here().text == "{") {
      block(parent, depth);
    } else if (here().is({"if", "for", "while", "switch", "do"})) {
      control(parent, depth);
    } else if (here().text == "case" || (here().is_word() && next().text == ":")) {
      take_through(":", open(Kind::label, parent));
    } else {
      const bool jumps = here().is({"return", "goto", "break", "continue", "BUG", "unreachable"});
      const int node = open(jumps ? Kind::jump : Kind::simple, parent);
      if (!jumps && here().is_word() && next().text == "(" && takes_statement(node)) {
        source_.nodes_[node].kind = Kind::loop;
        statement(node, depth + 1);
        close(node);
      } else {
        take_through(";", node);
      }
    }
  }

  // Takes a name and its arguments, and says whether a statement follows.
  bool takes_statement(int node) {
    const bool is_type = here().is({"typeof", "__typeof__"}) || is_attribute(here().text);
    take(node);
    take_group(node);
    return !is_type && (here().text == "{" || here().is_word() ||
                        (here().is({"*", "("}) && here().line > source_.token(last_).line));
  }

  void take_through(std::string_view last, int node) {
    for (bool is_done = false; !is_done && !is_at_end() && here().text != "}";) {
      is_done = here().text == last;
      take_group(node);
    }
    close(node);
  }

  void control(int parent, int depth) {
    const std::string_view word = here().text;
    const int node = open(word == "if"       ? Kind::branch
                          : word == "switch" ? Kind::choice
                                             : Kind::loop,
                          parent);
    take(node);
    if (word != "do") {
      take_group(node);
    }
    statement(node, depth + 1);
    if (word == "do") {
      take_through(";", node);
    } else if (word == "if" && here().text == "else") {
      take(node);
      statement(node, depth + 1);
    }
    close(node);
  }

  CSource& source_;
  int at_;
  int last_ = -1;
};

CSource::CSource(std::string path, std::string text, const KernelConfig& config)
    : path_(std::move(path)),
      text_(std::move(text)),
      tokens_(tokenize(text_, config)),
      owners_(tokens_.size(), -1) {
  Parser(*this).run();
}

const Token& CSource::token(int index) const {
  static constexpr Token kNone;
  return index >= 0 && index < std::ssize(tokens_) ? tokens_[index] : kNone;
}

int CSource::first_token_from(int line, int column) const {
  const auto is_before = [&](const Token& token) {
    return std::tie(token.line, token.column) < std::tie(line, column);
  };
  return static_cast<int>(std::ranges::partition_point(tokens_, is_before) - tokens_.begin());
}

std::span<const int> CSource::mentions(std::string_view word) const {
  if (mentions_.empty()) {
    for (int index = 0; index < std::ssize(tokens_); ++index) {
      if (tokens_[index].is_word() && !tokens_[index].is_off) {
        mentions_[tokens_[index].text].push_back(index);
      }
    }
  }
  const auto found = mentions_.find(word);
  return found == mentions_.end() ? std::span<const int>() : found->second;
}

int CSource::outermost(int node) const {
  while (node >= 0 && nodes_[node].parent >= 0) {
    node = nodes_[node].parent;
  }
  return node;
}

int CSource::function_around(int token) const {
  const auto found = std::ranges::partition_point(
      functions_, [&](int function) { return nodes_[function].end <= token; });
  return found != functions_.end() && nodes_[*found].begin <= token ? *found : -1;
}

int CSource::sibling(int node, int step) const {
  const int parent = nodes_[node].parent;
  if (parent < 0 || nodes_[parent].kind != Node::Kind::block) {
    return -1;
  }
  const std::vector<int>& all = nodes_[parent].children;
  const std::ptrdiff_t at = std::ranges::find(all, node) - all.begin() + step;
  return at >= 0 && at < std::ssize(all) ? all[at] : -1;
}

int CSource::closing(int open, int limit) const {
  int depth = 0;
  for (int at = open; at < limit; ++at) {
    depth += tokens_[at].is_off ? 0 : depth_change(tokens_[at]);
    if (depth <= 0) {
      return at;
    }
  }
  return limit;
}

std::string CSource::spelling(int begin, int end) const {
  std::string text;
  for (int at = begin; at < end; ++at) {
    // Only here does a space matter: it tells a macro's parameters from its value.
    const bool has_parameters = at == tokens_[at].directive + 2 && token(at - 1).text == "define" &&
                                token(at + 1).text.data() == tokens_[at].text.end();
    text.append(tokens_[at].text).append(has_parameters && token(at + 1).text == "(" ? "" : " ");
  }
  return text;
}

bool is_attribute(std::string_view word) {
  if (!word.starts_with("__")) {
    return false;
  }
  word.remove_prefix(std::min(word.size(), word.find_first_not_of('_')));
  return word == "init" || std::ranges::any_of(kAttributeStems, [&](std::string_view stem) {
           return word.starts_with(stem);
         });
}

}  // namespace pmusim::coverage
