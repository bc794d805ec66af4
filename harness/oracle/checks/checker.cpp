#include "harness/oracle/checks/checker.h"

namespace pmusim {

Checker::Checker(const std::vector<record::EventFacts>& facts, unsigned cpus,
                 const AllowanceSet& strict)
    : facts_(&facts), witness_{.allowances = Allowances(strict)}, matcher_(cpus) {
  std::get<checks::SampleFields>(checks_).set_cpus(cpus);
  std::get<checks::Throttle>(checks_).set_cpus(cpus);
  grow();
}

void Checker::grow() {
  witness_.facts = *facts_;
  const auto grow_one = [this](auto& check) {
    if constexpr (requires { check.grow(0); }) {
      check.grow(facts_->size());
    }
  };
  grow_one(witness_.samples);
  grow_one(matcher_);
  std::apply([&](auto&... check) { (grow_one(check), ...); }, checks_);
}

template <typename Record>
void Checker::dispatch(const Record& record) {
  if constexpr (std::is_same_v<Record, record::StepBegan>) {
    witness_.now.step = record.number;
  }
  checks::MatchListener& listener = *this;
  if constexpr (requires { matcher_.on(witness_, record, listener); }) {
    matcher_.on(witness_, record, listener);
  }
  const auto offer = [&](auto& check) {
    if constexpr (requires { check.on(witness_, record); }) {
      check.on(witness_, record);
    }
  };
  std::apply([&](auto&... check) { (offer(check), ...); }, checks_);
  if constexpr (requires { witness_.samples.on(record); }) {
    witness_.samples.on(record);
  }
}

void Checker::take(const record::Stamp& stamp, const record::Record& record) {
  if (witness_.facts.size() != facts_->size()) {
    grow();
  }
  witness_.now.stamp = stamp;
  ++witness_.now.record;
  std::visit([this](const auto& alternative) { this->dispatch(alternative); }, record);
}

void Checker::matched(const record::Sampled& sample, const checks::Cause& cause) {
  std::get<checks::SampleFields>(checks_).matched(witness_, sample, cause);
  checks::BranchStack::matched(witness_, sample, cause);
}

void Checker::unmatched(const record::Sampled& sample) {
  std::get<checks::NoPhantom>(checks_).unmatched(witness_, sample);
}

void Checker::excused(const checks::Cause& cause) {
  std::get<checks::NoLost>(checks_).excused(cause);
}

void Checker::abandoned(const checks::Cause& cause) {
  std::get<checks::NoLost>(checks_).abandoned(witness_, cause);
}

}  // namespace pmusim
