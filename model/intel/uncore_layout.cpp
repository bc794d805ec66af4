#include "model/intel/uncore_layout.h"

#include <algorithm>
#include <cctype>

#include "model/core/bits.h"

// Addresses, widths and device ids are those that Linux's uncore driver uses. Assumption: there are
// two boxes of a kind, where the driver lets the hardware say how many.
namespace pmusim::model::intel {
namespace {

constexpr BoxControl kServerControl{.freeze = 0x100, .clear_selects = 1, .clear_counters = 2};
constexpr BoxControl kDiscoveredControl{
    .freeze = 1, .clear_selects = 0x100, .clear_counters = 0x200};
constexpr BoxControl kClientControl{.freeze = 1, .clear_selects = 2, .clear_counters = 4};

// Offsets from a box's base. A `control` or `fixed_select` of kAbsent stands for none.
struct BoxShape {
  static constexpr std::uint32_t kAbsent = ~0U;

  std::uint32_t control = kAbsent;
  std::uint32_t select = 0;
  std::uint32_t counter = 0;
  unsigned counters = 4;
  unsigned select_step = 1;
  unsigned width = 48;
  std::uint32_t fixed_select = kAbsent;
  std::uint32_t fixed_counter = 0;
};

class LayoutBuilder {
 public:
  using Kind = BoxRegister::Kind;

  void constant(std::uint32_t address, std::uint64_t value) {
    layout.registers[on_die(style.die, address)] = {Kind::constant, value};
  }

  // Assumption: a die's devices are on the bus with its number.
  std::uint32_t device(unsigned slot, unsigned function, std::uint32_t id) {
    constexpr std::uint32_t kIntel = 0x8086;
    const std::uint32_t base = kPciSpace + (style.die << 20 | slot << 15 | function << 12);
    constant(base, id << 16 | kIntel);
    return base;
  }

  // The device that says which die its bus is of: by a node's id, and a map of such ids.
  void bus_owner(std::uint32_t id) {
    constexpr std::uint32_t kEachNodeAsItself = 076543210;
    const std::uint32_t base = device(0, 0, id);
    constant(base + 0xc0, style.die);
    constant(base + 0xd4, kEachNodeAsItself);
  }

  void box(std::string_view kind, unsigned number, std::uint32_t base, const BoxShape& shape) {
    const unsigned position = add(kind, number, base, shape.counters);
    const bool is_msr = base < kPciSpace;
    if (shape.control != BoxShape::kAbsent) {
      pair(base + shape.control, {Kind::control, position}, false);
    }
    const auto add_counter = [&](unsigned index, std::uint32_t select, std::uint32_t counter) {
      const std::uint64_t of = layout.counters.size();
      layout.counters.push_back(
          {{Unit::box, static_cast<std::uint8_t>(index),
            static_cast<std::uint16_t>(style.die * kBoxIds + layout.boxes[position].id)},
           position,
           shape.width});
      pair(base + select, {Kind::select, of}, shape.select_step == 8);
      pair(base + counter, {Kind::counter, of}, !is_msr);
    };
    for (unsigned index = 0; index < shape.counters; ++index) {
      add_counter(index, shape.select + index * shape.select_step,
                  shape.counter + index * (is_msr ? 1 : 8));
    }
    if (shape.fixed_select != BoxShape::kAbsent) {
      add_counter(kFirstFixed, shape.fixed_select, shape.fixed_counter);
    }
  }

  // Assumption: where there are several dies, link N of each leads to link N of the next.
  void upi_link(unsigned number, std::uint32_t base, const BoxShape& shape) {
    box("upi", number, base, shape);
    if (dies > 1) {
      constant(base + 0x120, bit(4));  // it is up
      constant(base + 0x94, (style.die + 1) % dies << 16 | number << 8);
    }
  }

  // Rows of free-running counters: their first address, and how many follow each other.
  void free_box(std::string_view kind, unsigned number, unsigned width,
                const std::vector<std::pair<std::uint32_t, unsigned>>& rows) {
    const unsigned position = add(kind, number, 0, 0);
    for (unsigned row = 0; row < rows.size(); ++row) {
      const auto [first, count] = rows[row];
      for (unsigned index = 0; index < count; ++index) {
        pair(first + index * (first < kPciSpace ? 1 : 8),
             {Kind::free_counter, layout.free_counters.size()}, first >= kPciSpace);
        layout.free_counters.push_back(
            {position, static_cast<std::uint8_t>((row + 1) << 4 | index), width});
      }
    }
  }

  UncoreLayout layout;
  Box style;  // of the boxes that are added next
  unsigned dies = 1;

 private:
  unsigned add(std::string_view kind, unsigned number, std::uint32_t base, unsigned counters) {
    Box& box = layout.boxes.emplace_back(style);
    box.id = (std::ranges::find(kBoxKinds, kind) - kBoxKinds.begin()) * kBoxesOfAKind + number;
    box.window = base < kPciSpace ? 0 : base;
    box.counters = counters;
    return layout.boxes.size() - 1;
  }

  void pair(std::uint32_t address, BoxRegister lower, bool has_upper) {
    layout.registers[on_die(style.die, address)] = lower;
    if (has_upper) {
      layout.registers[address + 4] = {lower.kind, lower.of, true};
    }
  }
};

void add_skylake_x_die(LayoutBuilder& the) {
  the.style.control = kServerControl;
  the.bus_owner(0x2014);
  // Assumption: beyond its 28 bits for the CHAs, the register has one that is set.
  the.constant(the.device(30, 3, 0x2083) + 0x9c, bit(31) | 0x3);
  // The buses of the IIO stacks, of which the fourth has the UPI links.
  the.constant(0x300, bit(63) | 0xd7ae003a1700 | the.style.die << 24);
  the.box("ubox", 0, 0x700,
          {.select = 5, .counter = 9, .counters = 2, .fixed_select = 3, .fixed_counter = 4});
  the.box("pcu", 0, 0x710, {.control = 0, .select = 1, .counter = 7});
  the.constant(0x715, 0);
  for (unsigned number = 0; number < 2; ++number) {
    const std::uint32_t cha = 0xe00 + number * 0x10;
    the.box("cha", number, cha, {.control = 0, .select = 1, .counter = 8});
    the.constant(cha + 5, 0);  // its filters
    the.constant(cha + 6, 0);
    the.box("imc", number, the.device(10, 2 + 4 * number, 0x2042 + 4 * number),
            {0xf4, 0xd8, 0xa0, 4, 4, 48, 0xf0, 0xd0});
    the.box("m2m", number, the.device(8 + number, 0, 0x2066), {0x258, 0x228, 0x200, 4, 8});
    the.upi_link(number, the.device(14 + number, 0, 0x2058), {0x378, 0x350, 0x318, 4, 8});
  }
  for (unsigned number = 0; number < 6; ++number) {
    const std::uint32_t stack = 0xa40 + number * 0x20;
    const std::uint32_t ports = 0xb00 + number * 0x10;
    the.box("iio", number, stack, {.control = 0, .select = 8, .counter = 1});
    the.box("irp", number, stack + 0x18, {.control = 0, .select = 3, .counter = 1, .counters = 2});
    the.free_box("iio_free_running", number, 36, {{stack + 5, 1}, {ports, 8}, {ports + 8, 8}});
  }
}

// A table in memory, which a PCI device points to, lists most boxes.
void add_sapphire_rapids_die(LayoutBuilder& the) {
  const std::uint32_t table = 0x90000000 + (the.style.die << 16);
  const std::uint32_t controllers = 0x91000000 + (the.style.die << 24);
  constexpr unsigned kWordsOfAnEntry = 4;
  the.style.control = kDiscoveredControl;
  the.style.has_enable_bit = false;
  unsigned entries = 0;
  const auto put_entry = [&](unsigned entry, const std::array<std::uint64_t, 3>& words) {
    for (unsigned half = 0; half < 2 * words.size(); ++half) {
      the.constant(table + 8 * kWordsOfAnEntry * entry + 4 * half,
                   field(words.at(half / 2) >> 32 * (half % 2), 31, 0));
    }
  };
  const auto listed = [&](std::string_view kind, std::uint64_t type, unsigned number,
                          std::uint32_t base, const BoxShape& shape) {
    the.box(kind, number, base, shape);
    const std::uint64_t access = base < kPciSpace ? 0 : base < kPciSpaceEnd ? 2 : 1;
    put_entry(++entries,
              {access << 62 | (shape.counter - shape.control) << 24 | shape.width << 16 |
                   (shape.select - shape.control) << 8 | shape.counters,
               base + shape.control - (access == 2 ? kPciSpace : 0), number << 16 | type});
  };
  // Assumption: a package that has not booted comes last, and lists the boxes of the one before.
  the.layout.registers.erase(the.layout.unbooted_device);
  for (const unsigned slot : {0, 31}) {
    const std::uint32_t discovery = the.device(slot, 1, 0x09a7);
    the.constant(discovery + 0x10, table);
    the.constant(discovery + 0x100, 0x10023);  // a vendor's capability, which...
    the.constant(discovery + 0x108, 1);        // ...is that of the counters
    the.layout.unbooted_device = discovery;
  }
  the.bus_owner(0x3250);
  the.constant(the.device(0, 2, 0x3251) + 0xd0, controllers >> 23);
  the.constant(0x2ffe, 2);  // CHAs
  listed("pcu", 4, 0, 0x2fc0, {.control = 0, .select = 2, .counter = 8});
  for (unsigned number = 0; number < 2; ++number) {
    const std::uint32_t step = number * 0x10;
    listed("cha", 0, number, 0x2000 + step, {.control = 0, .select = 2, .counter = 8});
    the.constant(0x200e + step, 0);  // its filter
    listed("iio", 1, number, 0x3000 + step, {.control = 0, .select = 2, .counter = 8});
    listed("imc", 6, number, controllers + 0x22800 + number * 0x8000,
           {0, 0x40, 8, 4, 4, 48, 0x54, 0x38});
    listed("m2m", 7, number, the.device(12 + number, 0, 0x324a), {0x438, 0x468, 0x440, 4, 8});
    the.upi_link(number, the.device(1 + number, 1, 0x3241), {0x318, 0x350, 0x320, 4, 8});
    the.free_box("iio_free_running", number, 48,
                 {{0x340e + step, 1}, {0x3800 + step, 8}, {0x3808 + step, 8}});
  }
  the.free_box("imc_free_running", 0, 48, {{controllers + 0x22b0, 1}, {controllers + 0x2318, 2}});
  put_entry(0, {entries << 16 | kWordsOfAnEntry << 8, 0x2ff0, 0});
}

void add_alder_lake_die(LayoutBuilder& the) {
  constexpr std::uint32_t kControllers = 0xfedc0000;
  the.style.has_global_enable = true;
  the.layout.registers[0x2ff0] = {BoxRegister::Kind::global};
  the.constant(0x396, 2);  // C-boxes
  the.constant(the.device(0, 0, 0x4660) + 0x48, kControllers | 1);
  the.box("clock", 0, 0x2fde, {.counters = 0, .fixed_select = 0, .fixed_counter = 1});
  for (unsigned number = 0; number < 2; ++number) {
    the.box("cbox", number, 0x2000 + number * 8, {.counter = 2, .counters = 2, .width = 44});
    the.box("arb", number, 0x2fd0 + number * 8, {.counter = 2, .counters = 2, .width = 44});
  }
  the.style = {.control = kClientControl, .has_enable_bit = false};
  for (unsigned number = 0; number < 2; ++number) {
    const std::uint32_t base = kControllers + number * 0x10000 + 0xd800;
    the.box("imc", number, base + 0x100, {0xc4, 0xd0, 0xe8, 5, 4, 64});
    the.free_box("imc_free_running", number, 64,
                 {{base + 0x40, 1}, {base + 0x58, 1}, {base + 0xa0, 1}});
  }
}

template <void (*kAddDie)(LayoutBuilder&)>
const UncoreLayout* layout_of(unsigned dies) {
  static std::array<std::optional<UncoreLayout>, kMaxDies> known;
  std::optional<UncoreLayout>& layout = known.at(dies - 1);
  if (!layout) {
    LayoutBuilder the;
    the.dies = dies;
    for (unsigned die = 0; die < dies; ++die) {
      the.style = {.die = die};
      kAddDie(the);
    }
    layout = std::move(the.layout);
  }
  return &*layout;
}

}  // namespace

const Box* UncoreLayout::box_named(std::string_view name, unsigned die) const {
  const auto found = std::ranges::find_if(boxes, [&](const Box& box) {
    return box.die == die && (name == box.kind() ||
                              name == std::string(box.kind()) + '_' + std::to_string(box.number()));
  });
  return found != boxes.end() ? &*found : nullptr;
}

std::optional<unsigned> UncoreLayout::free_counter(const Box& box, std::uint64_t config) const {
  const auto found = std::ranges::find_if(free_counters, [&](const FreeBoxCounter& counter) {
    return boxes[counter.box].id == box.id && config == (counter.umask << 8U | 0xffU);
  });
  return found != free_counters.end() ? std::optional(found - free_counters.begin()) : std::nullopt;
}

std::string UncoreLayout::name_of(std::uint32_t address) const {
  using Kind = BoxRegister::Kind;
  const auto found = registers.find(address);
  if (found == registers.end() || found->second.kind == Kind::constant) {
    return "";
  }
  const auto [kind, of, is_upper] = found->second;
  const char* half = is_upper ? "_HIGH" : "";
  if (kind == Kind::global) {
    return "UNC_GLOBAL_CTL";
  }
  if (kind == Kind::control) {
    return box_name(boxes[of].id) + "_BOX_CTL";
  }
  if (kind == Kind::free_counter) {
    return box_name(boxes[free_counters[of].box].id) + '_' +
           std::to_string(free_counters[of].umask >> 4) + '_' +
           std::to_string(free_counters[of].umask & 0xf) + half;
  }
  const CounterId id = counters[of].id;
  const std::string role = kind == Kind::select ? "CTL" : "CTR";
  return box_name(id.instance) +
         (id.index == kFirstFixed ? "_FIXED_" + role : '_' + role + std::to_string(id.index)) +
         half;
}

const UncoreLayout* uncore_layout(const Profile& profile) {
  constexpr std::uint32_t kFamilyAndModel = 0x0fff0ff0;
  if (profile.vendor != Vendor::intel) {
    return nullptr;
  }
  switch (listed_cpuid(profile.core_types.front(), 1)[0] & kFamilyAndModel) {
    case 0x50650:
      return layout_of<add_skylake_x_die>(profile.dies);
    case 0x806f0:
      return layout_of<add_sapphire_rapids_die>(profile.dies);
    case 0x90670:
      return layout_of<add_alder_lake_die>(profile.dies);
    default:
      return nullptr;
  }
}

// Each box has signals of its own, so that an event in the wrong box counts nothing.
Selector box_selector(const Box& box, std::uint64_t config) {
  const std::uint64_t extension =
      field(config, 39, 32) ^ field(config, 47, 40) ^ field(config, 55, 48) ^ field(config, 63, 56);
  return {.signal = {Unit::box, static_cast<std::uint32_t>(std::uint64_t{box.id} << 24 |
                                                           extension << 16 | field(config, 15, 0))},
          .user = true,
          .kernel = true,
          .invert = has_bit(config, 23),
          .edge = has_bit(config, 18),
          .count_mask = static_cast<std::uint8_t>(field(config, 31, 24))};
}

std::string box_name(std::uint16_t instance) {
  const unsigned id = instance % kBoxIds;
  std::string name(kBoxKinds.at(id / kBoxesOfAKind));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  const unsigned die = instance / kBoxIds;
  return (die != 0 ? "DIE" + std::to_string(die) + '.' : "") + name +
         std::to_string(id % kBoxesOfAKind);
}

}  // namespace pmusim::model::intel
