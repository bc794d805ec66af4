pmusim_library(results PUBLIC pmusim_report pmusim_triage)
pmusim_tests(results LIBRARIES pmusim_results)
