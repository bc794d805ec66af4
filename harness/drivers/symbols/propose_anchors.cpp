#include "harness/drivers/symbols/propose_anchors.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "harness/drivers/symbols/program.h"
#include "harness/support/strings.h"

namespace pmusim {
namespace {

// Outermost first, through inlined functions.
using CallChain = std::vector<const SourceFrame*>;
using Proposals = std::vector<AnchorProposal>;

// How many frames two chains have in common: the same functions, called from the same lines.
std::size_t shared_depth(const CallChain& a, const CallChain& b) {
  std::size_t depth = 0;
  while (depth < a.size() && depth < b.size() && a[depth]->function == b[depth]->function &&
         (depth == 0 || a[depth - 1]->line == b[depth - 1]->line)) {
    ++depth;
  }
  return depth;
}

// The kinds that are proposed, from the most durable down.
std::ptrdiff_t rank_of(Anchor::Kind kind) {
  using enum Anchor::Kind;
  constexpr std::array kOrder = {rdpmc, entry, call, text, line, access};
  return std::ranges::find(kOrder, kind) - kOrder.begin();
}

AnchorProposal in_function(Anchor::Kind kind, const SourceFrame& frame, std::string_view side,
                           std::string_view what) {
  return {kind, fmt::format("{{in: {:?}, {}: {:?}}}", frame.function, side, what)};
}

// Follows a route, and says of each point which anchors lie between it and the one before.
class RouteReader {
 public:
  RouteReader(const DebugInfo& debug_info, const MsrNamer& msr_name)
      : debug_info_(debug_info), msr_name_(msr_name) {}

  Proposals advance_to(const PassedPoint& point) {
    CallState& state = states_[point.activation];
    CallChain chain;
    for (const Address ip : point.stack) {
      for (const SourceFrame& frame : debug_info_.frames_at(ip)) {
        chain.push_back(&frame);
      }
    }
    std::ranges::reverse(chain);
    const std::size_t shared = shared_depth(state.chain, chain);
    Proposals proposals;
    add_instruction(point, proposals);
    add_arrivals(state.chain, chain, shared, proposals);
    add_departures(state.chain, chain, shared, proposals);
    state.accesses.resize(shared);
    state.accesses.resize(chain.size());
    state.chain = std::move(chain);
    if (point.kind == Visit::Kind::access) {
      add_access(point, state, proposals);
    }
    for (AnchorProposal& proposal : proposals) {
      proposal.hit = ++passes_[proposal.spelling];
    }
    return proposals;
  }

 private:
  struct CallState {
    CallChain chain;
    std::vector<std::uint64_t> accesses;  // since each of its frames was entered
  };

  void add_instruction(const PassedPoint& point, Proposals& proposals) const {
    if (point.kind != Visit::Kind::access && point.kind != Visit::Kind::plain_point) {
      const std::string spelling =
          describe_anchor({point.kind, point.msr, 0, point.stack}, debug_info_, msr_name_);
      if (spelling.starts_with("{in:")) {
        proposals.push_back({Anchor::Kind::rdpmc, spelling});
      }
    }
  }

  void add_arrivals(const CallChain& before, const CallChain& now, std::size_t shared,
                    Proposals& proposals) {
    for (std::size_t depth = now.size(); depth-- > 0 && depth + 1 >= shared;) {
      const SourceFrame& frame = *now[depth];
      if (!is_drivers_own(frame)) {
        continue;
      }
      if (depth >= shared) {
        proposals.push_back(in_function(Anchor::Kind::entry, frame, "before", "entry"));
      }
      if (depth + 1 < now.size()) {
        proposals.push_back(
            in_function(Anchor::Kind::call, frame, "before", "call " + now[depth + 1]->function));
      }
      if (depth >= shared || before[depth]->line != frame.line) {
        add_statement(frame, "before", proposals);
        add_line(frame, proposals);
      }
    }
  }

  void add_departures(const CallChain& before, const CallChain& now, std::size_t shared,
                      Proposals& proposals) {
    for (std::size_t depth = before.size(); depth-- > 0 && depth + 1 >= shared;) {
      const SourceFrame& frame = *before[depth];
      if (!is_drivers_own(frame)) {
        continue;
      }
      if (depth + 1 < before.size()) {
        proposals.push_back(
            in_function(Anchor::Kind::call, frame, "after", "call " + before[depth + 1]->function));
      }
      if (depth >= shared || now[depth]->line != frame.line) {
        add_statement(frame, "after", proposals);
      }
    }
  }

  void add_statement(const SourceFrame& frame, std::string_view side, Proposals& proposals) {
    const auto [known, is_new] = snippets_.try_emplace(&frame);
    if (is_new) {
      known->second = snippet_of(frame);
    }
    if (!known->second.empty()) {
      proposals.push_back(in_function(Anchor::Kind::text, frame, side, "text " + known->second));
    }
  }

  void add_line(const SourceFrame& frame, Proposals& proposals) {
    const auto [known, is_new] = lines_.try_emplace(&frame);
    if (is_new) {
      known->second = line_anchor(frame, debug_info_);
    }
    if (!known->second.empty()) {
      proposals.push_back({Anchor::Kind::line, known->second});
    }
  }

  // The start of the frame's statement; empty unless no other line of its function has that.
  std::string snippet_of(const SourceFrame& frame) const {
    constexpr std::size_t kLongest = 50;
    const symbols::SourceFile* source = debug_info_.program().sources().read(frame.file);
    if (source == nullptr) {
      return {};
    }
    const int line = source->statement_at(frame.line).first;
    std::string_view code = source->code(line);
    code = trimmed(code.substr(0, std::min(code.find_first_of("\"';{\t"), kLongest)));
    const bool is_unique =
        code.size() > 1 && source->lines_holding(code, source->definition_around(line)).size() == 1;
    return is_unique ? std::string(code) : std::string();
  }

  void add_access(const PassedPoint& point, CallState& state, Proposals& proposals) const {
    const SourceFrame& telling = debug_info_.telling_frame(point.stack);
    for (std::size_t depth = 0; depth < state.chain.size(); ++depth) {
      ++state.accesses[depth];
      if (state.chain[depth] == &telling) {
        proposals.push_back(in_function(Anchor::Kind::access, telling, "before",
                                        fmt::format("access {}", state.accesses[depth])));
      }
    }
  }

  // Not an accessor from a shared header, and not one of the services.
  static bool is_drivers_own(const SourceFrame& frame) {
    return frame.line > 0 && frame.file.find("include/") == std::string::npos &&
           !frame.file.starts_with("harness/") && !frame.file.starts_with("pmusim/");
  }

  const DebugInfo& debug_info_;
  const MsrNamer& msr_name_;
  std::map<unsigned, CallState> states_;  // by activation
  std::map<std::string, std::uint64_t> passes_;
  std::map<const SourceFrame*, std::string> snippets_;
  std::map<const SourceFrame*, std::string> lines_;
};

}  // namespace

std::vector<AnchorProposal> propose_anchors(std::span<const PassedPoint> route,
                                            std::span<const std::size_t> wanted,
                                            const DebugInfo& debug_info, const MsrNamer& msr_name) {
  RouteReader reader(debug_info, msr_name);
  std::map<std::size_t, Proposals> by_point;
  for (const std::size_t point : wanted) {
    by_point[point];
  }
  for (std::size_t point = 0; !wanted.empty() && point <= by_point.rbegin()->first; ++point) {
    Proposals proposals = reader.advance_to(route[point]);
    if (by_point.contains(point)) {
      by_point[point] = std::move(proposals);
    }
  }
  Proposals all;
  for (const std::size_t point : wanted) {
    all.insert(all.end(), by_point[point].begin(), by_point[point].end());
  }
  std::ranges::stable_sort(all, {}, [](const AnchorProposal& proposal) {
    return std::pair(rank_of(proposal.kind), proposal.hit);
  });
  return all;
}

}  // namespace pmusim
