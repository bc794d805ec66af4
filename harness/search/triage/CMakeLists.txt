pmusim_library(triage FOLDERS . mechanisms PUBLIC pmusim_shrink pmusim_coverage)
pmusim_embed(pmusim_triage finding_files ${PROJECT_SOURCE_DIR}/scenarios/findings *.yaml)
pmusim_tests(triage LIBRARIES pmusim_triage pmusim_kernels pmusim_profile)
