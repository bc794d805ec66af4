#include "harness/search/coverage/source/declarations.h"

#include <algorithm>

namespace pmusim::coverage {
namespace {

using Names = std::vector<Declared>;

bool opens_type(const Token& token) {
  return token.is({"struct", "union", "enum"});
}

bool is_qualifier(const Token& token) {
  return token.is({"static", "extern", "const", "volatile", "inline", "typedef"}) ||
         is_attribute(token.text);
}

bool is_basic_type(const Token& token) {
  return token.is({"void", "char", "short", "int", "long", "signed", "unsigned", "bool", "u8",
                   "u16", "u32", "u64", "s8", "s16", "s32", "s64"}) ||
         token.text.ends_with("_t");
}

Names arguments_of(const CSource& source, int macro, int end) {
  Names names;
  const int last = source.closing(macro + 1, end);
  for (int at = macro + 2; at < last; at = source.closing(at, last) + 1) {
    const Token& token = source.token(at);
    const bool is_alone =
        source.token(at - 1).is({"(", ","}) && source.token(at + 1).is({")", ",", "["});
    if (token.is_word() && is_alone && !is_basic_type(token) && !token.is({"true", "false"})) {
      names.push_back({Declared::Kind::argument, token.text, source.token(macro).text});
    }
  }
  return names;
}

// The names of the declarators between two tokens.
Names declarators(const CSource& source, int begin, int end) {
  Names names;
  std::string_view name;
  bool has_type = false;
  bool is_settled = false;  // up to the next comma
  for (int at = begin; at <= end;
       at = at < end ? std::min(end, source.closing(at, end) + 1) : end + 1) {
    const Token& token = source.token(at);
    if (at == end || (token.is({",", ";"}) && !token.is_off)) {
      if (!name.empty()) {
        names.push_back({.name = name});
      }
      name = {};
      is_settled = false;
    } else if (is_settled || token.directive >= 0 || token.is_off || is_qualifier(token)) {
      continue;
    } else if (token.text == "(" && source.token(at + 1).text == "*") {
      name = source.token(source.closing(at, end) - 1).text;
      is_settled = true;
    } else if (token.is({"=", ":", "["})) {
      is_settled = true;
    } else if (token.is_word()) {
      const bool is_called = source.token(at + 1).text == "(" && source.token(at + 2).text != "*" &&
                             !token.is({"typeof", "__typeof__"});
      if (is_called && !has_type) {
        return arguments_of(source, at, end);
      }
      if (has_type && !opens_type(token) && !opens_type(source.token(at - 1))) {
        name = token.text;
        is_settled = is_called;
      }
      has_type = true;
    }
  }
  return names;
}

// The braces of a struct, union or enum.
struct TypeBody {
  int keyword = -1;
  int open = -1;
  int close = -1;
  std::string_view tag;
};

TypeBody body_between(const CSource& source, int begin, int end) {
  TypeBody body;
  for (int at = begin; at < end && source.token(at).text != "="; at = source.closing(at, end) + 1) {
    if (opens_type(source.token(at))) {
      body.keyword = at;
    } else if (source.token(at).text == "{" && body.keyword >= 0) {
      const Token& tag = source.token(body.keyword + 1);
      return {body.keyword, at, source.closing(at, end), tag.is_word() ? tag.text : ""};
    }
  }
  return {};
}

// The part of a body, up to and with a separator, that holds the token.
std::pair<int, int> entry_around(const CSource& source, const TypeBody& body, int token,
                                 std::string_view separator) {
  int begin = body.open + 1;
  for (int at = begin; at < body.close; at = source.closing(at, body.close) + 1) {
    if (source.token(at).text == separator && source.owner(at) >= 0) {
      if (at >= token) {
        return {begin, at + 1};
      }
      begin = at + 1;
    }
  }
  return {begin, body.close};
}

// A constant sets the values of those after it that have none of their own.
Names constants_from(const CSource& source, const TypeBody& body, int token) {
  Names names;
  for (int at = token; at < body.close;) {
    auto [begin, end] = entry_around(source, body, at, ",");
    while (begin < end && source.owner(begin) < 0) {
      ++begin;
    }
    if (begin == end || (!names.empty() && source.token(begin + 1).text == "=")) {
      break;
    }
    names.push_back({.name = source.token(begin).text});
    at = end;
  }
  return names;
}

Names members_at(const CSource& source, const TypeBody& body, std::string_view holder, int token) {
  const auto [begin, end] = entry_around(source, body, token, ";");
  Names names = declarators(source, begin, end);
  const TypeBody inner = body_between(source, begin, end);
  if (inner.open >= 0 && inner.open < token && token < inner.close) {
    if (source.token(inner.keyword).text == "enum") {
      return constants_from(source, inner, token);
    }
    return members_at(source, inner, names.empty() ? holder : names[0].name, token);
  }
  // The other arguments of a macro such as DECLARE_BITMAP() are no members.
  if (!names.empty() && names[0].kind == Declared::Kind::argument) {
    names.resize(1);
  }
  for (Declared& member : names) {
    member = {Declared::Kind::member, member.name, holder};
  }
  return names;
}

bool is_macro_parameter(const CSource& source, int token) {
  const int name = source.token(token).directive + 2;
  if (source.token(name + 1).text != "(" ||
      source.token(name + 1).text.data() != source.token(name).text.end()) {
    return false;
  }
  for (int at = name + 2; at <= token && source.token(at).text != ")"; ++at) {
    if (source.token(at).text == source.token(token).text) {
      return true;
    }
  }
  return false;
}

// Whether a type, and so no operator, comes before the word.
bool is_being_declared(const CSource& source, int token) {
  int before = token - 1;
  while (source.token(before).text == "*" || is_qualifier(source.token(before))) {
    --before;
  }
  const Token& type = source.token(before);
  if (type.text == "," && source.owner(token) >= 0) {
    const Node& statement = source.node(source.owner(token));
    const Names names = declarators(source, statement.begin, statement.end);
    return statement.kind == Node::Kind::simple &&
           (is_basic_type(source.token(statement.begin)) ||
            opens_type(source.token(statement.begin))) &&
           std::ranges::count(names, source.token(token).text, &Declared::name) != 0;
  }
  return source.token(token + 1).text != "(" &&
         (is_basic_type(type) || (type.is_word() && opens_type(source.token(before - 1))));
}

}  // namespace

std::vector<Declared> type_around(const CSource& source, int token) {
  const Node& node = source.node(source.owner(token));
  Names names = declarators(source, node.begin, node.end);
  if (const TypeBody body = body_between(source, node.begin, node.end); !body.tag.empty()) {
    names.push_back({Declared::Kind::tag, body.tag});
  }
  return names;
}

std::vector<Declared> declared_at(const CSource& source, int token) {
  const Node& node = source.node(source.owner(token));
  const TypeBody body = body_between(source, node.begin, node.end);
  if (body.open < 0 || token <= body.open || token >= body.close) {
    return type_around(source, token);
  }
  if (source.token(body.keyword).text == "enum") {
    return constants_from(source, body, token);
  }
  const Names members = members_at(source, body, body.tag, token);
  return members.empty() ? type_around(source, token) : members;
}

std::string_view function_name(const CSource& source, int function) {
  const Node& node = source.node(function);
  const Names names = declarators(source, node.begin, source.node(node.children[0]).begin);
  return names.empty() ? source.token(node.begin).text : names[0].name;
}

bool is_stub(const CSource& source, int function) {
  const std::vector<int>& body = source.node(source.node(function).children[0]).children;
  return body.empty() || (body.size() == 1 && source.node(body[0]).kind == Node::Kind::jump);
}

bool is_local(const CSource& source, int token) {
  if (source.token(token).directive >= 0) {
    return is_macro_parameter(source, token);
  }
  const int function = source.function_around(token);
  if (function < 0) {
    return false;
  }
  const std::span<const int> all = source.mentions(source.token(token).text);
  return std::any_of(std::ranges::lower_bound(all, source.node(function).begin),
                     std::ranges::upper_bound(all, token),
                     [&](int earlier) { return is_being_declared(source, earlier); });
}

}  // namespace pmusim::coverage
