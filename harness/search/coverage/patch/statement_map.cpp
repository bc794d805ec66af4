#include "harness/search/coverage/patch/statement_map.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <set>

namespace pmusim::coverage {
namespace {

bool has_lower_case(const Token& token) {
  return std::ranges::any_of(token.text, [](char letter) { return letter >= 'a'; });
}

}  // namespace

// Follows the machine code from each copy of an `if`, and finds the jumps that decide against one
// of its two ways.
class StatementMap::Fork {
 public:
  Fork(const StatementMap& map, int branch, Tokens other_way)
      : code_(map.code_),
        blocks_(code_.blocks()),
        test_(map.head_of(branch)),
        other_way_(other_way) {
    for (const Spot& spot : map.spots_in(map.tokens_of(map.source_.outermost(branch)))) {
      // Macros in the test start statements of their own.
      if (spot.kind == CodeSpot::Kind::statement &&
          (spot.token == test_.begin || !test_.contains(spot.token))) {
        starts_[spot.block][spot.order] = spot.token;
      }
    }
    for (const auto& [block, starts] : starts_) {
      for (const auto& [order, token] : starts) {
        if (token == test_.begin) {
          follow(block, order);
        }
      }
    }
  }

  AnyOf exits;
  bool has_jump = false;
  AnyOf straight;  // copies that have no such jump, and lead to the other way

 private:
  enum class Start : std::uint8_t { none, other_way, elsewhere };

  Start first_start(Block block, std::uint32_t from) const {
    const auto starts = starts_.find(block);
    if (starts == starts_.end() || starts->second.rbegin()->first < from) {
      return Start::none;
    }
    return other_way_.contains(starts->second.lower_bound(from)->second) ? Start::other_way
                                                                         : Start::elsewhere;
  }

  void follow(Block copy, std::uint32_t order) {
    const Start start = first_start(copy, order + 1);
    const std::set<Block> undecided =
        start == Start::none ? undecided_from(copy) : std::set<Block>();
    if (start != Start::other_way && !undecided.contains(copy)) {
      unite(exits, {copy});
      return;
    }
    AnyOf found;
    for (const Block block : undecided) {
      for (const Block next : blocks_[block].successors) {
        const Start there = first_start(next, 0);
        if (there == Start::elsewhere || (there == Start::none && !undecided.contains(next))) {
          found.push_back(sign_of(block, next));
        }
      }
    }
    has_jump = has_jump || !found.empty();
    unite(found.empty() ? straight : exits, found.empty() ? AnyOf{copy} : found);
  }

  // The blocks from which the other way can still be the next statement.
  std::set<Block> undecided_from(Block copy) const {
    std::vector<Block> passed = {copy};
    std::set<Block> seen = {copy};
    for (std::size_t at = 0; at < passed.size(); ++at) {
      for (const Block next : blocks_[passed[at]].successors) {
        if (first_start(next, 0) == Start::none && seen.insert(next).second) {
          passed.push_back(next);
        }
      }
    }
    std::set<Block> undecided;
    const auto leads_there = [&](Block next) {
      const Start start = first_start(next, 0);
      return start == Start::other_way || (start == Start::none && undecided.contains(next));
    };
    for (bool has_grown = true; has_grown;) {
      has_grown = false;
      for (const auto block : boost::adaptors::reverse(passed)) {
        if (std::ranges::any_of(blocks_[block].successors, leads_there)) {
          has_grown = undecided.insert(block).second || has_grown;
        }
      }
    }
    return undecided;
  }

  // What shows that control went from one block to another.
  Block sign_of(Block from, Block to) const {
    if (blocks_[to].predecessors == 1) {
      return to;
    }
    return blocks_[from].forks() && code_.shared_way(from) == to ? from | kJumpTaken : from;
  }

  const MachineCode& code_;
  const std::vector<MachineCode::BlockFacts>& blocks_;
  Tokens test_;
  Tokens other_way_;
  std::map<Block, std::map<std::uint32_t, int>> starts_;  // the function's, in each block's order
};

StatementMap::StatementMap(const CSource& source, const std::vector<CodeSpot>& spots,
                           const MachineCode& code)
    : source_(source), code_(code) {
  for (const CodeSpot& spot : spots) {
    int token = source.first_token_from(spot.line, spot.column);
    token -= source.token(token).line == spot.line ? 0 : 1;
    if (source.token(token).line == spot.line) {
      spots_.push_back({token, spot.kind, spot.block, spot.order});
    }
  }
  std::ranges::stable_sort(spots_, {}, &Spot::token);
}

StatementMap::Tokens StatementMap::head_of(int node) const {
  const Node& whole = source_.node(node);
  return {whole.begin, whole.children.empty() ? whole.end : source_.node(whole.children[0]).begin};
}

std::span<const StatementMap::Spot> StatementMap::spots_in(Tokens tokens) const {
  return {std::ranges::lower_bound(spots_, tokens.begin, {}, &Spot::token),
          std::ranges::lower_bound(spots_, std::max(tokens.begin, tokens.end), {}, &Spot::token)};
}

AnyOf StatementMap::starts_in(Tokens tokens) const {
  AnyOf blocks;
  for (const Spot& spot : spots_in(tokens)) {
    if (spot.kind == CodeSpot::Kind::statement) {
      blocks.push_back(spot.block);
    }
  }
  unite(blocks, {});
  return blocks;
}

AnyOf StatementMap::instructions_in(Tokens tokens) const {
  AnyOf blocks;
  for (const Spot& spot : spots_in(tokens)) {
    if (spot.kind != CodeSpot::Kind::statement) {
      blocks.push_back(spot.block);
    }
  }
  unite(blocks, {});
  return blocks;
}

AnyOf StatementMap::blocks_within(int node) const {
  const AnyOf starts = starts_in(tokens_of(node));
  return starts.empty() ? instructions_in(tokens_of(node)) : starts;
}

// A label has no note that can be trusted: the compiler moves it with the label.
AnyOf StatementMap::starts_of(int node) const {
  const Node::Kind kind = source_.node(node).kind;
  return kind == Node::Kind::label || kind == Node::Kind::block ? AnyOf()
                                                                : starts_in(head_of(node));
}

// The statements of the same function that the compiler may have merged this one with.
std::vector<int> StatementMap::twins_of(int node) const {
  std::vector<int> twins;
  const Tokens own = tokens_of(node);
  const auto first = source_.tokens().begin();
  const int function = source_.outermost(node);
  for (int other = function + 1;
       other < std::ssize(source_.nodes()) && source_.node(other).parent >= 0; ++other) {
    const Tokens its = tokens_of(other);
    if (other != node && source_.node(other).children.empty() &&
        std::ranges::equal(first + own.begin, first + own.end, first + its.begin, first + its.end,
                           {}, &Token::text, &Token::text)) {
      twins.push_back(other);
    }
  }
  return twins;
}

AnyOf StatementMap::sole_starts_of(int node) const {
  return twins_of(node).empty() ? starts_of(node) : AnyOf();
}

// Whether it calls nothing, so that it can be folded into the code around it.
bool StatementMap::is_light(int node) const {
  const Tokens own = head_of(node);
  for (int at = own.begin; at < own.end; ++at) {
    const Token& token = source_.token(at);
    if (token.is_word() && source_.token(at + 1).text == "(" && has_lower_case(token) &&
        !token.is(
            {"return", "if", "sizeof", "likely", "unlikely", "ERR_PTR", "PTR_ERR", "IS_ERR"})) {
      return false;
    }
  }
  return true;
}

// A test without instructions may also have been folded into those of its statement. It can be
// constant if it is of constants, of a call, or of what the call before it has returned.
bool StatementMap::is_constant(int branch) const {
  const Tokens test = head_of(branch);
  if (!instructions_in(test).empty()) {
    return false;
  }
  const int before = source_.sibling(branch, -1);
  const bool follows_call =
      before >= 0 && !is_light(before) && source_.token(source_.node(before).begin + 1).text == "=";
  bool has_variable = false;
  for (int at = test.begin + 1; at < test.end; ++at) {
    const Token& token = source_.token(at);
    if (token.text.starts_with("CONFIG_") ||
        (follows_call && token.text == source_.token(source_.node(before).begin).text)) {
      return true;
    }
    has_variable = has_variable || (token.is_word() && has_lower_case(token));
  }
  return !has_variable || !is_light(branch);
}

// Whether a call among these statements has left no trace, here or where its like is.
bool StatementMap::has_lost_call(int head) const {
  for (int at = head; at >= 0 && source_.node(at).kind != Node::Kind::label;
       at = may_jump(at) ? -1 : source_.sibling(at, 1)) {
    const auto has_code = [&](int node) { return !spots_in(tokens_of(node)).empty(); };
    if (!is_light(at) && !has_code(at) && std::ranges::none_of(twins_of(at), has_code)) {
      return true;
    }
  }
  return false;
}

// Where the label is that a `goto` leads to. Empty for any other statement.
AnyOf StatementMap::target_of(int node) const {
  const int first = source_.node(node).begin;
  for (const int mention : source_.token(first).text == "goto"
                               ? source_.mentions(source_.token(first + 1).text)
                               : std::span<const int>()) {
    const int label = source_.owner(mention);
    if (source_.outermost(label) == source_.outermost(node) &&
        source_.node(label).kind == Node::Kind::label && source_.sibling(label, 1) >= 0) {
      return sole_starts_of(source_.sibling(label, 1));
    }
  }
  return {};
}

bool StatementMap::holds(int node, Node::Kind kind) const {
  return source_.node(node).kind == kind ||
         std::ranges::any_of(source_.node(node).children,
                             [&](int child) { return holds(child, kind); });
}

bool StatementMap::may_jump(int node) const {
  const Tokens own = tokens_of(node);
  for (int at = own.begin; at < own.end; ++at) {
    const Token& token = source_.token(at);
    if (source_.owner(at) < 0 ||
        !token.is({"return", "goto", "break", "continue", "BUG", "unreachable"})) {
      continue;
    }
    bool is_caught = false;
    for (int inner = source_.owner(at); inner != node && inner >= 0;) {
      inner = source_.node(inner).parent;
      const Node::Kind kind = source_.node(inner).kind;
      is_caught = is_caught || (kind == Node::Kind::loop && token.is({"break", "continue"})) ||
                  (kind == Node::Kind::choice && token.text == "break");
    }
    if (!is_caught) {
      return true;
    }
  }
  return false;
}

const Proof& StatementMap::proof(int node) {
  const auto [known, is_new] = proofs_.try_emplace(node);
  if (is_new) {
    Proof found = find_proof(node);
    std::erase(found, AnyOf());
    known->second = std::move(found);
  }
  return known->second;
}

AnyOf StatementMap::closest(int node) {
  const Proof& all = proof(node);
  return all.empty() ? AnyOf() : all[0];
}

Proof StatementMap::find_proof(int node) {
  const Node& own = source_.node(node);
  if (own.parent < 0 || own.parent == source_.outermost(node)) {
    return {blocks_within(source_.outermost(node))};
  }
  if (own.kind == Node::Kind::label && source_.sibling(node, 1) >= 0) {
    return proof(source_.sibling(node, 1));
  }
  if (own.kind == Node::Kind::block && !own.children.empty()) {
    return proof(own.children[0]);
  }
  if (const AnyOf starts = sole_starts_of(node); !starts.empty()) {
    return {starts};
  }
  const AnyOf near = from_neighbours(node);
  const int head = head_of_run(node);
  const AnyOf way = near.empty() ? way_into(head) : near;
  AnyOf shared = starts_of(node);
  const bool has_note = !shared.empty();
  if (is_light(node) && (has_note || !near.empty())) {
    return {way.empty() ? shared : way};
  }
  for (const int twin : twins_of(node)) {
    unite(shared, starts_of(twin));
  }
  if (has_note || !near.empty()) {
    return {way, has_note ? shared : AnyOf()};
  }
  if (const AnyOf within = blocks_within(node);
      way.empty() || (!within.empty() && !is_light(node))) {
    return {within, way};
  }
  if (has_own_jump_.contains(head)) {
    return {way};
  }
  return has_lost_call(head) && blocks_within(node).empty()
             ? Proof()
             : Proof{way, is_light(node) ? target_of(node) : shared};
}

// From a statement that runs exactly when this one does.
AnyOf StatementMap::from_neighbours(int node) const {
  for (int at = source_.sibling(node, -1);
       at >= 0 && !may_jump(at) && !holds(at, Node::Kind::label); at = source_.sibling(at, -1)) {
    if (AnyOf starts = sole_starts_of(at); !starts.empty()) {
      return starts;
    }
  }
  for (int at = node;
       !may_jump(at) && !holds(at, Node::Kind::label) && source_.sibling(at, 1) >= 0;) {
    at = source_.sibling(at, 1);
    if (AnyOf starts = sole_starts_of(at); !starts.empty()) {
      return starts;
    }
  }
  return {};
}

// The first of the statements that run one after the other up to this one.
int StatementMap::head_of_run(int node) const {
  for (int at = source_.sibling(node, -1);
       at >= 0 && !may_jump(at) && source_.node(at).kind != Node::Kind::label;
       at = source_.sibling(at, -1)) {
    node = at;
  }
  return node;
}

AnyOf StatementMap::way_into(int node) {
  if (const int before = source_.sibling(node, -1); before >= 0) {
    const Node& previous = source_.node(before);
    if (previous.kind == Node::Kind::branch && previous.children.size() == 1) {
      const int body = previous.children[0];
      const std::vector<int>& inner = source_.node(body).children;
      const bool always_jumps =
          source_
              .node(source_.node(body).kind == Node::Kind::block && !inner.empty() ? inner.back()
                                                                                   : body)
              .kind == Node::Kind::jump;
      return way_from(before, node, always_jumps ? tokens_of(body) : Tokens());
    }
    if (previous.kind == Node::Kind::label) {
      return way_to_label(before);
    }
    const AnyOf own = previous.kind == Node::Kind::jump ? AnyOf() : starts_of(node);
    return !own.empty() || previous.kind == Node::Kind::jump ? own : closest(before);
  }
  const int parent = source_.node(node).parent;
  const Node& outer = source_.node(parent);
  if (outer.kind == Node::Kind::branch) {
    return way_from(parent, node,
                    outer.children.size() == 1
                        ? what_follows(parent)
                        : tokens_of(outer.children[outer.children[0] == node ? 1 : 0]));
  }
  if (outer.kind == Node::Kind::block) {
    const AnyOf near = from_neighbours(parent);
    const int head = head_of_run(parent);
    AnyOf way = near.empty() ? way_into(head) : near;
    if (has_own_jump_.contains(head)) {
      has_own_jump_.insert(node);
    }
    return way;
  }
  const AnyOf own = outer.kind == Node::Kind::loop ? blocks_within(node) : AnyOf();
  return own.empty() ? closest(parent) : own;
}

AnyOf StatementMap::way_to_label(int label) {
  const int next = source_.sibling(label, 1);
  if (AnyOf own = blocks_within(next); !own.empty()) {
    return own;
  }
  const Token& name = source_.token(source_.node(label).begin);
  if (name.is({"case", "default"})) {
    int choice = label;
    while (source_.node(choice).kind != Node::Kind::choice && source_.node(choice).parent >= 0) {
      choice = source_.node(choice).parent;
    }
    return closest(choice);
  }
  AnyOf ways = from_neighbours(head_of_run(label));
  unite(ways, head_of_run(label) == label ? way_into(label) : closest(source_.sibling(label, -1)));
  for (const int mention : source_.mentions(name.text)) {
    if (source_.token(mention - 1).text == "goto" &&
        source_.outermost(source_.owner(mention)) == source_.outermost(label)) {
      unite(ways, closest(source_.owner(mention)));
    }
  }
  return ways;
}

// What can come next if the test of an `if` without `else` fails.
StatementMap::Tokens StatementMap::what_follows(int branch) const {
  Tokens rest{source_.node(branch).end, source_.node(branch).end};
  const auto first = source_.tokens().begin();
  const bool has_goto = std::any_of(first + source_.node(branch).begin, first + rest.end,
                                    [](const Token& token) { return token.text == "goto"; });
  for (int at = source_.sibling(branch, 1);
       at >= 0 && !(has_goto && source_.node(at).kind == Node::Kind::label);
       at = source_.sibling(at, 1)) {
    rest.end = source_.node(at).end;
    if (!starts_in(rest).empty()) {
      return rest;
    }
  }
  int outer = source_.node(branch).parent;
  outer = source_.node(outer).kind == Node::Kind::block ? source_.node(outer).parent : outer;
  if (source_.sibling(branch, 1) >= 0) {
    return rest;
  }
  return source_.node(outer).kind == Node::Kind::loop     ? head_of(outer)
         : source_.node(outer).kind == Node::Kind::branch ? what_follows(outer)
                                                          : rest;
}

AnyOf StatementMap::way_from(int branch, int node, Tokens other_way) {
  const bool is_fixed = is_constant(branch);
  AnyOf own = starts_in(tokens_of(node));
  if (starts_of(branch).empty() || starts_in(other_way).empty()) {
    if (!own.empty()) {
      return own;
    }
    // A constant test leads to the way that has left nothing, unless both could do without.
    const int other = other_way.begin < other_way.end ? source_.owner(other_way.begin) : -1;
    const bool is_dead = is_fixed && !starts_of(branch).empty() && other >= 0 && is_light(other) &&
                         source_.node(other).children.empty() &&
                         !instructions_in(other_way).empty();
    const AnyOf instructions = twins_of(node).empty() ? instructions_in(tokens_of(node)) : AnyOf();
    return is_dead ? AnyOf() : instructions.empty() ? closest(branch) : instructions;
  }
  Fork fork(*this, branch, other_way);
  if (fork.has_jump) {
    has_own_jump_.insert(node);
  }
  // The test and its statement have become one instruction, such as a conditional move.
  if (!is_fixed && !may_jump(node)) {
    unite(fork.exits, fork.straight);
  }
  return fork.exits.empty() && !is_fixed ? fork.straight : fork.exits;
}

Proof StatementMap::proof_of_line(int token) {
  const int node = source_.owner(token);
  const Node& own = source_.node(node);
  if (source_.token(token).text == "else" && own.children.size() == 2) {
    return proof(own.children[1]);
  }
  Proof all = proof(node);
  const bool is_operand = source_.token(token).is({"&&", "||", "?", ":"}) ||
                          source_.token(token - 1).is({"&&", "||", "?", ":"});
  if (!all.empty() && is_operand && token > own.begin &&
      source_.token(token - 1).line < source_.token(token).line) {
    // A jump is often given the place of the operator that ends the line before.
    int end = std::min(head_of(node).end, source_.first_token_from(source_.token(token).line + 1));
    end -= source_.token(end - 1).is({"&&", "||", "?", ":"}) ? 1 : 0;
    if (AnyOf operand = instructions_in({token, end}); !operand.empty()) {
      all.insert(all.begin(), std::move(operand));
    }
  }
  return all;
}

}  // namespace pmusim::coverage
