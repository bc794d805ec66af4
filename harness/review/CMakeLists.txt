pmusim_library(review PUBLIC pmusim_replay pmusim_c_program)
pmusim_tests(review LIBRARIES pmusim_review)
