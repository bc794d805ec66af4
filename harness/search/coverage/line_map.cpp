#include "harness/search/coverage/line_map.h"

#include <algorithm>
#include <filesystem>

#include "harness/drivers/symbols/driver_code.h"

namespace pmusim::coverage {
namespace {

void sort_and_merge(std::vector<Block>& blocks) {
  std::sort(blocks.begin(), blocks.end());
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
}

class LineMapper {
 public:
  LineMapper(const Image& image, symbols::Program& program) : code_(image, program) {}

  LineMap run() {
    std::set<std::filesystem::path> own_folders;
    for (symbols::Unit* unit : code_.units()) {
      own_folders.insert(std::filesystem::path(unit->main_file()).parent_path());
      files_of_unit_.clear();
      for (const symbols::Scopes* scopes : unit->functions()) {
        add_function({unit, scopes});
      }
    }
    for (auto& [path, file] : map_) {
      file.is_drivers_own = own_folders.contains(std::filesystem::path(path).parent_path());
      for (auto& [number, line] : file.lines) {
        sort_and_merge(line.blocks);
      }
    }
    return std::move(map_);
  }

 private:
  CodeFile& file_of(symbols::Unit& unit, const symbols::Position& position) {
    CodeFile*& file = files_of_unit_[position.file];
    if (file == nullptr) {
      const std::string& path = unit.file(position.file);
      file = &map_[path];
      file->source = code_.program().sources().read(path);
    }
    return *file;
  }

  // The link merges sections, so only the source still says which functions these are.
  static bool is_start_up(const CodeFile& file, int declared) {
    const symbols::SourceFile* source = file.source;
    if (source == nullptr) {
      return false;
    }
    const symbols::Lines head = source->statement_at(declared);
    for (int line = head.first; line <= declared; ++line) {
      if (source->has_word(line, "__init") || source->has_word(line, "__exit")) {
        return true;
      }
    }
    return false;
  }

  void add_function(const symbols::Function& function) {
    symbols::Unit& unit = *function.unit;
    for (const symbols::Scope& scope : *function.scopes) {
      CodeFile& file = file_of(unit, scope.declared);
      const int first = scope.declared.line;
      if (file.source != nullptr && !file.functions.contains(first)) {
        file.functions[first] = {std::string(scope.name), file.source->function_from(first)};
      }
    }
    const symbols::Position& declared = function.root().declared;
    const bool starts_up = is_start_up(file_of(unit, declared), declared.line);
    for (const symbols::Row& row : function.rows()) {
      if (row.position.line > 0 && (row.is_statement || !row.code.empty())) {
        add_row(row, file_of(unit, row.position), starts_up);
      }
    }
    for (const symbols::Scope& scope : *function.scopes) {
      for (const symbols::Range& range : scope.ranges) {
        if (scope.called.line > 0 && !range.empty()) {
          add_spot(file_of(unit, scope.called), CodeSpot::Kind::inlined_call, scope.called,
                   range.begin, starts_up);
        }
      }
    }
  }

  bool add_spot(CodeFile& file, CodeSpot::Kind kind, const symbols::Position& position,
                Address address, bool starts_up) {
    const std::optional<symbols::Range> block = code_.block_at(address);
    if (block) {
      const std::span<const Address> marks = code_.image().marks();
      const Block index = std::ranges::lower_bound(marks, block->begin) - marks.begin();
      file.spots.push_back({kind, position.line, position.column, index, spots_++, starts_up});
    }
    return block.has_value();
  }

  void add_row(const symbols::Row& row, CodeFile& file, bool starts_up) {
    const auto kind = row.is_statement ? CodeSpot::Kind::statement : CodeSpot::Kind::instruction;
    if (!add_spot(file, kind, row.position, row.code.begin, starts_up)) {
      return;
    }
    CodeLine& line = file.lines[row.position.line];
    if (row.is_statement && !line.starts_statement) {
      line = {.starts_statement = true};
    }
    if (row.is_statement == line.starts_statement) {
      line.blocks.push_back(file.spots.back().block);
      line.is_start_up = line.is_start_up && starts_up;
    }
  }

  symbols::DriverCode code_;
  LineMap map_;
  std::uint32_t spots_ = 0;
  std::map<std::size_t, CodeFile*> files_of_unit_;
};

}  // namespace

const CodeFunction* CodeFile::function_at(int line) const {
  auto next = functions.upper_bound(line);
  return next != functions.begin() && (--next)->second.lines.contains(line) ? &next->second
                                                                            : nullptr;
}

std::vector<Block> CodeFile::blocks_in(const symbols::Lines& range) const {
  std::vector<Block> blocks;
  for (auto line = lines.lower_bound(range.first); line != lines.end() && line->first <= range.last;
       ++line) {
    blocks.insert(blocks.end(), line->second.blocks.begin(), line->second.blocks.end());
  }
  sort_and_merge(blocks);
  return blocks;
}

LineMap map_lines(Driver& driver) {
  return map_lines(driver.image(), driver.debug_info().program());
}

LineMap map_lines(const Image& image, symbols::Program& program) {
  return LineMapper(image, program).run();
}

}  // namespace pmusim::coverage
