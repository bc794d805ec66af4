#include "harness/drivers/symbols/indirect_calls.h"

#include <array>
#include <cctype>

#include "harness/support/strings.h"

namespace pmusim::symbols {
namespace {

// From the opcode on, by the ModR/M and SIB bytes (Intel SDM volume 2, section 2.1.5).
std::size_t length_with_operand(std::uint8_t modrm, std::uint8_t sib) {
  const unsigned mode = modrm >> 6;
  const bool has_sib = mode != 3 && (modrm & 7) == 4;
  const bool has_no_base = mode == 0 && ((has_sib ? sib : modrm) & 7) == 5;
  const std::size_t displacement = mode == 2 || has_no_base ? 4 : mode == 1 ? 1 : 0;
  return 2 + (has_sib ? 1 : 0) + displacement;
}

// CALL r/m64 is FF /2. Code cannot be decoded backwards for certain, so the source has to agree.
bool may_follow_indirect_call(const DriverCode& code, Address mark) {
  constexpr std::size_t kLongest = 7;
  std::array<std::uint8_t, kLongest + 1> bytes{};
  if (!code.image().read(mark - kLongest, bytes.data(), bytes.size())) {
    return false;
  }
  for (std::size_t start = 0; start + 2 <= kLongest; ++start) {
    if (bytes[start] == 0xff && (bytes[start + 1] >> 3 & 7) == 2 &&
        start + length_with_operand(bytes[start + 1], bytes[start + 2]) == kLongest) {
      return code.callee_at(mark - DriverCode::kCallSize) == nullptr;
    }
  }
  return false;
}

// The "a->b.c" that the text ends with; empty if it ends with no member.
std::string_view member_at_end(std::string_view text) {
  std::size_t start = text.size();
  while (start > 0) {
    const auto last = static_cast<unsigned char>(text[start - 1]);
    if (text.substr(0, start).ends_with("->")) {
      start -= 2;
    } else if (std::isalnum(last) != 0 || last == '_' || last == '.') {
      --start;
    } else {
      break;
    }
  }
  const std::string_view member = text.substr(start);
  return member.find_first_of(".>") == std::string_view::npos ? "" : member;
}

// Of the line's calls through members, the first that opens at or after the column, or else the
// last.
std::string_view member_called_in(std::string_view line, std::size_t column) {
  std::string_view found;
  for (std::size_t open = line.find('('); open != std::string_view::npos;
       open = line.find('(', open + 1)) {
    if (const std::string_view member = member_at_end(trimmed(line.substr(0, open)));
        !member.empty()) {
      found = member;
      if (open + 1 >= column) {
        break;
      }
    }
  }
  // As in `pmu_of(event)->read`.
  return found.substr(std::min(found.find_first_not_of("->."), found.size()));
}

}  // namespace

std::string_view static_call_name(const Symbol& symbol) {
  constexpr std::string_view kTrampolinePrefix = "__SCT__";
  return symbol.name.starts_with(kTrampolinePrefix) ? symbol.name.substr(kTrampolinePrefix.size())
                                                    : "";
}

std::string member_called_before(const DriverCode& code, Address mark) {
  Unit* unit = may_follow_indirect_call(code, mark) ? code.program().unit_at(mark - 1) : nullptr;
  const std::optional<Position> position =
      unit != nullptr ? unit->position_at(mark - 1) : std::nullopt;
  const SourceFile* source =
      position ? code.program().sources().read(unit->file(position->file)) : nullptr;
  return source == nullptr
             ? ""
             : std::string(member_called_in(source->text(position->line), position->column));
}

std::vector<std::string> names_of_indirect_call(const DriverCode& code, Address caller,
                                                Address callee) {
  const Address mark = caller + 1;
  if (!code.block_at(caller)) {
    return {};
  }
  const Symbol* direct = code.callee_at(mark - DriverCode::kCallSize);
  const std::string name =
      direct != nullptr ? std::string(static_call_name(*direct)) : member_called_before(code, mark);
  if (name.empty()) {
    return {};
  }
  std::vector<std::string> names = {name};
  if (code.block_at(callee)) {
    names.emplace_back(code.program().symbol_at(callee)->function());
  }
  return names;
}

}  // namespace pmusim::symbols
