#include "harness/search/coverage/patch/line_code.h"

#include <algorithm>

namespace pmusim::coverage {
namespace {

using Code = ChangedLine::Code;

LineCode code_of_uses(Uses uses, const char* why_absent) {
  if (!uses.blocks.empty()) {
    return {Code::compiled, "", {std::move(uses.blocks)}, std::move(uses.functions)};
  }
  return uses.is_used ? LineCode{Code::not_compiled, why_absent} : LineCode();
}

// Whether the other file's struct has the same line for this member, so that only its place
// differs.
bool has_same_member(const CSource& source, int token, const Declared& member,
                     const CSource& other) {
  const auto line_of = [](const CSource& file, int at) {
    const int line = file.token(at).line;
    return file.spelling(file.first_token_from(line), file.first_token_from(line + 1));
  };
  return std::ranges::any_of(other.mentions(member.name), [&](int at) {
    const int owner = other.owner(at);
    return owner >= 0 && other.node(owner).kind == Node::Kind::declaration &&
           line_of(other, at) == line_of(source, token) &&
           std::ranges::count(declared_at(other, at), member) != 0;
  });
}

bool is_in_other_file(const LineMap& lines, Block block, const std::string& path) {
  return std::ranges::any_of(lines, [&](const auto& file) {
    return file.first != path &&
           std::ranges::count(file.second.spots, block, &CodeSpot::block) != 0;
  });
}

}  // namespace

LineCode LineCodeFinder::of_tokens(const CSource& source, const std::vector<int>& tokens,
                                   const CSource& other) {
  LineCode all;
  int previous = -1;
  for (const int token : tokens) {
    // Each statement of the line counts, by its first token. So does the `else` of an `if`.
    const bool starts_part = previous < 0 || source.owner(token) != source.owner(previous);
    previous = token;
    if (!starts_part) {
      continue;
    }
    LineCode part = of_token(source, token, other);
    if (part.code == Code::not_compiled) {
      return part;
    }
    all.code = std::max(all.code, part.code);
    std::ranges::move(part.proof, std::back_inserter(all.proof));
    std::ranges::move(part.unused, std::back_inserter(all.unused));
    all.functions.merge(part.functions);
  }
  return all;
}

LineCode LineCodeFinder::of_token(const CSource& source, int token, const CSource& other) {
  if (source.token(token).is_off) {
    return {Code::not_compiled, "under an #if that is off"};
  }
  const int owner = source.owner(token);
  if (owner < 0) {
    return of_directive(source, token);
  }
  const Node& node = source.node(owner);
  if (node.kind == Node::Kind::declaration) {
    const std::vector<Declared> names = declared_at(source, token);
    return of_declaration(source, token,
                          !names.empty() && names[0].kind == Declared::Kind::member &&
                              has_same_member(source, token, names[0], other));
  }
  const int function = source.outermost(owner);
  StatementMap& statements = image_.statements(source);
  if (statements.proof(function).empty()) {
    return of_function(source, function);
  }
  // A brace belongs to the `if` or the loop that it is of.
  const bool is_brace =
      node.kind == Node::Kind::block && source.node(node.parent).kind != Node::Kind::block;
  Proof proof = is_brace ? statements.proof(node.parent) : statements.proof_of_line(token);
  if (proof.empty()) {
    return {Code::not_compiled, "the compiler dropped it as dead code"};
  }
  return {Code::compiled, "", std::move(proof), {{&source, function}}};
}

LineCode LineCodeFinder::of_function(const CSource& source, int function) {
  if (const Proof& proof = image_.statements(source).proof(function); !proof.empty()) {
    return {Code::compiled, "", proof, {{&source, function}}};
  }
  // A function that the compiler found to be the same as another keeps only its symbol.
  for (const MachineCode::Symbol& symbol : image_.code().symbols()) {
    if (symbol.name == function_name(source, function) && !symbol.blocks.empty() &&
        !is_in_other_file(image_.lines(), symbol.blocks[0], source.path())) {
      return {Code::compiled, "", {symbol.blocks}};
    }
  }
  if (is_stub(source, function)) {
    LineCode calls = of_names(source, {{.name = function_name(source, function)}});
    if (calls.code == Code::compiled) {
      return calls;
    }
  }
  return {Code::not_compiled, "the compiler left out its function, which nothing needs"};
}

LineCode LineCodeFinder::of_directive(const CSource& source, int token) {
  const std::string_view name = directive_name(source.tokens(), token);
  if (is_conditional_directive(name)) {
    return code_of_uses(find_governed_code(image_, source, token),
                        "all that it lets in is left out of the image");
  }
  if (name == "define" || name == "undef") {
    return of_names(source, {{.name = source.token(source.token(token).directive + 2).text}});
  }
  return {};
}

LineCode LineCodeFinder::of_declaration(const CSource& source, int token, bool has_moved) {
  if (AnyOf own = image_.statements(source).blocks_within(source.owner(token)); !own.empty()) {
    return {Code::compiled, "", {std::move(own)}};
  }
  const std::vector<Declared> names = declared_at(source, token);
  const bool is_member = !names.empty() && names[0].kind == Declared::Kind::member;
  const LineCode code = has_moved ? LineCode() : of_names(source, names);
  // A member that no code names still moves the others.
  return is_member && code.code != Code::compiled ? of_names(source, type_around(source, token))
                                                  : code;
}

LineCode LineCodeFinder::of_names(const CSource& source, const std::vector<Declared>& names) {
  const auto [known, is_new] = of_names_.try_emplace({&source, names});
  if (is_new) {
    known->second = code_of_uses(find_uses(image_, source, names), "no code in the image uses it");
    known->second.unused = known->second.code == Code::none ? names : std::vector<Declared>();
  }
  return known->second;
}

LineCode LineCodeFinder::of_gap(const CSource& source, int token) {
  int before = token - 1;
  while (before >= 0 && source.owner(before) < 0) {
    --before;
  }
  while (token < std::ssize(source.tokens()) && source.owner(token) < 0) {
    ++token;
  }
  if (before < 0 || token == std::ssize(source.tokens()) ||
      source.outermost(source.owner(before)) != source.outermost(source.owner(token))) {
    return {};
  }
  const int next = source.owner(token);
  const Node& node = source.node(next);
  if (node.kind == Node::Kind::declaration) {
    return of_names(source, type_around(source, token));
  }
  StatementMap& statements = image_.statements(source);
  LineCode code{.code = Code::compiled, .functions = {{&source, source.outermost(next)}}};
  const bool ends_block = node.kind == Node::Kind::block && token != node.begin;
  if (ends_block || node.kind == Node::Kind::label) {
    const int last = !ends_block             ? source.sibling(next, -1)
                     : node.children.empty() ? -1
                                             : node.children.back();
    if (last >= 0 && !statements.may_jump(last) && source.node(last).kind != Node::Kind::label) {
      code.proof = statements.proof(last);
    } else if (last < 0 && node.parent == source.outermost(next)) {
      code.proof = statements.proof(node.parent);
    }
  } else if (token == node.begin ? source.token(token).text != ";"
                                 : source.token(token).text != "else") {
    code.proof = statements.proof(next);
  }
  code.proof.resize(std::max<std::size_t>(code.proof.size(), 1));
  return code;
}

}  // namespace pmusim::coverage
