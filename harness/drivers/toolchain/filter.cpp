#include "harness/drivers/toolchain/filter.h"

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "harness/drivers/toolchain/frames.h"
#include "harness/drivers/toolchain/instruction.h"
#include "harness/drivers/toolchain/rewriter.h"
#include "harness/drivers/toolchain/sections.h"
#include "harness/drivers/toolchain/syntax.h"

namespace pmusim::toolchain {
namespace {

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// gcc's other labels, which serve the debug information, have letters after the ".L".
bool is_jump_target(std::string_view label) {
  return label.starts_with(".L") && is_number(label.substr(2));
}

class Filter {
 public:
  explicit Filter(Role role) : rewriter_(role, output_) {}

  std::string run(std::string_view assembly) {
    output_.reserve(assembly.size() * 3 / 2);
    while (!assembly.empty()) {
      on_line(take_line(assembly));
    }
    return std::move(output_);
  }

 private:
  void on_line(std::string_view line) {
    // This label must stay at the return address: by it a debugger knows which registers are gone.
    if (!line.starts_with(".LVL") && std::exchange(follows_call_, false)) {
      place_due_mark();
    }
    if (line.starts_with('#')) {
      on_comment(line);
    } else if (is_debug_data(line)) {
      copy(line);
    } else {
      for (const std::string_view statement : splitter_.split(line)) {
        on_statement(trimmed(statement));
      }
    }
  }

  // Most of the input, so it skips the splitter.
  bool is_debug_data(std::string_view line) const {
    return sections_.current().is_debug && !in_inline_assembly_ &&
           !SectionTracker::changes_section(take_word(line));
  }

  // gcc puts #APP and #NO_APP around a run of asm statements, and line markers around each one.
  void on_comment(std::string_view line) {
    const bool is_line_marker = line.ends_with("\" 1") || line.ends_with("\" 2");
    if (line == "#APP" || line.ends_with("\" 1")) {
      place_due_mark();
      in_inline_assembly_ = true;
    } else if (line == "#NO_APP" || is_line_marker) {
      is_mark_due_ = true;
      in_inline_assembly_ = line != "#NO_APP";
    }
    if (is_line_marker) {
      copy(line);  // for the assembler's error messages
    } else {
      on_rtl(line);
    }
  }

  // With -dP, gcc puts each instruction's RTL before it. Nothing else says what is volatile.
  void on_rtl(std::string_view line) {
    if (line.starts_with("#(")) {
      is_plain_ = true;
    }
    is_plain_ = is_plain_ && line.find("(mem/v") == std::string_view::npos;
  }

  void on_statement(std::string_view statement) {
    while (macro_depth_ == 0) {
      const std::string_view label = take_label(statement);
      if (label.empty()) {
        break;
      }
      on_label(label);
    }
    std::string_view arguments = statement;
    const std::string_view word = take_word(arguments);
    if (word.empty()) {
      return;
    }
    if (macro_depth_ > 0 || word == ".macro") {
      on_macro_definition(word, arguments);
      copy(statement);
    } else if (!sections_.current().is_instrumented || !is_instruction(word, arguments)) {
      on_directive(statement, word, arguments);
    } else {
      on_instruction(statement);
    }
  }

  // What a macro expands to is unknown here; the verifier sees it.
  void on_macro_definition(std::string_view word, std::string_view arguments) {
    if (word == ".macro") {
      const std::string_view name = take_word(arguments);
      macros_.emplace(name.substr(0, name.find(',')));
      ++macro_depth_;
    } else if (word == ".endm") {
      --macro_depth_;
    }
  }

  bool is_instruction(std::string_view word, std::string_view arguments) const {
    const bool is_assignment =
        word.find('=') != std::string_view::npos || arguments.starts_with('=');
    const bool has_parameter =
        word.find('\\') != std::string_view::npos || arguments.find('\\') != std::string_view::npos;
    return !word.starts_with('.') && !is_assignment && !has_parameter && !macros_.contains(word);
  }

  void on_label(std::string_view label) {
    // Only code that falls through passes these line table entries, so they must not share the
    // label's address.
    if (is_jump_target(label) && std::exchange(has_line_entry_without_code_, false)) {
      is_mark_due_ = true;
      place_due_mark();
    }
    output_.append(label).append(":\n");
    is_in_ubsan_data_ = label.starts_with(".Lubsan_data");
    if (sections_.current().is_instrumented && (is_jump_target(label) || in_inline_assembly_)) {
      points_at_label_[std::string(label) + (is_number(label) ? "b" : "")] = rewriter_.points();
      is_mark_due_ = is_mark_due_ || is_jump_target(label);
    }
  }

  void on_directive(std::string_view statement, std::string_view word, std::string_view arguments) {
    if (word == ".byte" && sections_.current().is_instrumented) {
      if (const std::string_view spelled = spelled_instruction(arguments); !spelled.empty()) {
        on_instruction(spelled);
        return;
      }
    }
    if (!prefixes_.empty()) {
      copy(std::exchange(prefixes_, {}));
    }
    // These are a line and a column, which would make every line that moves a change of the image.
    copy(is_in_ubsan_data_ && word == ".long" ? ".long 0" : statement);
    if (SectionTracker::changes_section(word)) {
      sections_.follow(word, arguments);
    } else if (word == ".loc") {
      has_line_entry_without_code_ = true;
    } else if (word.starts_with(".cfi_")) {
      on_frame_directive(word, arguments);
    }
  }

  void on_frame_directive(std::string_view directive, std::string_view arguments) {
    frames_.follow(directive, arguments, output_);
    if (directive == ".cfi_startproc") {
      function_section_ = &sections_.current();
      is_mark_due_ = true;
      points_at_label_.clear();
    } else if (directive == ".cfi_endproc") {
      function_section_ = nullptr;
    }
  }

  void on_instruction(std::string_view statement) {
    const std::string text = std::exchange(prefixes_, {}).append(statement);
    const Instruction instruction(text);
    if (instruction.mnemonic().empty()) {
      prefixes_ = text + ' ';  // the hook has to go before them
      return;
    }
    if (!in_inline_assembly_) {
      place_due_mark();
    }
    has_line_entry_without_code_ = false;
    if (closes_loop_without_point(instruction)) {
      rewriter_.add_point();
    }
    rewriter_.rewrite(instruction, text, in_function() && frames_.is_frameless(),
                      is_plain_ && !in_inline_assembly_);
    if (!in_inline_assembly_ && instruction.is({"call"})) {
      is_mark_due_ = follows_call_ = true;
    }
    is_mark_due_ = is_mark_due_ || instruction.is_jump();
  }

  bool closes_loop_without_point(const Instruction& instruction) const {
    if (!instruction.is_jump()) {
      return false;
    }
    const auto label = points_at_label_.find(instruction.target());
    return instruction.target() == "." ||
           (label != points_at_label_.end() && label->second == rewriter_.points());
  }

  // A block's mark waits for its first instruction, so as to get that one's line and CFI.
  void place_due_mark() {
    if (is_mark_due_ && in_function() && function_section_->is_instrumented) {
      rewriter_.add_mark();
      is_mark_due_ = false;
    }
  }

  bool in_function() const { return function_section_ == &sections_.current(); }

  void copy(std::string_view text) { output_.append(text) += '\n'; }

  std::string output_;
  Rewriter rewriter_;
  StatementSplitter splitter_;
  SectionTracker sections_;
  FrameTracker frames_;
  const Section* function_section_ = nullptr;
  std::set<std::string, std::less<>> macros_;
  std::map<std::string, std::size_t, std::less<>> points_at_label_;
  std::string prefixes_;  // that stood as statements of their own
  int macro_depth_ = 0;
  bool in_inline_assembly_ = false;
  bool is_plain_ = false;
  bool is_mark_due_ = false;
  bool follows_call_ = false;
  bool is_in_ubsan_data_ = false;
  bool has_line_entry_without_code_ = false;  // a .loc since the last instruction
};

}  // namespace

std::string instrument(std::string_view assembly, Role role) {
  return Filter(role).run(assembly);
}

}  // namespace pmusim::toolchain
