#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Text that fits a mail. Widths count characters, not bytes.
namespace pmusim {

inline constexpr std::size_t kColumns = 72;

std::size_t width_of(std::string_view text);

// Padded or cut to exactly that width.
std::string fitted(std::string_view text, std::size_t width);

// `text` after `lead`, broken at spaces, with later lines indented. Ends with a newline. A word
// that is too long is broken too, but a file name never is: its line grows instead. Names that may
// have spaces must be given in `file_names`.
std::string wrapped(std::string_view lead, std::string_view text, std::size_t indent,
                    const std::vector<std::string>& file_names = {});

// A command that a POSIX shell reads back as these words. Lines break only between them.
std::string wrapped_command(const std::vector<std::string>& words);

// "1 sample", "2 samples".
std::string counted(std::size_t number, std::string_view noun);

}  // namespace pmusim
