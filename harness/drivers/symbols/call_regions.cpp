#include "harness/drivers/symbols/regions.h"

#include <functional>
#include <set>

#include "harness/drivers/symbols/indirect_calls.h"

namespace pmusim::symbols {
namespace {

bool is_inlined_into(const Scope* scope, std::string_view name) {
  for (; scope != nullptr; scope = scope->parent) {
    if (scope->name == name) {
      return true;
    }
  }
  return false;
}

bool is_later_part(const DriverCode& code, const Scope& scope) {
  if (scope.parent != nullptr) {
    return scope.continues_parent();
  }
  const Symbol* symbol = code.program().symbol_at(scope.ranges.front().begin);
  return symbol != nullptr && symbol->name.find(".part.") != std::string_view::npos;
}

// The entries of an inlined function that the compiler made by copying code, as in peeling a loop.
// Only the line table has them, as statements at the position of the function's name.
std::vector<Address> copied_entries(const Function& function,
                                    std::span<const Scope* const> copies) {
  const Position& declared = copies.front()->declared;
  std::vector<Address> entries;
  for (const Row& row : function.rows()) {
    if (row.is_statement && function.unit->is_same(row.position, declared) &&
        row.code.begin != function.root().ranges.front().begin &&
        std::none_of(copies.begin(), copies.end(),
                     [&](const Scope* copy) { return copy->entry == row.code.begin; })) {
      entries.push_back(row.code.begin);
    }
  }
  return entries;
}

// All statements of a function that a macro defines share one position with its name.
bool is_defined_by_macro(const DriverCode& code, const Function& function, const Scope& scope) {
  const SourceFile* source =
      code.program().sources().read(function.unit->file(scope.declared.file));
  const int line = scope.declared.line;
  return source == nullptr || source->lines_calling(scope.name, {line, line}).empty();
}

std::set<Address> entries_of(const Scope& scope, std::set<Address> copied) {
  if (scope.parent == nullptr) {
    return {scope.ranges.front().begin};
  }
  if (scope.entry) {
    copied.insert(*scope.entry);
  } else if (copied.empty() && !scope.ranges.empty()) {
    copied.insert(std::ranges::min(scope.ranges, {}, &Range::begin).begin);
  }
  return copied;
}

// An entry that is only the lowest address may be the top of a loop. It is then a new call only
// after one of the caller's statements that can lead to the call.
void add_ends_of_guessed_passes(const Function& function, const Scope& scope, Regions& found) {
  const Lines leading{scope.parent->declared.line, scope.called.line};
  for (const Row& row : function.rows()) {
    if (row.is_statement && leading.contains(row.position.line) &&
        function.unit->file(row.position.file) == function.unit->file(scope.called.file)) {
      found.boundaries.push_back({row.code.begin, std::nullopt});
    }
  }
}

// GCC credits the one load of an accessor such as local64_read() to the line that calls it.
Ranges load_credited_to_caller(const DriverCode& code, const Function& function, const Scope& scope,
                               Address entry) {
  const std::optional<Range> block = code.block_at(entry);
  for (const Address point : code.points_in({entry, block ? block->end : entry})) {
    const std::optional<Position> position = function.unit->position_at(point);
    for (const Scope* inlined = &scope; position && inlined->parent != nullptr;
         inlined = inlined->parent) {
      if (function.unit->is_same(*position, inlined->called)) {
        return {{point, point + 1}};
      }
    }
  }
  return {};
}

void add_copies(const DriverCode& code, const Function& function, std::string_view name,
                std::string_view caller, Regions& found) {
  const std::vector<const Scope*> copies = function.scopes_named(name);
  std::vector<std::set<Address>> copied(copies.size());
  if (copies.back()->parent != nullptr && !is_defined_by_macro(code, function, *copies.back())) {
    for (const Address entry : copied_entries(function, copies)) {
      copied[nearest_scope(copies, entry)].insert(entry);
    }
  }
  for (std::size_t index = 0; index < copies.size(); ++index) {
    const Scope& scope = *copies[index];
    if (is_later_part(code, scope)) {
      continue;
    }
    Region region{.code = scope.ranges,
                  .needs_caller = !caller.empty() && !is_inlined_into(scope.parent, caller)};
    if (scope.parent != nullptr && !scope.entry && copied[index].empty()) {
      region.pass_key = static_cast<int>(found.regions.size()) + 1;
      add_ends_of_guessed_passes(function, scope, found);
    }
    const bool has_no_code =
        std::all_of(scope.ranges.begin(), scope.ranges.end(), std::mem_fn(&Range::empty));
    for (const Address entry : entries_of(scope, copied[index])) {
      found.boundaries.push_back({entry, found.regions.size()});
      if (has_no_code) {
        const Ranges load = load_credited_to_caller(code, function, scope, entry);
        region.code.insert(region.code.end(), load.begin(), load.end());
      }
    }
    found.regions.push_back(std::move(region));
  }
}

bool is_code_of(const DriverCode& code, Address address, std::string_view name) {
  Unit* unit = code.program().unit_at(address);
  const Scopes* scopes = unit == nullptr ? nullptr : unit->function_at(address);
  return scopes != nullptr && is_inlined_into(&innermost_scope(*scopes, address), name);
}

}  // namespace

void add_function_regions(const DriverCode& code, std::string_view name, std::string_view caller,
                          Regions& found) {
  for (const Function& function : code.functions_holding(name)) {
    add_copies(code, function, name, caller, found);
  }
}

void add_service_call_regions(const DriverCode& code, std::string_view name,
                              std::string_view caller, Regions& found) {
  const auto is_wanted_service = [&](const Symbol& symbol) {
    return symbol.function() == name && !code.block_at(symbol.range.begin);
  };
  const bool is_service = std::ranges::any_of(code.program().symbols(), is_wanted_service);
  const bool is_function = !found.regions.empty();
  for (const Address mark : code.image().marks()) {
    const Address call = mark - DriverCode::kCallSize;
    const Symbol* callee = code.callee_at(call);
    if (callee == nullptr) {
      continue;
    }
    const std::string_view static_call = static_call_name(*callee);
    const bool is_certain = is_wanted_service(*callee) || static_call == name;
    if (is_certain || (!static_call.empty() && is_service)) {
      found.boundaries.push_back({call, found.regions.size()});
      found.regions.push_back({.code = {{call, mark}},
                               .needs_caller = !is_code_of(code, call, caller),
                               .trampoline = is_certain ? 0 : callee->range.begin,
                               .is_namesake = is_function && static_call == name});
    }
  }
}

void add_member_call_regions(const DriverCode& code, std::string_view name, std::string_view caller,
                             Regions& found) {
  for (const Address mark : code.image().marks()) {
    const std::string member = member_called_before(code, mark);
    const std::string_view rest = std::string_view(member).substr(0, member.size() - name.size());
    if (member.ends_with(name) && (rest.empty() || rest.ends_with('.') || rest.ends_with("->"))) {
      // The call's last byte is where a backtrace has it.
      found.boundaries.push_back({mark - 1, found.regions.size()});
      found.regions.push_back(
          {.code = {{mark - 1, mark}}, .needs_caller = !is_code_of(code, mark - 1, caller)});
    }
  }
}

}  // namespace pmusim::symbols
