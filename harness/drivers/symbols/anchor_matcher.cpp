#include "harness/drivers/symbols/anchor_matcher.h"

#include <utility>

#include "harness/drivers/symbols/anchor_plan.h"

namespace pmusim {
namespace {

std::optional<Visit::Kind> privileged_visit_of(const Anchor& anchor) {
  switch (anchor.kind) {
    case Anchor::Kind::rdpmc:
      return anchor.after ? Visit::Kind::after_rdpmc : Visit::Kind::before_rdpmc;
    case Anchor::Kind::rdmsr:
      return anchor.after ? Visit::Kind::after_rdmsr : Visit::Kind::before_rdmsr;
    case Anchor::Kind::wrmsr:
      return anchor.after ? Visit::Kind::after_wrmsr : Visit::Kind::before_wrmsr;
    default:
      return std::nullopt;
  }
}

// Whether the frame at a depth, counted from the outermost, is running this code.
bool runs(const Visit& visit, std::size_t depth, const symbols::Ranges& code) {
  return depth <= visit.stack.size() &&
         symbols::contains(code, visit.stack[visit.stack.size() - depth]);
}

bool counts_at_end_of_pass(const Anchor& anchor) {
  return anchor.after && (anchor.kind == Anchor::Kind::call || anchor.kind == Anchor::Kind::text);
}

}  // namespace

struct AnchorMatcher::Activation {
  // Through a region; it has started and is not known to be over.
  struct Pass {
    std::size_t region;
    std::size_t depth;
    std::uint64_t accesses = 0;
  };

  unsigned id = 0;
  bool due = false;  // the anchor lies ahead of the next point

  // The block of the last mark, its frame's depth, and the starts in it that are yet to be reached.
  symbols::Range block;
  std::size_t depth = 0;
  std::vector<const symbols::Crossing*> ahead;

  std::vector<int> pass_keys;  // by depth, of the latest boundary in that frame
  std::vector<Pass> open;
};

AnchorMatcher::AnchorMatcher(const ResolvedAnchor& anchor) : plan_(anchor.plan_.get()) {}
AnchorMatcher::~AnchorMatcher() = default;
AnchorMatcher::AnchorMatcher(AnchorMatcher&&) noexcept = default;
AnchorMatcher& AnchorMatcher::operator=(AnchorMatcher&&) noexcept = default;

AnchorMatcher::Activation& AnchorMatcher::activation_of(unsigned id) {
  for (Activation& activation : activations_) {
    if (activation.id == id) {
      return activation;
    }
  }
  return activations_.emplace_back(Activation{id});
}

void AnchorMatcher::count_pass(Activation& activation) {
  activation.due |= ++passes_ == plan_->anchor.hit;
}

bool AnchorMatcher::arrives(const Visit& visit) {
  const Anchor& anchor = plan_->anchor;
  if (const auto kind = privileged_visit_of(anchor)) {
    return visit.kind == *kind &&
           (anchor.kind == Anchor::Kind::rdpmc ||
            std::count(plan_->msrs.begin(), plan_->msrs.end(), visit.msr) > 0) &&
           plan_->is_in_function(visit.stack) && ++passes_ == anchor.hit;
  }
  if (visit.stack.empty()) {
    return false;
  }
  Activation& activation = activation_of(visit.activation);
  start_passes(activation, &visit);
  if (visit.kind == Visit::Kind::mark) {
    enter_block(activation, visit);
    return false;
  }
  if (counts_at_end_of_pass(anchor)) {
    end_passes(activation, &visit);
  }
  const bool was_due = std::exchange(activation.due, false);
  if (anchor.kind == Anchor::Kind::access && visit.kind == Visit::Kind::access) {
    count_access(activation, visit);
  }
  return was_due || (!anchor.after && std::exchange(activation.due, false));
}

bool AnchorMatcher::arrives_at_end_of(unsigned activation) {
  Activation& ended = activation_of(activation);
  start_passes(ended, nullptr);
  if (counts_at_end_of_pass(plan_->anchor)) {
    end_passes(ended, nullptr);
  }
  const bool due = ended.due;
  std::erase_if(activations_, [&](const Activation& each) { return each.id == activation; });
  return due;
}

void AnchorMatcher::enter_block(Activation& activation, const Visit& visit) {
  const auto block = plan_->marked.blocks.find(visit.stack.front());
  if (block == plan_->marked.blocks.end()) {
    return;  // another anchor's mark
  }
  activation.block = block->second.range;
  activation.depth = visit.stack.size();
  activation.pass_keys.resize(activation.depth + 1);
  int& key = activation.pass_keys.back();
  for (const symbols::Crossing& crossing : block->second.crossings) {
    if (!crossing.region) {
      key = 0;
      continue;
    }
    const symbols::Region& region = plan_->marked.regions[*crossing.region];
    const bool is_same_pass = std::exchange(key, region.pass_key) == region.pass_key && key != 0;
    if (!is_same_pass && (region.trampoline == 0 || plan_->leads_to_callee(region.trampoline)) &&
        (!region.needs_caller || plan_->is_in_function(visit.stack.subspan(1))) &&
        !(region.is_namesake && plan_->is_part_of_callee(visit.stack, region))) {
      activation.ahead.push_back(&crossing);
    }
  }
}

void AnchorMatcher::start_passes(Activation& activation, const Visit* visit) {
  const bool in_block = visit != nullptr && visit->kind != Visit::Kind::mark &&
                        activation.block.contains(visit->stack.front());
  std::erase_if(activation.ahead, [&](const symbols::Crossing* crossing) {
    if (in_block && visit->stack.front() < crossing->due) {
      return false;
    }
    start_pass(activation, *crossing->region);
    return true;
  });
}

void AnchorMatcher::start_pass(Activation& activation, std::size_t region) {
  const bool counts_at_end = counts_at_end_of_pass(plan_->anchor);
  if (!counts_at_end && plan_->anchor.kind != Anchor::Kind::access) {
    count_pass(activation);
    return;
  }
  std::erase_if(activation.open, [&](const Activation::Pass& pass) {
    const bool is_over =
        pass.depth > activation.depth || (pass.depth == activation.depth && pass.region == region);
    if (is_over && counts_at_end) {
      count_pass(activation);
    }
    return is_over;
  });
  activation.open.push_back({region, activation.depth});
}

void AnchorMatcher::end_passes(Activation& activation, const Visit* visit) {
  std::erase_if(activation.open, [&](const Activation::Pass& pass) {
    if (visit != nullptr && runs(*visit, pass.depth, plan_->marked.extents[pass.region])) {
      return false;
    }
    count_pass(activation);
    return true;
  });
}

void AnchorMatcher::count_access(Activation& activation, const Visit& visit) {
  for (Activation::Pass& pass : activation.open) {
    if (runs(visit, pass.depth, plan_->marked.regions[pass.region].code) &&
        ++pass.accesses == plan_->anchor.number) {
      count_pass(activation);
    }
  }
}

}  // namespace pmusim
