#include "harness/report/prose.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/support/process.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  while (end < text.size() && (count > 0 || !starts_character(text[end]))) {
    count -= starts_character(text[end++]) ? 1 : 0;
  }
  return text.substr(0, end);
}

// An event such as cpu/event=0xc4/ has slashes too.
bool may_be_file_name(std::string_view word) {
  return word.find_first_of("/.") != word.npos && word.find('=') == word.npos;
}

}  // namespace

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

std::string fitted(std::string_view text, std::size_t width) {
  const std::size_t own = width_of(text);
  return own <= width ? std::string(text) + std::string(width - own, ' ')
                      : std::string(first_characters(text, width - 2)) + "..";
}

std::string wrapped(std::string_view lead, std::string_view text, std::size_t indent,
                    const std::vector<std::string>& file_names) {
  std::string result;
  std::string line(lead);
  bool is_fresh = true;
  const auto break_line = [&] {
    result += line + '\n';
    line.assign(indent, ' ');
    is_fresh = true;
  };
  std::string flat(trimmed(text));
  std::ranges::replace(flat, '\n', ' ');
  flat = printable(flat);
  // No newline is left in the text, so one can stand for a space that must not break.
  std::vector<std::string> whole;
  for (const std::string& name : file_names) {
    whole.push_back(boost::replace_all_copy(printable(name), " ", "\n"));
    boost::replace_all(flat, printable(name), whole.back());
  }
  for (std::string_view word : split(flat, ' ')) {
    const auto starts_word = [&](const std::string& name) { return word.starts_with(name); };
    const bool stays_whole = may_be_file_name(word) || std::ranges::any_of(whole, starts_word);
    if (!is_fresh && width_of(line) + 1 + width_of(word) > kColumns) {
      break_line();
    }
    line += is_fresh ? "" : " ";
    while (!stays_whole && width_of(line) + width_of(word) > kColumns) {
      const std::string_view part =
          first_characters(word, kColumns - std::min(kColumns, width_of(line)));
      line += part;
      word.remove_prefix(part.size());
      break_line();
    }
    line += boost::replace_all_copy(std::string(word), "\n", " ");
    is_fresh = false;
  }
  return result + line + '\n';
}

std::string wrapped_command(const std::vector<std::string>& words) {
  constexpr std::size_t kRoom = kColumns - 2;  // for " \"
  std::string result;
  std::string line = " ";
  for (std::string_view word : words) {
    if (width_of(line) + 1 + width_of(shell_quoted(word)) > kRoom && line != " ") {
      result += line + " \\\n";
      line = "   ";
    }
    line += ' ';
    // A backslash and a newline inside a word vanish, so long as no indent follows.
    while (width_of(line) + width_of(shell_quoted(word)) > kRoom) {
      std::size_t length = kRoom;
      while (width_of(line) + width_of(shell_quoted(first_characters(word, length))) > kRoom) {
        --length;
      }
      const std::string_view part = first_characters(word, length);
      result += line + shell_quoted(part) + "\\\n";
      word.remove_prefix(part.size());
      line.clear();
    }
    line += shell_quoted(word);
  }
  return result + line + '\n';
}

std::string counted(std::size_t number, std::string_view noun) {
  return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
}

}  // namespace pmusim
