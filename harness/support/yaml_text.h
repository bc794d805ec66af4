#pragma once

#include <yaml.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/error.h"

namespace pmusim {

// The text of a YAML file: what libyaml gets to read, and the way back from its marks to the file.
class YamlText {
 public:
  YamlText(std::string_view bytes, const std::string& file_name);  // throws InputError

  std::string for_parser() const;
  // If the parser has stopped at a spelling that format 1 allows, respells that for the next try.
  bool respell(const yaml_parser_t& parser);
  // A scalar from the parser, with the characters that the file had.
  std::string restored(std::string_view scalar) const;

  Place place_of(const yaml_mark_t& mark) const;
  std::string_view from(const yaml_mark_t& mark) const;  // to the end of the file
  bool is_indented_by_tab(int line_number) const;

  // Throws InputError if pasting has left something, up to a syntax error, that explains it.
  void refuse_paste_leftovers(const Place& fault) const;

 private:
  std::string file_name_;
  std::string text_;
  std::u32string for_parser_;
  std::vector<std::uint32_t> offsets_;  // of each character; libyaml counts those, and Place bytes
  std::size_t bytes_retried_ = 0;
  bool has_moved_characters_ = false;
};

// Throws InputError if one value has more punctuation marks and lines than the documented limit.
void check_punctuation_limit(std::string_view value, const Place& place);

}  // namespace pmusim
