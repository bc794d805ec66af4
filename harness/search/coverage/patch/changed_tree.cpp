#include "harness/search/coverage/patch/changed_tree.h"

#include <algorithm>
#include <set>

#include "harness/search/coverage/source/declarations.h"

namespace pmusim::coverage {
namespace {

std::string text_in(const kernels::KeptChanges& own, const kernels::KeptChanges& other,
                    const std::string& path) {
  if (own.patched.contains(path)) {
    return own.patched.at(path);
  }
  return own.unpatched.contains(path) || !other.unpatched.contains(path) ? ""
                                                                         : other.unpatched.at(path);
}

using FunctionsByName = std::multimap<std::string_view, ChangedTree::Function>;

void list_functions(const CSource& source, FunctionsByName& functions) {
  for (int node = 0; node < std::ssize(source.nodes()); ++node) {
    if (source.node(node).kind == Node::Kind::function) {
      functions.emplace(function_name(source, node), ChangedTree::Function{&source, node});
    }
  }
}

std::span<const Token> body_of(const ChangedTree::Function& function) {
  const Node& body = function.source->node(function.source->node(function.node).children[0]);
  return std::span(function.source->tokens()).subspan(body.begin, body.end - body.begin);
}

bool have_same_body(const ChangedTree::Function& one, const ChangedTree::Function& other) {
  return std::ranges::equal(body_of(one), body_of(other), {}, &Token::text, &Token::text);
}

// Whether three quarters of their words are the same, as when a callee was renamed too.
bool are_alike(const ChangedTree::Function& one, const ChangedTree::Function& other) {
  std::map<std::string_view, int> sides;
  for (const int side : {1, 2}) {
    for (const Token& token : body_of(side == 1 ? one : other)) {
      if (token.is_word()) {
        sides[token.text] |= side;
      }
    }
  }
  return 4 * std::ranges::count_if(sides, [](const auto& word) { return word.second == 3; }) >=
         3 * std::ssize(sides);
}

}  // namespace

ChangedTree::ChangedTree(const kernels::KeptChanges& before, const kernels::KeptChanges& after) {
  std::set<std::string> paths;
  for (const auto* texts : {&before.unpatched, &before.patched, &after.unpatched, &after.patched}) {
    for (const auto& [path, text] : *texts) {
      paths.insert(path);
    }
  }
  const KernelConfig new_config = read_config(after.config);
  const KernelConfig old_config = before.config.empty() ? new_config : read_config(before.config);
  for (const std::string& path : paths) {
    std::string old_text = text_in(before, after, path);
    std::string new_text = text_in(after, before, path);
    if (old_text != new_text) {
      files_.emplace_back(path, std::move(old_text), std::move(new_text), old_config, new_config);
    }
  }
  for (const auto& [path, hunks] : after.unbuilt) {
    const auto earlier = before.unbuilt.find(path);
    const bool has_earlier = earlier != before.unbuilt.end() && hunks.starts_with(earlier->second);
    if (const auto own = std::string_view(hunks).substr(has_earlier ? earlier->second.size() : 0);
        !own.empty()) {
      unbuilt_[path] = read_hunks(own);
    }
  }
  match_functions();
}

void ChangedTree::match_functions() {
  FunctionsByName old_functions;
  FunctionsByName new_functions;
  for (const File& file : files_) {
    list_functions(file.before, old_functions);
    list_functions(file.after, new_functions);
  }
  const auto match = [&](const Function& one, const Function& other) {
    const bool is_match = !counterparts_.contains(one) && !counterparts_.contains(other) &&
                          have_same_body(one, other);
    if (is_match) {
      counterparts_.insert({{one, other}, {other, one}});
    }
    return is_match;
  };
  std::vector<std::pair<std::string_view, Function>> newcomers;
  std::ranges::copy_if(new_functions, std::back_inserter(newcomers),
                       [&](const auto& named) { return !old_functions.contains(named.first); });
  for (const auto& [name, function] : old_functions) {
    const auto [first, last] = new_functions.equal_range(name);
    std::for_each(first, last,
                  [&, &old = function](const auto& named) { match(old, named.second); });
    if (first != last) {
      continue;
    }
    auto heir = std::ranges::find_if(
        newcomers, [&, &old = function](const auto& named) { return match(old, named.second); });
    if (heir == newcomers.end()) {
      heir = std::ranges::find_if(newcomers, [&, &old = function](const auto& named) {
        return are_alike(old, named.second);
      });
    }
    if (heir != newcomers.end()) {
      renamed_.emplace_back(name, heir->first);
      newcomers.erase(heir);
    }
  }
}

std::optional<ChangedTree::Function> ChangedTree::counterpart(const CSource& source,
                                                              int function) const {
  const auto found = counterparts_.find({&source, function});
  return found == counterparts_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace pmusim::coverage
