#include "harness/drivers/symbols/marked_regions.h"

namespace pmusim::symbols {
namespace {

// A crossing that repeats the one before it changes nothing.
void drop_repeats(std::vector<Crossing>& crossings, const std::vector<Region>& regions) {
  const auto repeats = [&](const Crossing& a, const Crossing& b) {
    return a.region == b.region && (!a.region || regions[*a.region].pass_key != 0);
  };
  crossings.erase(std::unique(crossings.begin(), crossings.end(), repeats), crossings.end());
}

// The block, cut at each start of the region but the first: one piece for each pass.
Ranges passes_through(const Block& block, std::size_t region) {
  Ranges pieces;
  for (const Crossing& crossing : block.crossings) {
    if (crossing.region != region) {
      continue;
    }
    if (pieces.empty()) {
      pieces.push_back(block.range);
    } else {
      pieces.back().end = crossing.boundary;
      pieces.push_back({crossing.boundary, block.range.end});
    }
  }
  return pieces;
}

void set_due_addresses(const DriverCode& code, Block& block, const std::vector<Region>& regions) {
  std::map<std::size_t, std::size_t> passes;
  for (Crossing& crossing : block.crossings) {
    if (!crossing.region) {
      continue;
    }
    const auto points =
        code.points_in(passes_through(block, *crossing.region)[passes[*crossing.region]++]);
    const auto first = std::find_if(points.begin(), points.end(), [&](Address point) {
      return contains(regions[*crossing.region].code, point);
    });
    crossing.due = first == points.end() ? crossing.boundary : *first;
  }
}

// The end of the last thing in a piece of a block that the region does and an interrupt can tell:
// a point, or the call or jump that ends the block.
Address end_of_effects(const DriverCode& code, const Region& region, const Range& piece,
                       const Range& block) {
  if (piece.end == block.end && contains(region.code, block.end - 1)) {
    return block.end;
  }
  Address end = piece.begin;
  for (const Address point : code.points_in(piece)) {
    end = contains(region.code, point) ? point : end;
  }
  return end;
}

// The blocks that hold some of the code, by mark.
std::map<Address, Range> blocks_of(const DriverCode& code, const Ranges& ranges) {
  std::map<Address, Range> blocks;
  for (const Range& range : ranges) {
    for (Address next = range.begin; next < range.end;) {
      const std::optional<Range> block = code.block_at(next);
      if (!block) {
        break;
      }
      blocks.emplace(block->begin, *block);
      next = std::max(block->end, next + 1);
    }
  }
  return blocks;
}

Ranges extent_of(const DriverCode& code, const MarkedRegions& marked, std::size_t index) {
  const Region& region = marked.regions[index];
  Ranges extent = region.code;
  for (const auto& [mark, range] : blocks_of(code, region.code)) {
    const auto block = marked.blocks.find(mark);
    Ranges pieces;
    if (block != marked.blocks.end()) {
      pieces = passes_through(block->second, index);
      auto piece = pieces.begin();
      for (const Crossing& crossing : block->second.crossings) {
        if (crossing.region == index) {
          (piece++)->begin = std::min(crossing.due, crossing.boundary);
        }
      }
    }
    for (const Range& piece : pieces.empty() ? Ranges{range} : pieces) {
      extent.push_back({piece.begin, end_of_effects(code, region, piece, range)});
    }
  }
  return extent;
}

}  // namespace

MarkedRegions::MarkedRegions(const DriverCode& code, Regions found)
    : regions(std::move(found.regions)) {
  std::stable_sort(found.boundaries.begin(), found.boundaries.end(),
                   [](const Boundary& a, const Boundary& b) { return a.address < b.address; });
  for (const Boundary& boundary : found.boundaries) {
    if (const std::optional<Range> range = code.block_at(boundary.address)) {
      Block& block = blocks.try_emplace(range->begin, Block{*range}).first->second;
      block.crossings.push_back({boundary.address, boundary.region});
    }
  }
  for (auto& entry : blocks) {
    drop_repeats(entry.second.crossings, regions);
    set_due_addresses(code, entry.second, regions);
  }
  for (std::size_t index = 0; index < regions.size(); ++index) {
    extents.push_back(extent_of(code, *this, index));
  }
}

}  // namespace pmusim::symbols
