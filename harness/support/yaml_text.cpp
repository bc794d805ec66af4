#include "harness/support/yaml_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/encoding.h"
#include "harness/support/stand_ins.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostMarksAhead = 250'000;

// yaml-cpp reads some lines that a tab indents as if they were not indented, and stumbles over tabs
// on blank lines. So the first are refused and the second become spaces.
void settle_leading_tabs(std::string& source, const std::string& file_name) {
  std::string_view rest = source;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    if (indent == line.size() || line[indent] == '#') {
      std::fill_n(source.begin() + (line.data() - source.data()), indent, ' ');
    } else if (line.starts_with('\t')) {
      throw InputError({file_name, number, 1}, "a tab indents this line; YAML needs spaces");
    }
  }
}

}  // namespace

std::string yaml_text(std::string_view bytes, const std::string& file_name) {
  // Mail programs and web pages write no-break spaces where the author typed plain ones.
  std::string source =
      boost::replace_all_copy(normalized_text(bytes, file_name), kNoBreakSpace, " ");
  // yaml-cpp overlooks an open quote if the input ends with a line break, so end on a comment.
  source += source.ends_with('\n') ? "#" : "\n#";
  settle_leading_tabs(source, file_name);
  return source;
}

std::string_view line_of(std::string_view text, int number) {
  for (; number > 1 && !text.empty(); --number) {
    take_line(text);
  }
  return take_line(text);
}

void refuse_paste_debris(std::string_view text, const Place& fault) {
  for (int number = 1; number <= fault.line; ++number) {
    const std::string_view line = take_line(text);
    const Place start{fault.file, number, 1};
    if (line.starts_with("```")) {
      throw InputError(start, "a Markdown code fence is not YAML; remove it");
    }
    if (line.starts_with('>')) {
      throw InputError(start, "this line is quoted as in a mail; remove the '>' from each line");
    }
    // A value that swallows its line's end is noticed on the next line.
    const std::string code(number + 1 >= fault.line ? line.substr(0, line.find('#')) : "");
    const bool is_at_fault = number == fault.line;
    if (with_invisibles_named(code) != code || (is_at_fault && !stand_in_remark(code).empty())) {
      throw InputError(is_at_fault ? fault : start, "bad YAML in " + in_quotes(trimmed(code)));
    }
  }
}

ReadAheadGuard::ReadAheadGuard(const std::string& text, const std::string& file_name,
                               const std::size_t& values)
    : std::stringbuf(text, std::ios::in), values_(values), place_{file_name, 1} {}

std::streamsize ReadAheadGuard::xsgetn(char* bytes, std::streamsize most) {
  if (values_seen_ != values_) {
    values_seen_ = values_;
    marks_ = 0;
  }
  const std::streamsize size = std::stringbuf::xsgetn(bytes, most);
  std::for_each(bytes, bytes + size, [this](char byte) { count(byte); });
  return size;
}

void ReadAheadGuard::count(char byte) {
  constexpr std::string_view kMarks = "[]{},:?&*!\"'";
  const bool ends_code = byte == '\n' && line_start_ != 0 && line_start_ != '#';
  if ((ends_code || kMarks.find(byte) != std::string_view::npos) && ++marks_ > kMostMarksAhead) {
    throw InputError(place_, fmt::format("past the limit of {} punctuation marks and lines in one "
                                         "value, [...] or {{...}}",
                                         kMostMarksAhead));
  }
  if (byte == '\n') {
    ++place_.line;
    line_start_ = 0;
  } else if (line_start_ == 0 && byte != ' ') {
    line_start_ = byte;
  }
}

}  // namespace pmusim
