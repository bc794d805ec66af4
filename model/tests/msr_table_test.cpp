#include "model/core/msr_table.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace pmusim::model {
namespace {

struct Boxes {
  unsigned counters = 2;
};

using Table = MsrTable<Boxes, int>;

Boxes two_counters(const Profile& /*profile*/, const CoreType& /*type*/) {
  return {};
}

constexpr Field kFields[] = {{"event", 7, 0}, {"EN", 22}};
constexpr Table::Entry kRow = {.at = {0x700, 6, 2},
                               .alias_of = MsrRow{0x100, 6},
                               .names = "BOX@_CTL# MSR_BOX@_CTL#",
                               .row_name = "MSR_BOX_CTL",
                               .about = "Select # of box @",
                               .per_box = &Boxes::counters,
                               .fields = by_name<kFields>,
                               .exists = [](const Boxes&, unsigned index) { return index < 4; },
                               .rule = 7};

TEST(MsrTable, OneEntryGivesDispatchNamesAndFields) {
  const Table table({&kRow, 1}, two_counters);
  EXPECT_EQ(table.find(0x706).index, 3U);
  EXPECT_EQ(table.find(0x706).msr->rule, 7);
  EXPECT_FALSE(table.find(0x707));
  EXPECT_FALSE(table.find(0));
  EXPECT_FALSE(table.find(0x708).exists({}));
  EXPECT_EQ(table.fields({}, {}, 0x706, 0x4000c0), "event=0xc0 EN");

  const std::vector<MsrInfo> list = table.describe({}, {}, table.addresses());
  ASSERT_EQ(list.size(), 4U);
  EXPECT_THAT(list[0].other_names, testing::ElementsAre("MSR_BOX0_CTL0", "MSR_BOX_CTL"));
  EXPECT_THAT(list[2],
              testing::FieldsAre(0x704U, "BOX1_CTL0", testing::ElementsAre("MSR_BOX1_CTL0"),
                                 "Select 0 of box 1", 0x102U));
}

TEST(MsrTable, RefusesAnAddressThatIsDeclaredTwice) {
  const Table::Entry entries[] = {kRow, {.at = {0x70a}}};
  EXPECT_THROW(Table(entries, two_counters), std::logic_error);
}

}  // namespace
}  // namespace pmusim::model
