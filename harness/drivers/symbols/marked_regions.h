#pragma once

#include <map>
#include <optional>
#include <vector>

#include "harness/drivers/symbols/driver_code.h"
#include "harness/drivers/symbols/regions.h"

namespace pmusim::symbols {

// A boundary, as it is met in running through its block.
struct Crossing {
  Address boundary = 0;
  std::optional<std::size_t> region;
  // The region's first point in the block, on whichever side of the boundary the compiler has put
  // it; else the boundary.
  Address due = 0;
};

// Straight-line code from one mark to the next. Once the mark is passed, all of it runs.
struct Block {
  Range range;
  std::vector<Crossing> crossings;
};

// Regions, with their boundaries sorted into the blocks that hold them.
struct MarkedRegions {
  MarkedRegions() = default;
  MarkedRegions(const DriverCode& code, Regions found);

  std::vector<Region> regions;
  // For each region: its code, with the other instructions that the compiler has mixed in.
  std::vector<Ranges> extents;
  std::map<Address, Block> blocks;  // by mark
};

}  // namespace pmusim::symbols
