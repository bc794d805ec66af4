pmusim_library(triage PUBLIC pmusim_recheck)
pmusim_tests(triage LIBRARIES pmusim_triage)
