#include "harness/kernels/changes/c_file.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <filesystem>

#include "harness/kernels/text.h"
#include "harness/support/c_text.h"

namespace pmusim::kernels {
namespace {

constexpr std::string_view kOpeners[] = {"if", "ifdef", "ifndef"};
constexpr std::string_view kAlternatives[] = {"elif", "elifdef", "elifndef", "else"};

std::string_view leading_identifier(std::string_view text) {
  const auto is_other = [](unsigned char letter) { return letter != '_' && !std::isalnum(letter); };
  return {text.begin(), std::ranges::find_if(text, is_other)};
}

std::string_view directive_of(std::string_view code) {
  return code.starts_with('#') ? leading_identifier(trimmed(code.substr(1))) : "";
}

// The states that make a condition true, if it joins plain tests with && or ||.
MacroStates macros_for(std::string_view condition) {
  MacroStates macros;
  std::vector<bool> negations = {false};  // for each parenthesis that is open
  bool is_negated = false;
  for (std::size_t at = 0; at < condition.size(); ++at) {
    const std::string_view word = leading_identifier(condition.substr(at));
    if (condition[at] == '!' && !condition.substr(at).starts_with("!=")) {
      is_negated = !is_negated;
    } else if (condition[at] == '(') {
      negations.push_back(negations.back() != is_negated);
      is_negated = false;
    } else if (condition[at] == ')' && negations.size() > 1) {
      negations.pop_back();
    } else if (!word.empty()) {
      at += word.size() - 1;
      if (word != "defined" && !word.starts_with("IS_")) {
        macros.emplace(word, negations.back() == is_negated);
        is_negated = false;
      }
    }
  }
  return macros;
}

}  // namespace

CFile::CFile(std::string_view text) {
  bool in_comment = false;
  for (const std::string_view line : lines_of(text)) {
    const std::string code = without_comments(line, in_comment, Literals::kept);
    code_.push_back(fmt::format("{}", fmt::join(words_of(code), " ")));
  }
  int branch = 0;
  for (int first = 0; first < std::ssize(code_);) {
    std::string whole = code_[first];
    int end = first + 1;
    while (whole.ends_with('\\') && end < std::ssize(code_)) {
      whole.back() = ' ';
      whole += code_[end++];
    }
    const std::string_view directive = directive_of(whole);
    const std::string_view condition =
        std::string_view(whole).substr(whole.find(directive) + directive.size());
    const int parent = branches_[branch].parent;
    int owner = branch;
    if (is_among(directive, kOpeners)) {
      branch = open_branch(owner, branches_[owner].macros, directive, condition);
    } else if (is_among(directive, kAlternatives)) {
      owner = parent;
      branch = open_branch(parent, branches_[branch].macros_for_next, directive, condition);
    } else if (directive == "endif") {
      owner = branch = parent;
    } else if (!whole.empty() && directive != "error" && directive != "warning") {
      branches_[branch].has_output = true;
    }
    for (; first < end; ++first) {
      branches_of_lines_.push_back(owner);
      branches_after_lines_.push_back(branch);
      if (owner != branch || directive == "endif") {
        conditionals_.insert(first);
      }
    }
  }
}

int CFile::open_branch(int parent, MacroStates macros, std::string_view directive,
                       std::string_view condition) {
  Branch branch{parent, macros, std::move(macros)};
  for (const auto& [name, is_defined] : macros_for(condition)) {
    const bool is_wanted = is_defined != directive.ends_with("ndef");
    branch.macros.emplace(name, is_wanted);
    branch.macros_for_next.emplace(name, !is_wanted);
  }
  branches_.push_back(std::move(branch));
  return static_cast<int>(branches_.size()) - 1;
}

std::map<std::string, std::set<int>> lines_in_output(std::string_view preprocessed) {
  std::map<std::string, std::set<int>> lines;
  std::set<int>* file = &lines[""];
  int number = 0;
  for (const std::string_view line : lines_of(preprocessed)) {
    const std::size_t quote = line.find('"');
    if (line.starts_with("# ") && quote != line.npos &&  // # NUMBER "FILE" FLAGS
        std::from_chars(line.data() + 2, line.data() + quote, number).ec == std::errc()) {
      const std::filesystem::path name = line.substr(quote + 1, line.rfind('"') - quote - 1);
      file = &lines[name.lexically_normal()];
      --number;
      continue;
    }
    if (!trimmed(line).empty()) {
      file->insert(number);
    }
    ++number;
  }
  return lines;
}

}  // namespace pmusim::kernels
