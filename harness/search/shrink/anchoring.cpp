#include "harness/search/shrink/anchoring.h"

#include <algorithm>
#include <map>

#include "harness/search/shrink/nodes.h"
#include "model/platform/msr_names.h"

namespace pmusim::shrinking {
namespace {

constexpr std::uint64_t kFarthestNeighbour = 200;
constexpr unsigned kWidestGap = 8;
constexpr unsigned kMostTriesOfAKind = 6;

// The failing points around the draft's own, nearest first on each side.
std::vector<std::size_t> window_of(const EditTester& tester, const Draft& draft,
                                   std::size_t anywhere, Candidate& candidate, std::size_t points) {
  const std::uint64_t own = draft.schedule.points[anywhere];
  std::vector<std::size_t> window = {own};
  Schedule schedule = draft.schedule;
  for (const std::int64_t direction : {1, -1}) {
    std::uint64_t& point = schedule.points[anywhere] = own;
    for (unsigned gap = 0, distance = 0;
         gap < kWidestGap && distance < kFarthestNeighbour && (point += direction) < points;
         distance += 1 + candidate.runner.watchdog().records() / kRecordsPerRun) {
      const bool fails =
          tester.symptom().find_in(candidate.runner.setup(), candidate.run(schedule)) != nullptr;
      gap = fails ? 0 : gap + 1;
      if (fails) {
        window.push_back(point);
      }
    }
  }
  return window;
}

std::vector<AnchorProposal> proposals_for(EditTester& tester, const Draft& draft,
                                          std::size_t anywhere) {
  Candidate candidate(tester.context(), draft.document, draft.records_allowed());
  const Route route = candidate.route_of(anywhere, draft.schedule, true);
  if (draft.schedule.points[anywhere] >= route.points.size()) {
    return {};
  }
  std::vector<std::size_t> window = {draft.schedule.points[anywhere]};
  try {
    window = window_of(tester, draft, anywhere, candidate, route.points.size());
  } catch (const InputError&) {
    // A step in `do` may be impossible at a neighbour.
  }
  return propose_anchors(
      route.points, window, tester.context().testbed.driver.debug_info(),
      [&](std::uint32_t msr) { return model::msr_name(candidate.runner.setup().profile, msr); });
}

Path path_of_anywhere(const Node& document, std::size_t anywhere) {
  std::vector<Path> injections = all_injections(document);
  std::erase_if(injections, [&](const Path& injection) {
    return node_at(document, injection).require("at").kind != Node::Kind::scalar;
  });
  return path_to(document, injections.at(anywhere), "at");
}

// The compiler's reordering can make a proposal's count of passes wrong.
std::vector<std::uint64_t> hits_to_try(const AnchorProposal& proposal) {
  std::vector<std::uint64_t> hits = {proposal.hit};
  for (const std::uint64_t hit : {std::uint64_t{1}, proposal.hit - 1, proposal.hit + 1}) {
    if (hit > 0 && std::ranges::count(hits, hit) == 0) {
      hits.push_back(hit);
    }
  }
  return hits;
}

std::optional<Draft> anchored_at(EditTester& tester, const Draft& draft, std::size_t anywhere,
                                 const Filter& is_wanted) {
  std::map<Anchor::Kind, unsigned> tries;
  for (const AnchorProposal& proposal : proposals_for(tester, draft, anywhere)) {
    if (++tries[proposal.kind] > kMostTriesOfAKind) {
      continue;
    }
    for (const std::uint64_t hit : hits_to_try(proposal)) {
      Node document = draft.document;
      Node& at = node_at(document, path_of_anywhere(document, anywhere));
      at = parse_document(proposal.spelling, "");
      if (hit > 1) {
        put(at, "hit", scalar_node(std::to_string(hit)));
      }
      std::optional<Draft> result =
          tester.examine(draft, std::move(document), Effort::same_schedule);
      if (result && (!is_wanted || is_wanted(*result))) {
        return result;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Draft anchored(EditTester& tester, Draft draft, const Filter& is_wanted) {
  for (std::size_t anywhere = draft.schedule.points.size();
       anywhere-- > 0 && !tester.context().is_stopped();) {
    if (std::optional<Draft> result = anchored_at(tester, draft, anywhere, is_wanted)) {
      draft = std::move(*result);
    }
  }
  return draft;
}

}  // namespace pmusim::shrinking
