#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/search/coverage/source/c_tokens.h"

// The outline of a C file as it is written, with no macro expanded: its functions with their
// statements, and its other declarations. Any text has one.
namespace pmusim::coverage {

struct Node {
  enum class Kind : std::uint8_t {
    declaration,  // outside functions
    function,     // its child is its body
    block,
    branch,  // `if`, with one or two children
    loop,    // also a macro that takes a statement, such as for_each_cpu()
    choice,  // `switch`
    label,   // also `case`; it is a sibling of the statement after it
    jump,
    simple,
  };

  Kind kind = Kind::simple;
  int begin = 0;  // tokens
  int end = 0;
  int parent = -1;
  std::vector<int> children;
};

class CSource {
 public:
  CSource(std::string path, std::string text, const KernelConfig& config);
  CSource(const CSource&) = delete;
  CSource& operator=(const CSource&) = delete;

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  const std::vector<Token>& tokens() const { return tokens_; }
  const Token& token(int index) const;  // an empty one beyond either end
  int first_token_from(int line, int column = 0) const;
  std::span<const int> mentions(std::string_view word) const;  // the tokens that are not off

  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& node(int index) const { return nodes_[index]; }
  // The innermost node of a token. It is -1 for a directive, and for what is off.
  int owner(int token) const { return owners_[token]; }
  int outermost(int node) const;
  int function_around(int token) const;   // also for a directive; -1 outside functions
  int sibling(int node, int step) const;  // in a block; else -1

  // The bracket that closes this one, or else `limit`.
  int closing(int open, int limit) const;
  // Its tokens with spaces between them.
  std::string spelling(int begin, int end) const;

 private:
  class Parser;

  std::string path_;
  std::string text_;
  std::vector<Token> tokens_;
  std::vector<Node> nodes_;
  std::vector<int> owners_;
  std::vector<int> functions_;
  mutable std::unordered_map<std::string_view, std::vector<int>> mentions_;
};

// Whether the word is one of the kernel's annotations, such as __init or __aligned.
bool is_attribute(std::string_view word);

}  // namespace pmusim::coverage
