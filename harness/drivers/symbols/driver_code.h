#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/drivers/symbols/program.h"

namespace pmusim::symbols {

// A function that has code of its own, with all that is inlined into it.
struct Function {
  Unit* unit;
  const Scopes* scopes;

  const Scope& root() const { return scopes->front(); }
  std::vector<Row> rows() const;
  std::vector<const Scope*> scopes_named(std::string_view name) const;
};

// The scope that holds the address, or else lies closest to it; of equals, the innermost.
std::size_t nearest_scope(std::span<const Scope* const> scopes, Address address);

// The part of an image that has marks, and so can hold an anchor.
class DriverCode {
 public:
  static constexpr Address kCallSize = 5;

  DriverCode(const Image& image, Program& program);

  const Image& image() const { return image_; }
  Program& program() const { return program_; }
  const std::vector<Unit*>& units() const { return units_; }
  std::vector<Function> functions_holding(std::string_view name) const;
  std::vector<std::string> function_names() const;

  // From the mark that leads to an address up to the next mark.
  std::optional<Range> block_at(Address address) const;
  std::span<const Address> points_in(const Range& range) const;

  // Where the instruction leads, if it is a direct call, or jump, to the start of a symbol.
  const Symbol* callee_at(Address instruction) const;
  const Symbol* jump_target_at(Address instruction) const;

 private:
  const Symbol* target_at(Address instruction, std::uint8_t opcode) const;

  const Image& image_;
  Program& program_;
  std::vector<Unit*> units_;
};

}  // namespace pmusim::symbols
