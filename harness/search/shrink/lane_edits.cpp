// Ways to say without `parallel` what its lanes do.
#include <algorithm>

#include "harness/search/shrink/edits.h"
#include "harness/search/shrink/nodes.h"

namespace pmusim::shrinking {
namespace {

using StepList = std::vector<Node>;

constexpr std::size_t kMostStepsToNest = 8;

std::vector<StepList> lanes_of(const Node& step) {
  const Node& parallel = step.require("parallel");
  std::vector<StepList> lanes;
  for (std::size_t lane = 0; lane < parallel.keys.size(); ++lane) {
    for (Node& inner : lanes.emplace_back(parallel.items[lane].items)) {
      put(inner, "cpu", parallel.keys[lane]);
    }
  }
  return lanes;
}

void append_steps(StepList& to, const StepList& from, std::size_t begin, std::size_t end) {
  to.insert(to.end(), from.begin() + begin, from.begin() + end);
}

// The guests from `begin` to `end` run inside one of the hosts.
StepList nested(const StepList& hosts, std::size_t host, const StepList& guests, std::size_t begin,
                std::size_t end) {
  StepList steps;
  append_steps(steps, hosts, 0, host);
  append_steps(steps, guests, 0, begin);
  Node injection = map_node("at", scalar_node("anywhere"));
  put(injection, "do", list_node({guests.begin() + begin, guests.begin() + end}));
  Node& step = steps.emplace_back(hosts[host]);
  StepList during = step.find("during") != nullptr ? step.require("during").items : StepList{};
  during.push_back(std::move(injection));
  put(step, "during", list_node(std::move(during)));
  append_steps(steps, hosts, host + 1, hosts.size());
  append_steps(steps, guests, end, guests.size());
  return steps;
}

void add_nestings(const Path& path, const StepList& hosts, const StepList& guests, Edits& edits) {
  for (std::size_t host = 0; host < hosts.size(); ++host) {
    for (std::size_t length = 1; length <= guests.size(); ++length) {
      for (std::size_t begin = 0; begin + length <= guests.size(); ++begin) {
        edits.emplace_back([=](Node& changed) {
          splice(changed, path, nested(hosts, host, guests, begin, begin + length));
        });
      }
    }
  }
}

}  // namespace

// The other lanes run whole, before or after each step of one.
Edits serialise_lanes(const Node& document) {
  Edits edits;
  for (const Path& path : steps_doing(document, "parallel")) {
    const std::vector<StepList> lanes = lanes_of(node_at(document, path));
    for (const StepList& split : lanes) {
      StepList others;
      for (const StepList& lane : lanes) {
        append_steps(others, lane, 0, &lane == &split ? 0 : lane.size());
      }
      for (std::size_t before = 1; before <= split.size(); ++before) {
        StepList steps = split;
        steps.insert(steps.begin() + before, others.begin(), others.end());
        edits.emplace_back([=](Node& changed) { splice(changed, path, steps); });
      }
    }
  }
  return edits;
}

Edits nest_lanes(const Node& document) {
  Edits edits;
  for (const Path& path : steps_doing(document, "parallel")) {
    const std::vector<StepList> lanes = lanes_of(node_at(document, path));
    for (const StepList& hosts : lanes) {
      StepList guests;
      for (const StepList& lane : lanes) {
        append_steps(guests, lane, 0, &lane == &hosts ? 0 : lane.size());
      }
      if (hosts.size() + guests.size() <= kMostStepsToNest) {
        add_nestings(path, hosts, guests, edits);
      }
    }
  }
  return edits;
}

}  // namespace pmusim::shrinking
