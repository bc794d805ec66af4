#pragma once

#include <string>
#include <vector>

#include "harness/kernels/patches/mail.h"

namespace pmusim::kernels {

struct MimePart {
  std::string text;  // decoded
  bool has_file_name = false;
  bool is_mail = false;  // forwarded whole
  bool is_html = false;
};

struct MimeMessage {
  Mail mail;  // what its headers say
  std::vector<MimePart> parts;
  std::string boundary;  // between its parts, if it has several
};

// `text` is one mail, from its first header on. Throws InputError.
MimeMessage decode_mime(const Excerpt& text);

}  // namespace pmusim::kernels
