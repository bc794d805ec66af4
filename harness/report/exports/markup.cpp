#include "harness/report/exports/markup.h"

#include <algorithm>
#include <utility>

#include "harness/support/strings.h"

namespace pmusim::exports {

std::string markup_text(std::string_view text) {
  // The last two are valid UTF-8, but XML forbids them.
  static constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"&", "&amp;"},
      {"<", "&lt;"},
      {">", "&gt;"},
      {"\"", "&quot;"},
      {"'", "&#39;"},
      {"\xef\xbf\xbe", "\\ufffe"},
      {"\xef\xbf\xbf", "\\uffff"}};
  const std::string shown = printable(text);
  std::string escaped;
  for (std::string_view rest = shown; !rest.empty();) {
    const auto* escape = std::ranges::find_if(
        kEscapes, [&](const auto& candidate) { return rest.starts_with(candidate.first); });
    const bool is_plain = escape == std::end(kEscapes);
    escaped += is_plain ? rest.substr(0, 1) : escape->second;
    rest.remove_prefix(is_plain ? 1 : escape->first.size());
  }
  return escaped;
}

std::string markup_lines(std::string_view text) {
  std::string escaped;
  for (std::size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    escaped += markup_text(text.substr(0, end)) + text[end];
  }
  return escaped + markup_text(text);
}

}  // namespace pmusim::exports
