#include "harness/drivers/symbols/describe_anchor.h"

#include <fmt/format.h>

#include "harness/drivers/symbols/indirect_calls.h"
#include "harness/drivers/symbols/program.h"

namespace pmusim {
namespace {

std::string shortest_unique_suffix(symbols::Program& program, const std::string& path) {
  for (std::size_t slash = path.rfind('/'); slash != std::string::npos && slash > 0;
       slash = path.rfind('/', slash - 1)) {
    std::string suffix = path.substr(slash + 1);
    if (program.files_ending(suffix) == std::vector{path}) {
      return suffix;
    }
  }
  return path;
}

// "before: rdpmc"; empty if only a line can name the visit.
std::string describe_instruction(const Visit& visit, const MsrNamer& msr_name) {
  using enum Visit::Kind;
  const Visit::Kind kind = visit.kind;
  const bool is_after = kind == after_rdpmc || kind == after_rdmsr || kind == after_wrmsr;
  const std::string_view side = is_after ? "after" : "before";
  if (kind == before_rdpmc || kind == after_rdpmc) {
    return fmt::format("{}: rdpmc", side);
  }
  const bool reads = kind == before_rdmsr || kind == after_rdmsr;
  const std::string name =
      reads || kind == before_wrmsr || kind == after_wrmsr ? msr_name(visit.msr) : "";
  return name.empty() ? "" : fmt::format("{}: \"{} {}\"", side, reads ? "rdmsr" : "wrmsr", name);
}

}  // namespace

std::string line_anchor(const SourceFrame& frame, const DebugInfo& debug_info) {
  const std::string suffix = shortest_unique_suffix(debug_info.program(), frame.file);
  const std::optional<int> line = debug_info.anchor_lines().as_written(frame.file, frame.line);
  return line ? fmt::format("{{line: {:?}}}", fmt::format("{}:{}", suffix, *line)) : "";
}

std::vector<std::string> indirect_call_anchors(Address caller, Address callee, const Image& image,
                                               const DebugInfo& debug_info) {
  std::vector<std::string> anchors =
      names_of_indirect_call(symbols::DriverCode(image, debug_info.program()), caller, callee);
  for (std::string& name : anchors) {
    name = fmt::format("{{in: {}, before: \"call {}\"}}",
                       debug_info.frames_at(caller).front().function, name);
  }
  return anchors;
}

std::optional<int> line_in_image(const Anchor& anchor, const DebugInfo& debug_info) {
  const std::vector<std::string> paths = debug_info.program().files_ending(
      std::filesystem::path(anchor.operand.text).lexically_normal().string());
  return paths.size() == 1
             ? debug_info.anchor_lines().in_image(paths.front(), static_cast<int>(anchor.number))
             : std::nullopt;
}

std::string describe_anchor(const Visit& visit, const DebugInfo& debug_info,
                            const MsrNamer& msr_name) {
  const SourceFrame& frame = debug_info.telling_frame(visit.stack);
  if (frame.line == 0) {
    return {};
  }
  if (const std::string instruction = describe_instruction(visit, msr_name); !instruction.empty()) {
    return fmt::format("{{in: {}, {}}}", frame.function, instruction);
  }
  return line_anchor(frame, debug_info);
}

}  // namespace pmusim
