#include "harness/support/yaml_text.h"

#include <fmt/core.h>
#include <unistr.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/encoding.h"
#include "harness/support/look_alikes.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostMarksInAValue = 250'000;
constexpr std::size_t kMostBytesRetried = 4U << 20;
constexpr char32_t kPrivateUsePlane = 0x100000;

// libyaml refuses these characters or ends a line at them, even in a comment. Pasted text can hold
// them, so they pass through the parser moved to a private use plane.
bool must_be_moved(char32_t code) {
  return (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 || code == 0xfffe ||
         code == 0xffff;
}

void append_character(std::string& bytes, char32_t code) {
  std::uint8_t encoded[4];
  bytes.append(reinterpret_cast<const char*>(encoded), u8_uctomb(encoded, code, sizeof(encoded)));
}

// libyaml takes a tab for indentation even on a blank line, before a comment and after a dash.
void blank_harmless_tabs(std::string& text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    const std::size_t first = indent == line.size() || line[indent] == '#' ? 0 : indent;
    const std::size_t end = std::min(line.find_first_not_of(" \t-"), line.size());
    const auto start = text.begin() + (line.data() - text.data());
    std::replace(start + first, start + end, '\t', ' ');
  }
}

}  // namespace

// Mail programs and web pages write no-break spaces where the author typed plain ones.
YamlText::YamlText(std::string_view bytes, const std::string& file_name)
    : file_name_(file_name),
      text_(boost::replace_all_copy(normalized_text(bytes, file_name), kNoBreakSpace, " ")) {
  text_ += text_.ends_with('\n') ? "" : "\n";
  blank_harmless_tabs(text_);
  for_parser_.reserve(text_.size());
  offsets_.reserve(text_.size() + 1);
  for (std::string_view rest = text_; !rest.empty();) {
    offsets_.push_back(text_.size() - rest.size());
    const char32_t code = take_character(rest).code;
    has_moved_characters_ = has_moved_characters_ || must_be_moved(code);
    for_parser_ += must_be_moved(code) ? code + kPrivateUsePlane : code;
  }
  offsets_.push_back(text_.size());
  const std::size_t start = text_.find_first_not_of(" \n");
  if (start != std::string::npos && (text_[start] == '[' || text_[start] == '{')) {
    const auto line = std::count(text_.begin(), text_.begin() + start, '\n') + 1;
    check_punctuation_limit(text_, {file_name, static_cast<int>(line)});
  }
}

bool YamlText::respell(const yaml_parser_t& parser) {
  bytes_retried_ += text_.size();
  if (parser.error != YAML_SCANNER_ERROR || bytes_retried_ > kMostBytesRetried) {
    return false;
  }
  const std::size_t index = parser.problem_mark.index;
  const std::string_view problem = parser.problem;
  const std::string_view rest = from(parser.problem_mark);
  std::string spelling;
  if (problem == "found unexpected ':'" && rest.find_first_of(",]}") == 1) {  // {key:}
    spelling = ": ";
  } else if (problem.ends_with("alphabetic or numeric character") &&
             rest.find_first_of(" \t\n[]{},") > 0) {
    spelling = fmt::format("_{:x}_", std::uint32_t{for_parser_.at(index)});  // &a.b
  } else if (problem != "found unknown escape character" || !rest.starts_with("\\'")) {
    return false;
  }
  for_parser_.replace(index, 1, std::u32string(spelling.begin(), spelling.end()));
  const std::uint32_t offset = offsets_[index];
  offsets_.insert(offsets_.erase(offsets_.begin() + index), spelling.size(), offset);
  return true;
}

std::string YamlText::for_parser() const {
  std::string bytes;
  for (const char32_t code : for_parser_) {
    append_character(bytes, code);
  }
  return bytes;
}

std::string YamlText::restored(std::string_view scalar) const {
  std::string text;
  while (has_moved_characters_ && !scalar.empty()) {
    const char32_t code = take_character(scalar).code;
    append_character(text, must_be_moved(code - kPrivateUsePlane) ? code - kPrivateUsePlane : code);
  }
  return text.append(scalar);
}

Place YamlText::place_of(const yaml_mark_t& mark) const {
  const std::size_t column = offsets_.at(mark.index) - offsets_.at(mark.index - mark.column);
  return {file_name_, static_cast<int>(mark.line + 1), static_cast<int>(column + 1)};
}

std::string_view YamlText::from(const yaml_mark_t& mark) const {
  return std::string_view(text_).substr(offsets_.at(mark.index));
}

bool YamlText::is_indented_by_tab(int line_number) const {
  std::string_view rest = text_;
  for (; line_number > 1; --line_number) {
    take_line(rest);
  }
  return rest.find('\t') < rest.find_first_not_of(" \t");
}

void YamlText::refuse_paste_leftovers(const Place& fault) const {
  std::string_view rest = text_;
  for (int number = 1; number <= fault.line; ++number) {
    const std::string_view line = take_line(rest);
    const Place start{fault.file, number, 1};
    if (line.starts_with("```")) {
      throw InputError(start, "a Markdown code fence is not YAML; remove it");
    }
    if (line.starts_with('>')) {
      throw InputError(start, "this line is quoted as in a mail; remove the '>' from each line");
    }
    // A value that runs on past the end of its line gives its error on the next line.
    const std::string_view code = number + 1 >= fault.line ? line.substr(0, line.find('#')) : "";
    const bool is_at_fault = number == fault.line;
    if (with_invisibles_named(code) != code || (is_at_fault && !look_alike_remark(code).empty())) {
      throw InputError(is_at_fault ? fault : start, "bad YAML in " + in_quotes(trimmed(code)));
    }
  }
}

void check_punctuation_limit(std::string_view value, const Place& place) {
  constexpr std::string_view kMarks = "[]{},:?&*!\"'";
  std::size_t marks = 0;
  while (!value.empty()) {
    const std::string_view line = trimmed(take_line(value));
    marks += line.empty() || line.starts_with('#') ? 0 : 1;
    marks += std::ranges::count_if(line, [&](char c) { return kMarks.find(c) != kMarks.npos; });
  }
  if (marks > kMostMarksInAValue) {
    throw InputError(place, fmt::format("past the limit of {} punctuation marks and lines in one "
                                        "value, [...] or {{...}}",
                                        kMostMarksInAValue));
  }
}

}  // namespace pmusim
