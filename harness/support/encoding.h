#pragma once

#include <string>
#include <string_view>

namespace pmusim {

// The text without a byte order mark, and with every line ending as "\n". Throws InputError at the
// first byte that is not UTF-8 or is a control character other than a tab.
std::string normalized_text(std::string_view bytes, const std::string& file_name);

}  // namespace pmusim
