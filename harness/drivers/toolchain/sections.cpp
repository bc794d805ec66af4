#include "harness/drivers/toolchain/sections.h"

#include <utility>

#include "harness/drivers/toolchain/syntax.h"

namespace pmusim::toolchain {

bool is_left_alone(std::string_view section_name) {
  return section_name.starts_with(".altinstr") || section_name.starts_with(".discard") ||
         section_name == ".static_call.text";
}

SectionTracker::SectionTracker() {
  const Section* text = find_or_add(".text");
  stack_.push_back({text, text});
}

bool SectionTracker::changes_section(std::string_view directive) {
  return is_one_of(directive, {".section", ".pushsection", ".popsection", ".previous", ".text",
                               ".data", ".bss"});
}

void SectionTracker::follow(std::string_view directive, std::string_view arguments) {
  if (directive == ".popsection") {
    if (stack_.size() > 1) {
      stack_.pop_back();
    }
    return;
  }
  if (directive == ".pushsection") {
    stack_.push_back(stack_.back());
  }
  Position& position = stack_.back();
  std::swap(position.current, position.previous);
  if (directive != ".previous") {
    position.current = find_or_add(directive.ends_with("section") ? arguments : directive);
  }
}

const Section* SectionTracker::find_or_add(std::string_view arguments) {
  const std::vector<std::string_view> fields = split_operands(arguments);
  std::string name(fields.empty() ? "" : fields[0]);
  std::erase(name, '"');
  const bool is_code = name == ".text" || name.starts_with(".text.") ||
                       (fields.size() > 1 && fields[1].find('x') != std::string_view::npos);
  const Section section{.is_instrumented = is_code && !is_left_alone(name),
                        .is_debug = name.starts_with(".debug")};
  return &sections_.try_emplace(name, section).first->second;
}

}  // namespace pmusim::toolchain
