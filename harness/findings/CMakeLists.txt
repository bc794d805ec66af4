pmusim_library(findings PUBLIC pmusim_support)
pmusim_embed(pmusim_findings finding_files ${PROJECT_SOURCE_DIR}/scenarios/findings
             *.yaml causes/*.cause fixes/*.cocci)
pmusim_tests(findings LIBRARIES pmusim_findings)
