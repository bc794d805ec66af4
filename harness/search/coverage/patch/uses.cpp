#include "harness/search/coverage/patch/uses.h"

#include <algorithm>
#include <string>

namespace pmusim::coverage {
namespace {

struct Mention {
  const CSource* source;
  int token;

  const Token& at(int offset) const { return source->token(token + offset); }
  bool is_argument() const { return at(-1).is({"(", ","}) && at(1).is({")", ","}); }
  bool is_in_macro() const { return directive_name(source->tokens(), token) == "define"; }
  bool names_macro() const { return is_in_macro() && token == at(0).directive + 2; }
};

class UseFinder {
 public:
  explicit UseFinder(ImageSources& image) : image_(image) {}

  void follow(const CSource& source, const std::vector<Declared>& names) {
    for (const Declared& name : names) {
      // What a C file declares is its own, unless a header has it too.
      const CSource* scope =
          source.path().ends_with(".c") && !is_in_a_header(source, name) ? &source : nullptr;
      if (followed_.emplace(scope, name).second) {
        pending_.emplace_back(scope, name);
      }
    }
  }

  void add_governed(const CSource& source, int token) {
    const std::vector<Token>& tokens = source.tokens();
    const auto depth_change = [&](int at) {
      const std::string_view name = tokens[at].directive == at ? directive_name(tokens, at) : "";
      return name.starts_with("if") ? 1 : name == "endif" ? -1 : 0;
    };
    int at = tokens[token].directive;
    for (int depth = depth_change(at) > 0 ? 0 : -1; depth < 0 && at > 0;) {
      depth += depth_change(--at);
    }
    if (!governed_.emplace(&source, at).second) {
      return;
    }
    for (int depth = 1; depth > 0 && ++at < std::ssize(tokens);) {
      depth += depth_change(at);
      if (!is_conditional_directive(directive_name(tokens, at))) {
        uses_.is_used = true;
        if (!tokens[at].is_off && tokens[at].line != tokens[at - 1].line) {
          add({&source, at});
        }
      }
    }
  }

  Uses finish() {
    while (!pending_.empty()) {
      const auto [scope, name] = pending_.back();
      pending_.pop_back();
      for (const Mention& mention : uses_of(scope, name)) {
        if (!declares(mention, name)) {
          uses_.is_used = true;
          add(mention);
        }
      }
    }
    unite(uses_.blocks, {});
    return std::move(uses_);
  }

 private:
  using Mentions = std::vector<Mention>;

  bool is_in_a_header(const CSource& source, const Declared& name) {
    if (name.kind == Declared::Kind::member || name.kind == Declared::Kind::tag) {
      return false;
    }
    const std::span<const int> own = source.mentions(name.name);
    const bool is_private = std::ranges::any_of(own, [&](int token) {
      const int owner = source.owner(token);
      return Mention{&source, token}.names_macro() ||
             (owner >= 0 && source.node(owner).parent < 0 && declares({&source, token}, name) &&
              source.token(source.node(owner).begin).is({"static", "enum", "typedef"}));
    });
    return !is_private &&
           std::ranges::any_of(mentions(nullptr, name.name), [&](const Mention& mention) {
             return mention.source != &source && declares(mention, name);
           });
  }

  static bool declares(const Mention& mention, const Declared& name) {
    const int owner = mention.source->owner(mention.token);
    if (owner < 0 || mention.source->node(owner).kind != Node::Kind::declaration) {
      return mention.names_macro() ||
             directive_name(mention.source->tokens(), mention.token) == "undef";
    }
    const std::vector<Declared> names = declared_at(*mention.source, mention.token);
    return std::ranges::any_of(names, [&](const Declared& own) {
      return own.name == name.name &&
             (own.kind == Declared::Kind::tag) == (name.kind == Declared::Kind::tag);
    });
  }

  Mentions mentions(const CSource* scope, std::string_view word) {
    Mentions found;
    for (const CSource* source :
         scope != nullptr ? std::vector{scope} : image_.sources_with(word)) {
      for (const int token : source->mentions(word)) {
        found.push_back({source, token});
      }
    }
    return found;
  }

  Mentions uses_of(const CSource* scope, const Declared& name) {
    Mentions found = mentions(scope, name.name);
    if (name.kind == Declared::Kind::member) {
      return uses_of_member(scope, name, found);
    }
    std::erase_if(found, [&](const Mention& mention) {
      const bool is_tag = mention.at(-1).is({"struct", "union", "enum"});
      return is_tag != (name.kind == Declared::Kind::tag) ||
             mention.at(-1).is({".", "->", "goto"}) ||
             (!is_tag && (is_local(*mention.source, mention.token) || is_member_name(mention)));
    });
    if (name.kind == Declared::Kind::argument) {
      Mentions pasted = uses_of_pasted_names(scope, name);
      if (pasted.empty() && is_constant(name.name)) {
        return {};
      }
      return pasted.empty() ? found : pasted;
    }
    const bool is_unused =
        std::ranges::all_of(found, [&](const Mention& mention) { return declares(mention, name); });
    if (is_unused) {
      follow_unnamed(scope, name);
    }
    return is_unused ? uses_by_pasting(scope, name.name) : found;
  }

  // Code that is off may name it. So may a header's macro, as with a file's own pr_fmt().
  void follow_unnamed(const CSource* scope, const Declared& name) {
    for (const CSource* source : image_.sources_with(name.name)) {
      const auto is_off_use = [&](const Token& token) {
        const auto index = static_cast<int>(&token - source->tokens().data());
        return token.is_off && token.text == name.name && !Mention{source, index}.names_macro();
      };
      if (scope == nullptr || scope == source) {
        uses_.is_used = uses_.is_used || std::ranges::any_of(source->tokens(), is_off_use);
        continue;
      }
      for (const int token :
           source->path().ends_with(".h") ? source->mentions(name.name) : std::span<const int>()) {
        if (Mention{source, token}.is_in_macro() && !is_local(*source, token)) {
          const Declared macro{.name = source->token(source->token(token).directive + 2).text};
          if (followed_.emplace(scope, macro).second) {
            pending_.emplace_back(scope, macro);
          }
        }
      }
    }
  }

  bool is_constant(std::string_view word) {
    return std::ranges::none_of(word, [](char letter) { return letter >= 'a'; }) &&
           std::ranges::any_of(mentions(nullptr, word), [](const Mention& mention) {
             return !mention.is_argument() || mention.at(-1).line < mention.at(0).line;
           });
  }

  static bool is_member_name(const Mention& mention) {
    const int owner = mention.source->owner(mention.token);
    if (owner < 0 || mention.source->node(owner).kind != Node::Kind::declaration) {
      return false;
    }
    return std::ranges::any_of(
        declared_at(*mention.source, mention.token), [&](const Declared& name) {
          return name.kind == Declared::Kind::member && name.name == mention.at(0).text;
        });
  }

  // Many structs have a member called `flags`, so what comes before the name must fit.
  Mentions uses_of_member(const CSource* scope, const Declared& member, const Mentions& all) {
    std::set<std::string_view> holders = {member.holder};
    for (const Mention& type :
         member.holder.empty() ? Mentions() : mentions(scope, member.holder)) {
      int offset = 1;
      while (type.at(offset).is({"*", "const", ","}) || is_attribute(type.at(offset).text)) {
        ++offset;
      }
      if (type.at(-1).is({"struct", "union"})) {
        holders.insert(type.at(offset).text);
      }
    }
    Mentions sure;
    Mentions unsure;
    for (const Mention& mention : all) {
      if (!mention.at(-1).is({".", "->"})) {
        if (mention.is_argument() && mention.at(-1).text == "," &&
            !is_local(*mention.source, mention.token)) {
          (holders.contains(mention.at(-2).text) ? sure : unsure).push_back(mention);
        }
      } else if (const std::string_view holder = holder_before(mention); holders.contains(holder)) {
        sure.push_back(mention);
      } else if (holder == ")" || mention.is_in_macro() || member.holder.empty()) {
        unsure.push_back(mention);
      }
    }
    return sure.empty() ? unsure : sure;
  }

  // For `.name =` in an initialiser, that is the last type before it.
  static std::string_view holder_before(const Mention& mention) {
    int offset = -2;
    if (mention.at(offset).is({"{", ","})) {
      while (!mention.at(offset).text.empty() && !mention.at(offset - 1).is({"struct", "union"})) {
        --offset;
      }
    }
    for (int depth = 0;
         !mention.at(offset).text.empty() && (depth > 0 || mention.at(offset).text == "]");
         --offset) {
      depth += mention.at(offset).text == "]" ? 1 : mention.at(offset).text == "[" ? -1 : 0;
    }
    return mention.at(offset).text;
  }

  // As `format_attr_event` is made by PMU_FORMAT_ATTR(event, ...).
  Mentions uses_of_pasted_names(const CSource* scope, const Declared& argument) {
    Mentions found;
    std::vector<std::string_view> macros = {argument.holder};
    constexpr std::size_t kMostMacros = 8;
    for (std::size_t index = 0; index < std::min(macros.size(), kMostMacros); ++index) {
      for (const Mention& macro : mentions(nullptr, macros[index])) {
        for (int at = 1; macro.names_macro() && macro.at(at).directive == macro.at(0).directive;
             ++at) {
          const Token& word = macro.at(at);
          if (macro.at(at + 1).text == "##" || macro.at(at - 1).text == "##") {
            const std::string name = macro.at(at + 1).text == "##"
                                         ? std::string(word.text).append(argument.name)
                                         : std::string(argument.name).append(word.text);
            std::ranges::copy(mentions(scope, name), std::back_inserter(found));
          } else if (word.is_word() && macro.at(at + 1).text == "(" &&
                     std::ranges::count(macros, word.text) == 0) {
            macros.push_back(word.text);
          }
        }
      }
    }
    std::erase_if(found,
                  [](const Mention& mention) { return is_local(*mention.source, mention.token); });
    return found;
  }

  // As PERF_MEM_LVL_HIT is used by P(LVL, HIT), through `PERF_MEM_##a##_##s`.
  Mentions uses_by_pasting(const CSource* scope, std::string_view name) {
    for (std::size_t end = name.rfind('_'); end != name.npos && end > 0;
         end = name.rfind('_', end - 1)) {
      const auto is_pasted = [](const Mention& start) { return start.at(1).text == "##"; };
      if (std::ranges::none_of(mentions(scope, name.substr(0, end + 1)), is_pasted)) {
        continue;
      }
      for (std::size_t start = end; start != name.npos; start = name.find('_', start + 1)) {
        Mentions found = mentions(scope, name.substr(start + 1));
        std::erase_if(found, [&](const Mention& mention) {
          return !mention.is_argument() || is_local(*mention.source, mention.token) ||
                 (start != end && name.substr(end + 1, start - end - 1) != mention.at(-2).text);
        });
        if (!found.empty()) {
          return found;
        }
      }
    }
    return {};
  }

  void add(const Mention& mention) {
    const CSource& source = *mention.source;
    const int owner = source.owner(mention.token);
    if (mention.is_in_macro()) {
      follow(source, {{.name = source.token(mention.at(0).directive + 2).text}});
    } else if (is_conditional_directive(directive_name(source.tokens(), mention.token))) {
      add_governed(source, mention.token);
    } else if (owner >= 0 && source.node(owner).kind == Node::Kind::declaration) {
      // A macro can define a whole function.
      std::ranges::copy(image_.statements(source).blocks_within(owner),
                        std::back_inserter(uses_.blocks));
      follow(source, declared_at(source, mention.token));
    } else if (owner >= 0) {
      if (const Proof& proof = image_.statements(source).proof(owner); !proof.empty()) {
        std::ranges::copy(proof[0], std::back_inserter(uses_.blocks));
        uses_.functions.emplace(&source, source.outermost(owner));
      } else if (is_stub(source, source.outermost(owner))) {
        follow(source, {{.name = function_name(source, source.outermost(owner))}});
      }
    }
  }

  ImageSources& image_;
  std::set<std::pair<const CSource*, Declared>> followed_;
  std::vector<std::pair<const CSource*, Declared>> pending_;
  std::set<std::pair<const CSource*, int>> governed_;
  Uses uses_;
};

}  // namespace

Uses find_uses(ImageSources& image, const CSource& source, const std::vector<Declared>& names) {
  UseFinder finder(image);
  finder.follow(source, names);
  return finder.finish();
}

Uses find_governed_code(ImageSources& image, const CSource& source, int token) {
  UseFinder finder(image);
  finder.add_governed(source, token);
  return finder.finish();
}

}  // namespace pmusim::coverage
