#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "harness/search/coverage/line_map.h"
#include "harness/search/coverage/machine_code.h"
#include "harness/search/coverage/proof.h"
#include "harness/search/coverage/source/c_source.h"

namespace pmusim::coverage {

// Says which blocks show that a statement of one file has run. The compiler notes where each
// statement starts, but at -O2 it loses the notes of some and lets others share one. For those the
// answer comes from the statements around them, and from the jumps of the `if` above them.
class StatementMap {
 public:
  StatementMap(const CSource& source, const std::vector<CodeSpot>& spots, const MachineCode& code);

  // For any node. Empty if the image has no code for it. The first part is the closest to it.
  const Proof& proof(int node);
  // For the line that starts with this token. It adds what an operand of &&, || or ?: needs.
  Proof proof_of_line(int token);
  // Where anything of the node is.
  AnyOf blocks_within(int node) const;
  // Whether control can leave the statement otherwise than by its end.
  bool may_jump(int node) const;

 private:
  struct Spot {
    int token;
    CodeSpot::Kind kind;
    Block block;
    std::uint32_t order;
  };
  struct Tokens {
    int begin = 0;
    int end = 0;
    bool contains(int token) const { return begin <= token && token < end; }
  };
  class Fork;

  Tokens tokens_of(int node) const { return {source_.node(node).begin, source_.node(node).end}; }
  Tokens head_of(int node) const;
  std::span<const Spot> spots_in(Tokens tokens) const;
  AnyOf starts_in(Tokens tokens) const;
  AnyOf instructions_in(Tokens tokens) const;
  AnyOf starts_of(int node) const;
  std::vector<int> twins_of(int node) const;
  AnyOf sole_starts_of(int node) const;
  bool is_light(int node) const;
  bool is_constant(int branch) const;
  bool has_lost_call(int head) const;
  AnyOf target_of(int node) const;
  bool holds(int node, Node::Kind kind) const;

  Proof find_proof(int node);
  AnyOf from_neighbours(int node) const;
  int head_of_run(int node) const;
  AnyOf way_into(int node);
  AnyOf way_to_label(int label);
  AnyOf way_from(int branch, int node, Tokens other_way);
  Tokens what_follows(int branch) const;
  AnyOf closest(int node);

  const CSource& source_;
  const MachineCode& code_;
  std::vector<Spot> spots_;  // by token
  std::map<int, Proof> proofs_;
  std::set<int> has_own_jump_;  // statements that a test has been seen to branch for
};

}  // namespace pmusim::coverage
