pmusim_library(review PUBLIC pmusim_replay)
pmusim_tests(review LIBRARIES pmusim_review)
