#include "harness/drivers/symbols/driver_code.h"

#include <array>
#include <cstring>
#include <limits>
#include <set>

namespace pmusim::symbols {
namespace {

constexpr std::uint8_t kCallOpcode = 0xe8;
constexpr std::uint8_t kJumpOpcode = 0xe9;

std::span<const Address> addresses_in(std::span<const Address> ascending, const Range& range) {
  const auto first = std::lower_bound(ascending.begin(), ascending.end(), range.begin);
  return {first, std::lower_bound(first, ascending.end(), range.end)};
}

Address distance_to(const Range& range, Address address) {
  if (range.contains(address)) {
    return 0;
  }
  return address < range.begin ? range.begin - address : address - range.end + 1;
}

}  // namespace

std::vector<Row> Function::rows() const {
  std::vector<Row> all;
  for (const Range& range : root().ranges) {
    const std::vector<Row> some = unit->rows_in(range);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

std::vector<const Scope*> Function::scopes_named(std::string_view name) const {
  std::vector<const Scope*> named;
  for (const Scope& scope : *scopes) {
    if (scope.name == name) {
      named.push_back(&scope);
    }
  }
  return named;
}

std::size_t nearest_scope(std::span<const Scope* const> scopes, Address address) {
  std::size_t nearest = 0;
  Address least = std::numeric_limits<Address>::max();
  for (std::size_t index = 0; index < scopes.size(); ++index) {
    for (const Range& range : scopes[index]->ranges) {
      if (distance_to(range, address) <= least) {
        least = distance_to(range, address);
        nearest = index;
      }
    }
  }
  return nearest;
}

DriverCode::DriverCode(const Image& image, Program& program) : image_(image), program_(program) {
  const auto has_marks = [&](const Range& range) {
    return !addresses_in(image.marks(), range).empty();
  };
  for (Unit& unit : program.units()) {
    if (std::any_of(unit.ranges().begin(), unit.ranges().end(), has_marks)) {
      units_.push_back(&unit);
    }
  }
}

std::vector<Function> DriverCode::functions_holding(std::string_view name) const {
  std::vector<Function> functions;
  for (Unit* unit : units_) {
    for (const Scopes* scopes : unit->functions_holding(name)) {
      functions.push_back({unit, scopes});
    }
  }
  return functions;
}

std::vector<std::string> DriverCode::function_names() const {
  std::set<std::string_view> names;
  for (Unit* unit : units_) {
    names.insert(unit->function_names().begin(), unit->function_names().end());
  }
  return {names.begin(), names.end()};
}

std::optional<Range> DriverCode::block_at(Address address) const {
  const Symbol* symbol = program_.symbol_at(address);
  const auto marks = addresses_in(image_.marks(), symbol == nullptr ? Range{} : symbol->range);
  if (marks.empty()) {
    return std::nullopt;
  }
  const auto next = std::upper_bound(marks.begin() + 1, marks.end(), address);
  return Range{next[-1], next == marks.end() ? symbol->range.end : *next};
}

std::span<const Address> DriverCode::points_in(const Range& range) const {
  return addresses_in(image_.points(), range);
}

const Symbol* DriverCode::callee_at(Address instruction) const {
  return target_at(instruction, kCallOpcode);
}

const Symbol* DriverCode::jump_target_at(Address instruction) const {
  return target_at(instruction, kJumpOpcode);
}

const Symbol* DriverCode::target_at(Address instruction, std::uint8_t opcode) const {
  std::array<std::uint8_t, kCallSize> bytes{};
  if (!image_.read(instruction, bytes.data(), bytes.size()) || bytes[0] != opcode) {
    return nullptr;
  }
  std::int32_t offset = 0;
  std::memcpy(&offset, &bytes[1], sizeof offset);
  const Address target = instruction + kCallSize + offset;
  const Symbol* symbol = program_.symbol_at(target);
  return symbol != nullptr && symbol->range.begin == target ? symbol : nullptr;
}

}  // namespace pmusim::symbols
