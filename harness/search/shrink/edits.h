#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "harness/support/document.h"

// The ways to make a scenario smaller. Each function lists edits of a document in normal form, any
// one of which may be tried; it need not leave the scenario valid. None can be made for ever.
namespace pmusim::shrinking {

using Edit = std::function<void(Node& document)>;
using Edits = std::vector<Edit>;

// step_edits.cpp
Edits cut_steps_after(const Node& document, std::size_t step_number);
Edits disarm_expectations(const Node& document);
Edits drop_steps(const Node& document, std::size_t in_a_row);
Edits drop_step_pairs(const Node& document);
Edits drop_injections(const Node& document);
Edits loosen_access_anchors(const Node& document);
Edits unwrap_repeats(const Node& document);
Edits join_counts(const Node& document);
Edits simplify_actions(const Node& document);

// lane_edits.cpp
Edits serialise_lanes(const Node& document);
Edits nest_lanes(const Node& document);

// event_edits.cpp
Edits spell_out_events(const Node& document);
Edits drop_events(const Node& document, std::size_t in_a_row);
Edits merge_events(const Node& document);
Edits start_events_enabled(const Node& document);
Edits simplify_events(const Node& document);
Edit count_in_both_rings(const std::string& event);

// machine_edits.cpp
Edits drop_settings(const Node& document);
Edits drop_cpus(const Node& document);
Edits drop_tasks(const Node& document);

// number_edits.cpp
Edits scale_numbers(const Node& document);
Edits round_numbers(const Node& document);

}  // namespace pmusim::shrinking
