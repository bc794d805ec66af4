#include "harness/drivers/symbols/regions.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <set>

#include "harness/support/strings.h"

namespace pmusim::symbols {
namespace {

// Some statements of one function's source.
struct Selection {
  std::string path;
  Lines body;
  std::vector<Lines> statements;
};

// Finds the selected statements in the copies of their function that one Function holds.
class StatementFinder {
 public:
  StatementFinder(const DriverCode& code, const Function& function,
                  std::vector<const Scope*> copies, const Selection& selection, Regions& found)
      : code_(code),
        function_(function),
        copies_(std::move(copies)),
        selection_(selection),
        found_(found) {}

  void find() {
    const std::vector<Row> rows = function_.rows();
    for (const Row& row : rows) {
      if (row.is_statement && is_in(row.position, selection_.body)) {
        add_boundary(row, &row == rows.data());
      }
      if (const Lines* statement = statement_at(row.position); statement && !row.code.empty()) {
        add_code(nearest_scope(copies_, row.code.begin), *statement, row.code);
      }
    }
    add_inlined_code();
    add_missing_starts();
  }

 private:
  bool is_in(const Position& position, const Lines& lines) const {
    return lines.contains(position.line) && function_.unit->file(position.file) == selection_.path;
  }

  const Lines* statement_at(const Position& position) const {
    for (const Lines& statement : selection_.statements) {
      if (is_in(position, statement)) {
        return &statement;
      }
    }
    return nullptr;
  }

  std::size_t region_of(std::size_t copy, const Lines& statement) {
    const auto known = regions_.emplace(std::pair(copy, statement.first), found_.regions.size());
    if (known.second) {
      found_.regions.push_back({.pass_key = statement.first});
    }
    return known.first->second;
  }

  void add_code(std::size_t copy, const Lines& statement, const Range& range) {
    const std::size_t region = region_of(copy, statement);
    found_.regions[region].code.push_back(range);
  }

  // Copies that follow one another mix their instructions, so the last entry is a better guide.
  std::size_t copy_at(Address boundary) const {
    const std::optional<Range> block = code_.block_at(boundary);
    std::size_t copy = nearest_scope(copies_, boundary);
    Address latest = block ? block->begin : boundary;
    for (std::size_t index = 0; index < copies_.size(); ++index) {
      const Address entry = copies_[index]->entry.value_or(0);
      if (latest <= entry && entry <= std::min(boundary, last_entry_)) {
        latest = entry;
        copy = index;
      }
    }
    return copy;
  }

  void add_boundary(const Row& row, bool is_first_row) {
    const bool is_entry =
        is_first_row || function_.unit->is_same(row.position, copies_.front()->declared);
    const Lines* statement = statement_at(row.position);
    if (is_entry) {
      last_entry_ = row.code.begin;
    }
    if (is_entry || statement == nullptr) {
      found_.boundaries.push_back({row.code.begin, std::nullopt});
      return;
    }
    started_.insert(statement->first);
    found_.boundaries.push_back({row.code.begin, region_of(copy_at(row.code.begin), *statement)});
  }

  void add_inlined_code() {
    for (const Scope& scope : *function_.scopes) {
      const auto copy = std::find(copies_.begin(), copies_.end(), scope.parent);
      const Lines* statement = copy == copies_.end() ? nullptr : statement_at(scope.called);
      for (const Range& range : scope.ranges) {
        if (statement != nullptr && !range.empty() && !scope.continues_parent()) {
          add_code(copy - copies_.begin(), *statement, range);
        }
      }
    }
  }

  // The compiler notes no start for a closing brace, and loses some in merging branches.
  void add_missing_starts() {
    for (const auto& [key, region] : regions_) {
      if (!started_.contains(key.second)) {
        for (const Range& range : found_.regions[region].code) {
          found_.boundaries.push_back({range.begin, region});
        }
      }
    }
  }

  const DriverCode& code_;
  const Function& function_;
  std::vector<const Scope*> copies_;
  const Selection& selection_;
  Regions& found_;
  std::map<std::pair<std::size_t, int>, std::size_t> regions_;  // by copy and first line
  std::set<int> started_;
  Address last_entry_ = 0;
};

// The copies of the function that is defined last at or above a line.
std::vector<const Scope*> copies_above(const Function& function, const std::string& path,
                                       int line) {
  std::vector<const Scope*> copies;
  for (const Scope& scope : *function.scopes) {
    const int declared = scope.declared.line;
    const int best = copies.empty() ? 0 : copies.front()->declared.line;
    if (best <= declared && declared <= line && function.unit->file(scope.declared.file) == path) {
      if (declared > best) {
        copies.clear();
      }
      copies.push_back(&scope);
    }
  }
  return copies;
}

struct FileCode {
  std::set<int> lines;         // that have instructions
  std::vector<Function> near;  // the functions with code from the lines asked about
};

FileCode survey(const DriverCode& code, const std::string& path, const Lines& wanted) {
  FileCode file;
  const bool is_main_file = std::any_of(code.units().begin(), code.units().end(),
                                        [&](Unit* unit) { return unit->main_file() == path; });
  for (Unit* unit : code.units()) {
    if (is_main_file && unit->main_file() != path) {
      continue;
    }
    std::set<const Scopes*> seen{nullptr};
    for (const Row& row : unit->rows_in({0, ~Address{0}})) {
      if (unit->file(row.position.file) != path) {
        continue;
      }
      if (!row.code.empty()) {
        file.lines.insert(row.position.line);
      }
      const Scopes* scopes =
          wanted.contains(row.position.line) ? unit->function_at(row.code.begin) : nullptr;
      if (seen.insert(scopes).second) {
        file.near.push_back({unit, scopes});
      }
    }
  }
  return file;
}

std::string no_source(const std::string& path) {
  return fmt::format("the image came without its source file {}", path);
}

using LineFilter = std::vector<int> (SourceFile::*)(std::string_view, const Lines&) const;

std::string add_filtered_regions(const DriverCode& code, std::string_view function,
                                 LineFilter filter, std::string_view snippet, Regions& found) {
  std::string why = fmt::format("no line of {} holds {}", in_quotes(function), in_quotes(snippet));
  for (const Function& holder : code.functions_holding(function)) {
    std::vector<const Scope*> copies = holder.scopes_named(function);
    Selection selection{holder.unit->file(copies.front()->declared.file)};
    const SourceFile* source = code.program().sources().read(selection.path);
    if (source == nullptr) {
      why = no_source(selection.path);
      continue;
    }
    selection.body = source->function_from(copies.front()->declared.line);
    for (const int line : (source->*filter)(snippet, selection.body)) {
      selection.statements.push_back(source->statement_at(line));
      why = fmt::format("{}:{} holds {} but has no code", selection.path, line, in_quotes(snippet));
    }
    StatementFinder(code, holder, std::move(copies), selection, found).find();
  }
  return found.regions.empty() ? why : std::string();
}

}  // namespace

std::string add_text_regions(const DriverCode& code, std::string_view function,
                             std::string_view snippet, Regions& found) {
  return add_filtered_regions(code, function, &SourceFile::lines_holding, snippet, found);
}

std::string add_macro_regions(const DriverCode& code, std::string_view function,
                              std::string_view macro, Regions& found) {
  return add_filtered_regions(code, function, &SourceFile::lines_calling, macro, found);
}

std::string add_line_regions(const DriverCode& code, const std::string& path, int line,
                             Regions& found) {
  const SourceFile* source = code.program().sources().read(path);
  if (source == nullptr) {
    return no_source(path);
  }
  const Lines statement = source->statement_at(line);
  const FileCode file = survey(code, path, source->definition_around(line));
  for (const Function& function : file.near) {
    std::vector<const Scope*> copies = copies_above(function, path, line);
    if (!copies.empty()) {
      const Lines body = source->function_from(copies.front()->declared.line);
      const Selection selection{path, body, {statement}};
      StatementFinder(code, function, std::move(copies), selection, found).find();
    }
  }
  if (!found.regions.empty()) {
    return {};
  }
  if (file.lines.empty()) {
    return fmt::format("{} has no driver code", path);
  }
  const auto nearest = std::min_element(file.lines.begin(), file.lines.end(), [&](int a, int b) {
    return std::abs(a - line) < std::abs(b - line);
  });
  return fmt::format("{}:{} has no code; the nearest line with code is {}", path, line, *nearest);
}

}  // namespace pmusim::symbols
