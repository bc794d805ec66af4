pmusim_library(run FOLDERS . schedules PUBLIC pmusim_machine pmusim_checks pmusim_kernels pmusim_findings
               PRIVATE pmusim_c_builder pmusim_oracle)
pmusim_tests(run LIBRARIES pmusim_run pmusim_c_builder pmusim_profile fmt::fmt)
