#include "harness/report/sites.h"

#include <fmt/format.h>

#include <algorithm>

namespace pmusim {
namespace {

std::span<const record::Site> backtrace_of(const Violation& violation) {
  return violation.backtrace.empty() ? std::span(&violation.site, 1) : violation.backtrace;
}

}  // namespace

std::string short_location(const SourceFrame& frame) {
  std::string_view file = frame.file;
  if (frame.is_pmusims_own()) {
    return "pmusim";
  }
  for (const std::string_view folder : {"arch/x86/events/intel/", "arch/x86/events/amd/"}) {
    file.remove_prefix(file.starts_with(folder) ? std::string_view("arch/x86/events/").size() : 0);
  }
  for (const std::string_view folder : {"arch/", "x86/include/", "include/"}) {
    file.remove_prefix(file.starts_with(folder) ? folder.size() : 0);
  }
  return fmt::format("{}:{}", file, frame.line);
}

const SourceFrame& innermost_frame(const DebugInfo& debug_info,
                                   std::span<const record::Site> backtrace) {
  return debug_info.telling_frame(
      {backtrace.begin(), std::find(backtrace.begin() + 1, backtrace.end(), 0)});
}

const SourceFrame* frame_of(const DebugInfo& debug_info, std::span<const record::Site> backtrace) {
  return backtrace.empty() || backtrace.front() == 0 ? nullptr
                                                     : &innermost_frame(debug_info, backtrace);
}

const SourceFrame* frame_of(const DebugInfo& debug_info, const Violation& violation) {
  return frame_of(debug_info, backtrace_of(violation));
}

std::string frame_text(const SourceFrame& frame) {
  return fmt::format("{} ({})", frame.function, short_location(frame));
}

std::string site_text(const DebugInfo& debug_info, std::span<const record::Site> backtrace) {
  const SourceFrame* frame = frame_of(debug_info, backtrace);
  return frame != nullptr ? frame_text(*frame) : "";
}

std::string site_text(const DebugInfo& debug_info, record::Site site) {
  return site_text(debug_info, {&site, 1});
}

std::string site_text(const DebugInfo& debug_info, const Violation& violation) {
  return site_text(debug_info, backtrace_of(violation));
}

std::vector<SourceFrame> driver_frames(const DebugInfo& debug_info,
                                       std::span<const record::Site> backtrace) {
  const SourceFrame& named = innermost_frame(debug_info, backtrace);
  std::vector<SourceFrame> frames;
  for (const record::Site site : backtrace) {
    for (const SourceFrame& frame : debug_info.frames_at(site)) {
      if (&frame == &named || (!frames.empty() && !frame.is_pmusims_own())) {
        frames.push_back(frame);
      }
    }
  }
  return frames;
}

std::vector<std::string> backtrace_lines(const DebugInfo& debug_info,
                                         std::span<const record::Site> backtrace) {
  constexpr std::size_t kMostLines = 48;
  std::vector<std::string> lines;
  for (const record::Site site : backtrace) {
    if (lines.size() >= kMostLines) {
      lines.emplace_back("...");
      break;
    }
    if (site == 0) {
      lines.emplace_back("-- which interrupted --");
      continue;
    }
    for (const SourceFrame& frame : debug_info.frames_at(site)) {
      if (!frame.is_pmusims_own()) {
        lines.push_back(frame_text(frame));
      }
    }
  }
  return lines;
}

std::vector<std::pair<std::string, std::vector<std::string>>> origin_lines(
    const DebugInfo& debug_info, const Violation& violation) {
  std::vector<std::pair<std::string, std::vector<std::string>>> origins;
  for (const auto& [title, backtrace] : {std::pair{"allocated", &violation.allocated},
                                         {"freed", &violation.freed},
                                         {"changed", &violation.changed}}) {
    if (backtrace->empty()) {
      continue;
    }
    std::vector<std::string> lines = backtrace_lines(debug_info, *backtrace);
    // No driver code is on the stack when pmusim frees for it, as after kfree_rcu().
    if (lines.empty()) {
      for (const record::Site site : *backtrace) {
        std::ranges::transform(debug_info.frames_at(site), std::back_inserter(lines), frame_text);
      }
    }
    origins.emplace_back(title, std::move(lines));
  }
  return origins;
}

}  // namespace pmusim
