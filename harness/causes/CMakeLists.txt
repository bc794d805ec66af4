pmusim_library(causes FOLDERS . mechanisms PUBLIC pmusim_shrink pmusim_coverage)
pmusim_embed(pmusim_causes finding_files ${PROJECT_SOURCE_DIR}/scenarios/findings *.yaml)
pmusim_tests(causes LIBRARIES pmusim_causes pmusim_linux_builder pmusim_profile)
