#include <fmt/format.h>

#include <limits>

#include "harness/drivers/symbols/anchor_plan.h"
#include "harness/drivers/symbols/regions.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

using symbols::DriverCode;
using symbols::Regions;

bool is_in_driver(const DriverCode& code, std::string_view function) {
  return std::any_of(code.units().begin(), code.units().end(), [&](symbols::Unit* unit) {
    return std::ranges::count(unit->function_names(), function) != 0;
  });
}

bool has_symbol(const DriverCode& code, std::string_view function) {
  return std::ranges::count(code.program().symbols(), function, &symbols::Symbol::function) != 0;
}

std::string no_such_function(const DriverCode& code, std::string_view function) {
  return unknown_word("function", function, code.function_names());
}

std::string no_code_in(std::string_view function) {
  return fmt::format("{} has no driver code of its own", in_quotes(function));
}

// Like those below, it returns why it found nothing.
std::string find_line(const DriverCode& code, const AnchorLines& lines, const Anchor& anchor,
                      Regions& found) {
  const std::string suffix = std::filesystem::path(anchor.operand.text).lexically_normal().string();
  const std::vector<std::string> paths = code.program().files_ending(suffix);
  if (paths.empty()) {
    return fmt::format("no source file of the image ends in {}", in_quotes(suffix));
  }
  if (paths.size() > 1) {
    throw InputError(anchor.operand.place, fmt::format("{} is ambiguous; it could be {}",
                                                       in_quotes(suffix), fmt::join(paths, ", ")));
  }
  const int written = std::min<std::uint64_t>(anchor.number, std::numeric_limits<int>::max() / 2);
  const std::optional<int> line = lines.in_image(paths.front(), written);
  return line ? add_line_regions(code, paths.front(), *line, found)
              : fmt::format("this kernel's patches remove line {} of {}", written, paths.front());
}

std::string find_calls(const DriverCode& code, const Anchor& anchor, Regions& found) {
  const std::string& callee = anchor.operand.text;
  add_function_regions(code, callee, anchor.function.text, found);
  add_service_call_regions(code, callee, anchor.function.text, found);
  if (!is_in_driver(code, callee)) {
    add_member_call_regions(code, callee, anchor.function.text, found);
  }
  // Much of what reads as a call in the kernel is a macro.
  if (!found.regions.empty() ||
      add_macro_regions(code, anchor.function.text, callee, found).empty()) {
    return {};
  }
  return has_symbol(code, callee) || is_in_driver(code, callee)
             ? fmt::format("no driver code calls {} by name", in_quotes(callee))
             : no_such_function(code, callee);
}

std::string find_regions(const DriverCode& code, const AnchorLines& lines, const Anchor& anchor,
                         Regions& found) {
  if (anchor.kind == Anchor::Kind::line) {
    return find_line(code, lines, anchor, found);
  }
  const std::string& function = anchor.function.text;
  const bool in_driver = is_in_driver(code, function);
  if (!in_driver && !has_symbol(code, function)) {
    return no_such_function(code, function);
  }
  switch (anchor.kind) {
    case Anchor::Kind::entry:
    case Anchor::Kind::access:
      add_function_regions(code, function, {}, found);
      return found.regions.empty() ? no_code_in(function) : std::string();
    case Anchor::Kind::text:
      return in_driver ? add_text_regions(code, function, anchor.operand.text, found)
                       : no_code_in(function);
    case Anchor::Kind::call:
      return find_calls(code, anchor, found);
    default:
      return {};
  }
}

}  // namespace

ResolvedAnchor::Plan::Plan(const Anchor& written, std::vector<std::uint32_t> addresses,
                           const Image& image, const DebugInfo& info)
    : anchor(written), msrs(std::move(addresses)), debug_info(info), code(image, info.program()) {
  Regions found;
  why_absent = find_regions(code, info.anchor_lines(), anchor, found);
  if (why_absent.empty()) {
    marked = symbols::MarkedRegions(code, std::move(found));
  }
  for (const auto& block : marked.blocks) {
    marks.push_back(block.first);
  }
}

bool ResolvedAnchor::Plan::is_in_function(std::span<const Address> stack) {
  return std::any_of(stack.begin(), stack.end(), [&](Address ip) {
    const auto known = in_function.try_emplace(ip, false);
    if (known.second) {
      for (const SourceFrame& frame : debug_info.frames_at(ip)) {
        known.first->second |= frame.function == anchor.function.text;
      }
    }
    return known.first->second;
  });
}

bool ResolvedAnchor::Plan::leads_to_callee(Address trampoline) const {
  const symbols::Symbol* target = code.jump_target_at(trampoline);
  return target != nullptr && target->function() == anchor.operand.text;
}

bool ResolvedAnchor::Plan::is_part_of_callee(std::span<const Address> stack,
                                             const symbols::Region& call) const {
  const Address instruction = call.code.front().begin;
  if (leads_to_callee(code.callee_at(instruction)->range.begin)) {
    return true;
  }
  // The innermost is a mark, which can lie in another inlined function than the call.
  for (std::size_t depth = 0; depth < stack.size(); ++depth) {
    for (const SourceFrame& frame : debug_info.frames_at(depth == 0 ? instruction : stack[depth])) {
      if (frame.function == anchor.function.text) {
        return false;
      }
      if (frame.function == anchor.operand.text) {
        return true;
      }
    }
  }
  return false;
}

ResolvedAnchor::ResolvedAnchor(const Anchor& anchor, std::vector<std::uint32_t> msrs,
                               const Image& image, const DebugInfo& debug_info)
    : plan_(std::make_unique<Plan>(anchor, std::move(msrs), image, debug_info)) {}

ResolvedAnchor::~ResolvedAnchor() = default;
ResolvedAnchor::ResolvedAnchor(ResolvedAnchor&&) noexcept = default;

const std::string& ResolvedAnchor::why_absent() const {
  return plan_->why_absent;
}

std::span<const Address> ResolvedAnchor::marks() const {
  return plan_->marks;
}

}  // namespace pmusim
