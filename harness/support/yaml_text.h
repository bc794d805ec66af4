#pragma once

#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>

#include "harness/support/error.h"

// What a file's text needs before yaml-cpp can be trusted with it.
namespace pmusim {

// The text as yaml-cpp must get it. Throws InputError.
std::string yaml_text(std::string_view bytes, const std::string& file_name);

// Lines count from 1. Empty past the end.
std::string_view line_of(std::string_view text, int number);

// Throws InputError if pasting has left something up to the fault that explains it.
void refuse_paste_debris(std::string_view text, const Place& fault);

// yaml-cpp reads to the end of any [...] or {...} that could be a key before it yields a value,
// and keeps some 240 bytes for each punctuation mark meanwhile. This throws InputError once it has
// read too many of them while `values` stood still.
class ReadAheadGuard : public std::stringbuf {
 public:
  ReadAheadGuard(const std::string& text, const std::string& file_name, const std::size_t& values);

 protected:
  std::streamsize xsgetn(char* bytes, std::streamsize most) override;

 private:
  void count(char byte);

  const std::size_t& values_;
  std::size_t values_seen_ = 0;
  std::size_t marks_ = 0;
  char line_start_ = 0;  // the first character of this line that is not blank
  Place place_;
};

}  // namespace pmusim
