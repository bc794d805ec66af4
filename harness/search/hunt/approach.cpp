#include "harness/search/hunt/approach.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

namespace pmusim::hunt {
namespace {

using coverage::Block;

void add_stage(Approach& approach, std::vector<Block> blocks) {
  if (!blocks.empty() && std::ranges::count(approach.stages, blocks) == 0) {
    approach.stages.push_back(std::move(blocks));
  }
}

std::size_t indent_of(std::string_view text) {
  return text.find_first_not_of(" \t");
}

// The statements that a line is nested in, and the few lines just before it, which often leave
// early.
std::string conditions_before(const symbols::SourceFile& source, int line, int first) {
  constexpr int kNearLines = 4;
  std::string text;
  std::size_t indent = indent_of(source.text(line));
  for (int earlier = line - 1; earlier > first; --earlier) {
    const std::size_t own = indent_of(source.text(earlier));
    const bool encloses = own < indent && own > 0 && !source.code(earlier).empty();
    if (encloses || line - earlier <= kNearLines) {
      text += fmt::format("{}\n", source.code(earlier));
    }
    indent = encloses ? own : indent;
  }
  return text;
}

}  // namespace

std::vector<std::string_view> c_words_in(std::string_view code) {
  const auto is_in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  std::vector<std::string_view> words;
  for (const auto* at = code.begin(); at != code.end();) {
    const auto* begin = std::find_if(at, code.end(), is_in_word);
    at = std::find_if_not(begin, code.end(), is_in_word);
    if (begin != at) {
      words.emplace_back(begin, at);
    }
  }
  return words;
}

const std::vector<ApproachFinder::Mention>& ApproachFinder::mentions_of(std::string_view name) {
  if (!mentions_.empty()) {
    return mentions_[name];
  }
  for (const auto& [path, file] : lines_) {
    for (const auto& [first, function] : file.functions) {
      for (int line = first + 1; file.is_drivers_own && line <= function.lines.last; ++line) {
        for (const std::string_view word : c_words_in(file.source->code(line))) {
          mentions_[word].push_back({&file, &function, line});
        }
      }
    }
  }
  return mentions_[name];
}

const Approach& ApproachFinder::through_callers(const std::string& function) {
  constexpr int kMostLevels = 3;
  constexpr std::size_t kMostCallsRead = 3;
  const auto [known, is_new] = callers_.try_emplace(function);
  Approach& approach = known->second;
  std::set<std::string_view> callees = {known->first};
  for (int level = 0; is_new && level < kMostLevels; ++level) {
    std::set<Block> calls;
    std::set<Block> callers;
    for (const std::string_view callee : std::exchange(callees, {})) {
      const std::vector<Mention>& mentions = mentions_of(callee);
      for (const auto& [file, caller, line] : mentions) {
        const std::vector<Block> call = file->blocks_in({std::max(line - 2, 1), line});
        const std::vector<Block> whole = file->blocks_in(caller->lines);
        calls.insert(call.begin(), call.end());
        callers.insert(whole.begin(), whole.end());
        callees.insert(caller->name);
        if (level == 0 && mentions.size() <= kMostCallsRead) {
          approach.text += conditions_before(*file->source, line, caller->lines.first);
        }
      }
    }
    add_stage(approach, {calls.begin(), calls.end()});
    add_stage(approach, {callers.begin(), callers.end()});
  }
  return approach;
}

Approach ApproachFinder::find(const coverage::ChangedLine& line) {
  constexpr std::size_t kMostLinesBefore = 8;
  Approach approach{.text = fmt::format("{} {}\n", line.file, line.function)};
  const auto found = lines_.find(line.file);
  const coverage::CodeFile* file = found != lines_.end() ? &found->second : nullptr;
  const coverage::CodeFunction* function =
      file != nullptr ? file->function_at(line.place) : nullptr;
  if (function != nullptr && function->name == line.function) {
    approach.text += conditions_before(*file->source, line.place, function->lines.first);
    for (int earlier = line.place - 1;
         earlier > function->lines.first && approach.stages.size() < kMostLinesBefore; --earlier) {
      add_stage(approach, file->blocks_in({earlier, earlier}));
    }
  }
  for (const coverage::ChangedFunction& changed : patch_.functions) {
    if (changed.name == line.function) {
      add_stage(approach, changed.blocks);
    }
  }
  if (!line.function.empty()) {
    const Approach& callers = through_callers(line.function);
    approach.text += callers.text;
    for (const std::vector<Block>& stage : callers.stages) {
      add_stage(approach, stage);
    }
  }
  return approach;
}

}  // namespace pmusim::hunt
