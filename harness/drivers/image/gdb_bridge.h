#pragma once

#include <string_view>

#include "harness/drivers/image/context.h"

// Makes gdb see contexts as a CPU's stack, and stop in them.
namespace pmusim::gdb_bridge {

// The commands that gdb needs for the stops below. Without them, those do nothing.
std::string_view script();

// Where a context stands at a trap, with its registers as the driver's debug information has them.
struct Position {
  Registers registers;
  Address ip = 0;
  Address next_instruction = 0;  // the first of the driver's own that it will run
  Address end_context = 0;
};

Position position_of(Context& context, const Trap& trap);

// Makes backtraces of a context that has yet to run go on at `interrupted`, which must outlive it.
void link(Context& fresh, Position& interrupted);

// gdb stops when image code next gets to this instruction.
void stop_at(Address instruction);
// gdb stops now, as if called from there, and selects the frame that is `level` above that one.
void stop_in(Position position, unsigned level);

}  // namespace pmusim::gdb_bridge
