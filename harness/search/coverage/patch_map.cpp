#include "harness/search/coverage/patch_map.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "harness/kernels/sources/selection.h"
#include "harness/search/coverage/patch/changed_tree.h"
#include "harness/search/coverage/patch/line_code.h"
#include "harness/search/coverage/patch/other_files.h"
#include "harness/support/strings.h"

namespace pmusim::coverage {
namespace {

using LineState = ChangedLine::Code;
using TokensByLine = std::map<int, std::vector<int>>;

std::vector<Block> blocks_to_aim_at(const Proof& proof) {
  AnyOf blocks = proof.empty() ? AnyOf() : proof[0];
  std::ranges::for_each(blocks, [](Block& block) { block &= ~kJumpTaken; });
  unite(blocks, {});
  return blocks;
}

std::vector<Block> start_up_blocks(const LineMap& lines) {
  AnyOf blocks;
  for (const auto& [path, file] : lines) {
    for (const CodeSpot& spot : file.spots) {
      if (spot.is_start_up) {
        blocks.push_back(spot.block);
      }
    }
  }
  unite(blocks, {});
  return blocks;
}

bool are_braces(const CSource& source, const std::vector<int>& tokens) {
  return source.token(tokens[0]).is({"{", "}"}) && std::ranges::all_of(tokens, [&](int token) {
           return source.owner(token) >= 0 && source.token(token).is({"{", "}", ";", ","});
         });
}

// A brace is code only if nothing else of its function or declaration has changed, as when it
// moves.
TokensByLine without_plain_braces(const CSource& source, TokensByLine lines) {
  std::set<int> changed;
  for (const auto& [line, tokens] : lines) {
    if (!are_braces(source, tokens)) {
      changed.insert(source.outermost(source.owner(tokens[0])));
    }
  }
  std::erase_if(lines, [&](const auto& line) {
    return are_braces(source, line.second) &&
           changed.contains(source.outermost(source.owner(line.second[0])));
  });
  return lines;
}

class PatchMapper {
 public:
  // Without `before`, a deleted line is judged by the place that it has left.
  PatchMapper(const DriverFiles* before, const DriverFiles& after, const LineMap* lines)
      : old_kept_(before == nullptr ? kernels::KeptChanges()
                                    : kernels::KeptChanges::beside(before->elf)),
        new_kept_(kernels::KeptChanges::beside(after.elf)),
        tree_(old_kept_, new_kept_),
        after_(after, new_kept_, lines) {
    if (before != nullptr) {
      before_.emplace(*before, old_kept_, nullptr);
    }
  }

  PatchMap run() {
    for (const ChangedTree::File& file : tree_.files()) {
      add_file(file);
    }
    for (const auto& [path, hunks] : tree_.unbuilt()) {
      add_unbuilt_file(path, hunks);
    }
    if (before_) {
      add_changes_to_the_build(before_->image);
    }
    std::ranges::stable_sort(
        map_.lines, {}, [](const ChangedLine& line) { return std::tie(line.file, line.place); });
    std::ranges::sort(map_.files, {}, &ChangedFile::path);
    map_.renamed_functions = tree_.renamed();
    if (after_.image.has_read_lines()) {
      map_.start_up = start_up_blocks(after_.image.lines());
    }
    if (before_ && before_->image.has_read_lines()) {
      map_.base_start_up = start_up_blocks(before_->image.lines());
    }
    return std::move(map_);
  }

 private:
  struct Side {
    Side(const DriverFiles& files, const kernels::KeptChanges& changes, const LineMap* lines)
        : kept(changes), image(files, read_config(changes.config), lines) {}

    const kernels::KeptChanges& kept;
    ImageSources image;
    LineCodeFinder finder{image};
  };

  // Calls `add` with a ChangedLine, so far without code, for each line that is not blank.
  void for_each_change(const std::string& path, std::vector<Hunk> hunks, const auto& add) {
    for (const Hunk& hunk : hunks) {
      for (auto line = hunk.begin(); line != hunk.end(); ++line) {
        if ((line->old_line != 0 && line->new_line != 0) || trimmed(line->text).empty()) {
          continue;
        }
        const auto next = std::find_if(line, hunk.end(),
                                       [](const HunkLine& other) { return other.new_line != 0; });
        add(ChangedLine{
            .file = path,
            .line = line->old_line + line->new_line,
            .is_deletion = line->new_line == 0,
            .text = std::string(trimmed(line->text)),
            .place = next != hunk.end()
                         ? next->new_line
                         : std::ranges::max(hunk, {}, &HunkLine::new_line).new_line + 1,
            .text_at_place = next != hunk.end() ? std::string(trimmed(next->text)) : ""});
      }
    }
    map_.files.push_back({path, std::move(hunks)});
  }

  void add_line(ChangedLine line, LineCode code) {
    line.code = code.code;
    line.why = std::move(code.why);
    line.proof = std::move(code.proof);
    const bool is_on_base = line.is_deletion && before_;
    (is_on_base ? line.base_blocks : line.blocks) = blocks_to_aim_at(line.proof);
    if (!is_on_base) {
      add_functions(code);
    }
    map_.lines.push_back(std::move(line));
  }

  void add_functions(const LineCode& code) {
    std::vector functions(code.functions.begin(), code.functions.end());
    std::ranges::sort(functions, {}, [](const auto& function) {
      return std::tie(function.first->path(), function.second);
    });
    for (const auto& [source, function] : functions) {
      if (functions_.emplace(source->path(), function).second) {
        const Node& node = source->node(function);
        const auto file = after_.image.lines().find(source->path());
        if (file != after_.image.lines().end()) {
          map_.functions.push_back({std::string(function_name(*source, function)),
                                    file->second.blocks_in({source->token(node.begin).line,
                                                            source->token(node.end - 1).line})});
        }
      }
    }
  }

  void add_unbuilt_file(const std::string& path, const std::vector<Hunk>& hunks) {
    if (kernels::is_kernel_code(path)) {
      map_.files_left_out.push_back(path);
    }
    for_each_change(path, hunks, [&](ChangedLine line) {
      const bool has_code = kernels::is_kernel_code(path) && looks_like_code(path, line.text);
      add_line(std::move(line), has_code ? code_outside_driver(path, false) : LineCode());
    });
  }

  void add_file(const ChangedTree::File& file) {
    const std::string& path = file.after.path();
    if (kernels::is_kernel_code(path) && !after_.image.has(path)) {
      map_.files_left_out.push_back(path);
    }
    std::vector<Hunk> hunks = hunks_of(file.before.text(), file.after.text(), file.diff.lines);
    if (!kernels::is_c_or_header(path) && !path.ends_with(".S")) {
      add_rule_file(file, std::move(hunks));
      return;
    }
    const TokensByLine added = without_plain_braces(file.after, file.diff.added);
    const TokensByLine deleted = without_plain_braces(file.before, file.diff.deleted);
    for_each_change(path, std::move(hunks), [&](ChangedLine line) {
      const TokensByLine& lines = line.is_deletion ? deleted : added;
      const auto tokens = lines.find(line.line);
      if (tokens == lines.end() || !kernels::is_kernel_code(path)) {
        add_line(std::move(line), {});
      } else if (line.is_deletion) {
        add_deleted_line(file, tokens->second, std::move(line));
      } else {
        LineCode code = code_of(after_, file.after, tokens->second, file.before, line);
        add_line(std::move(line), std::move(code));
      }
    });
  }

  void add_rule_file(const ChangedTree::File& file, std::vector<Hunk> hunks) {
    const std::string& path = file.after.path();
    const std::set<int> old_rules = rule_lines(path, file.before.text());
    const std::set<int> new_rules = rule_lines(path, file.after.text());
    for_each_change(path, std::move(hunks), [&](ChangedLine line) {
      const bool is_rule =
          (line.is_deletion ? old_rules : new_rules).contains(line.line) &&
          (line.is_deletion ? file.diff.deleted : file.diff.added).contains(line.line);
      changes_build_ = changes_build_ || is_rule;
      if (is_rule && line.is_deletion && file.diff.reworded.contains(line.line)) {
        map_.successors[{path, line.line}] = {path, file.diff.reworded.at(line.line)};
        return;
      }
      if (is_rule) {
        rules_.push_back(map_.lines.size());
      }
      add_line(std::move(line), is_rule && kernels::is_kernel_code(path)
                                    ? code_outside_driver(path, false)
                                    : LineCode());
    });
  }

  void add_deleted_line(const ChangedTree::File& file, const std::vector<int>& tokens,
                        ChangedLine line) {
    const int function = file.before.function_around(tokens[0]);
    if (const auto heir = tree_.counterpart(file.before, function);
        heir && !is_conditional_directive(directive_name(file.before.tokens(), tokens[0]))) {
      map_.successors[{line.file, line.line}] = {heir->source->path(), first_added_line(*heir)};
      if (map_.successors[{line.file, line.line}].second != 0) {
        return;
      }
      map_.successors.erase({line.file, line.line});
    }
    if (file.diff.reworded.contains(line.line)) {
      map_.successors[{line.file, line.line}] = {line.file, file.diff.reworded.at(line.line)};
      return;
    }
    LineCode gap = code_of_gap(file, tokens, line);
    if (!before_) {
      add_line(std::move(line), std::move(gap));
      return;
    }
    add_functions(gap);
    line.blocks = blocks_to_aim_at(gap.proof);
    LineCode code = code_of(*before_, file.before, tokens, file.after, line);
    add_line(std::move(line), std::move(code));
  }

  // 0 if the patch adds nothing to the function.
  int first_added_line(const ChangedTree::Function& function) const {
    const auto file = std::ranges::find(tree_.files(), function.source,
                                        [](const ChangedTree::File& own) { return &own.after; });
    const Node& node = function.source->node(function.node);
    const auto line = file->diff.added.lower_bound(function.source->token(node.begin).line);
    return line != file->diff.added.end() && line->second[0] < node.end ? line->first : 0;
  }

  LineCode code_of_gap(const ChangedTree::File& file, const std::vector<int>& tokens,
                       ChangedLine& line) {
    const int function = file.before.function_around(tokens[0]);
    line.function = function < 0 ? "" : function_name(file.before, function);
    if (!after_.image.has(line.file) || file.before.owner(tokens[0]) < 0) {
      return {};
    }
    const CSource& source = after_.image.source(line.file);
    LineCode gap = after_.finder.of_gap(source, source.first_token_from(line.place));
    // The way into a branch that is gone is not the way past it.
    for (int old = line.line; gap.code == LineState::compiled && file.diff.deleted.contains(old);
         --old) {
      const auto opens_way = [&](int token) {
        const int owner = file.before.owner(token);
        return file.before.token(token).text == "else" ||
               (owner >= 0 && file.before.node(owner).kind == Node::Kind::label);
      };
      if (std::ranges::any_of(file.diff.deleted.at(old), opens_way) &&
          !file.diff.deleted.contains(old - 1)) {
        gap.proof = {{}};
      }
    }
    return gap;
  }

  LineCode code_of(Side& side, const CSource& changed, const std::vector<int>& tokens,
                   const CSource& other, ChangedLine& line) {
    const std::string& path = line.file;
    const int function = changed.function_around(tokens[0]);
    line.function = function < 0 ? "" : function_name(changed, function);
    if (!side.image.has(path)) {
      return code_outside_driver(path, side.image.has_as_library(path));
    }
    const std::string_view directive = directive_name(changed.tokens(), tokens[0]);
    changes_build_ = changes_build_ || is_conditional_directive(directive);
    changes_includes_ = changes_includes_ || !directive.empty();
    if (const auto off = side.kept.switched_off.find(path);
        off != side.kept.switched_off.end() && off->second.contains(line.line)) {
      return {LineState::not_compiled, "under an #if that is off"};
    }
    // Both are made of one text, so their tokens and nodes are the same.
    const CSource& source = side.image.source(path);
    if (source.text() != changed.text()) {
      return {LineState::not_compiled, "the build has replaced its file"};
    }
    if (tree_.counterpart(changed, function)) {
      return side.finder.of_function(source, function);
    }
    LineCode code = side.finder.of_tokens(source, tokens, other);
    changes_includes_ = changes_includes_ || !code.unused.empty();
    const auto is_used = [&](const Declared& name) {
      return is_used_outside(changed, name, other, line.is_deletion);
    };
    const int owner = source.owner(tokens[0]);
    const bool is_shared =
        path.ends_with(".h") ||
        (owner >= 0 && !source.token(source.node(owner).begin)
                            .is({"static", "enum", "struct", "union", "typedef"}));
    if (code.code == LineState::none && is_shared && std::ranges::any_of(code.unused, is_used)) {
      return {LineState::not_compiled, "no code in the image uses it"};
    }
    return code;
  }

  // Only the patch's own files can use a name that it adds or removes.
  bool is_used_outside(const CSource& header, const Declared& name, const CSource& other,
                       bool is_deletion) const {
    const bool is_in_patch = std::ranges::any_of(tree_.files(), [&](const ChangedTree::File& file) {
      const CSource& source = is_deletion ? file.before : file.after;
      return &source != &header && !after_.image.has(source.path()) &&
             !source.mentions(name.name).empty();
    });
    const DriverFiles& files = after_.image.files();
    return is_in_patch ||
           (!other.mentions(name.name).empty() &&
            may_be_used_outside(header.path(), name.name, files.unpatched, files.sources));
  }

  // A build rule or a directive changes the functions whose machine code differs. So do other
  // lines, and to those it is left to answer for the functions that they are in.
  void add_changes_to_the_build(ImageSources& before) {
    const auto is_compiled = [](const ChangedLine& line) {
      return line.code == LineState::compiled;
    };
    const bool has_other_code = std::ranges::any_of(map_.lines, is_compiled);
    if (!changes_build_ && (!changes_includes_ || has_other_code)) {
      return;
    }
    std::set<std::pair<std::string_view, std::uint64_t>> old_code;
    for (const MachineCode::Symbol& symbol : before.code().symbols()) {
      old_code.emplace(symbol.name, symbol.fingerprint);
    }
    const MachineCode& code = after_.image.code();
    std::set<std::size_t> explained;
    for (const ChangedFunction& function : map_.functions) {
      for (const Block block : function.blocks) {
        explained.insert(code.blocks()[block].symbol);
      }
    }
    std::map<std::string, AnyOf> differing;
    bool differs = false;
    for (const MachineCode::Symbol& symbol : code.symbols()) {
      if (!symbol.blocks.empty() && !old_code.contains({symbol.name, symbol.fingerprint})) {
        differs = true;
        if (!explained.contains(code.blocks()[symbol.blocks[0]].symbol)) {
          unite(differing[symbol.name.substr(0, symbol.name.find('.'))], symbol.blocks);
        }
      }
    }
    add_functions_named(differing);
    for (const std::size_t index : differs ? rules_ : std::vector<std::size_t>()) {
      map_.lines[index].code = LineState::none;
    }
  }

  void add_functions_named(const std::map<std::string, AnyOf>& names) {
    for (const auto& [path, file] : after_.image.lines()) {
      for (const auto& [first, function] : file.functions) {
        const auto named = names.find(function.name);
        const AnyOf blocks = named == names.end() ? AnyOf() : file.blocks_in(function.lines);
        if (blocks.empty() || std::ranges::find_first_of(blocks, named->second) == blocks.end()) {
          continue;
        }
        add_line({.file = path,
                  .line = first,
                  .function = function.name,
                  .text = std::string(trimmed(file.source->text(first))),
                  .place = first},
                 {LineState::compiled, "", {blocks}});
        map_.functions.push_back({function.name, blocks});
      }
    }
  }

  kernels::KeptChanges old_kept_;
  kernels::KeptChanges new_kept_;
  ChangedTree tree_;
  Side after_;
  std::optional<Side> before_;
  PatchMap map_{.is_patched = true};
  std::set<std::pair<std::string, int>> functions_;
  std::vector<std::size_t> rules_;  // the lines of build rules, in map_
  bool changes_build_ = false;      // by a rule or an #if
  bool changes_includes_ = false;   // or anything else whose effect cannot be followed by name
};

}  // namespace

PatchMap map_patches(const DriverFiles& files, const LineMap& lines) {
  return files.unpatched.empty() ? PatchMap() : PatchMapper(nullptr, files, &lines).run();
}

PatchMap map_patch(const DriverFiles& before, const DriverFiles& after) {
  return PatchMapper(&before, after, nullptr).run();
}

}  // namespace pmusim::coverage
