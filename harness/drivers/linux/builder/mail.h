#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pmusim::linux_builder {

struct Mail {
  std::string_view text;  // headers included
  std::string subject;    // decoded, and without the tags in brackets at its start
  bool is_cover_letter = false;
  bool is_encoded = false;
};

// The mails of an mbox, which together are all of it. Any other text is one mail.
std::vector<Mail> mails_of(std::string_view mbox);

}  // namespace pmusim::linux_builder
