#pragma once

#include "harness/oracle/checks/violation.h"

// The checks that a single record decides.
namespace pmusim::checks {

struct TimeExact {
  static void on(Witness& witness, const record::TimeRead& time);
};

struct HeadMonotonic {
  static void on(Witness& witness, const record::HeadStored& store);
};

struct UserRead {
  static void on(Witness& witness, const record::ValueRead& read);
};

// no-warn, no-crash, no-hang, no-unknown-nmi, no-leak and no-race.
struct NoTrouble {
  static void on(Witness& witness, const record::Trouble& trouble);
};

// no-uninit and no-disclosure.
struct NoExposure {
  static void on(Witness& witness, const record::Exposed& exposed);
  static void on(Witness& witness, const record::RegisterAccess& access);
};

struct Inheritance {
  static void on(Witness& witness, const record::Misinherited& wrong);
};

struct RecordFormat {
  static void on(Witness& witness, const record::Malformed& malformed);
};

struct Expect {
  static void on(Witness& witness, const record::Unexpected& unexpected);
};

}  // namespace pmusim::checks
