#pragma once

#include <string>
#include <vector>

// The words that the readers accept, for the schema. Each function stands beside its table.
namespace pmusim {

std::vector<std::string> driver_names();
std::vector<std::string> step_names();
std::vector<std::string> ioctl_names();  // without PERF_EVENT_IOC_
std::vector<std::string> errno_names();
std::vector<std::string> sample_names();
std::vector<std::string> attribute_names();
std::vector<std::string> start_names();
std::vector<std::string> drain_names();

// In these, capitals stand for what the user fills in: "rdmsr NAME", "page.FIELD".
std::vector<std::string> anchor_point_forms();
std::vector<std::string> event_subject_forms();
std::vector<std::string> machine_subject_forms();

}  // namespace pmusim
