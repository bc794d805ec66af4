pmusim_library(shards PUBLIC pmusim_results)
pmusim_tests(shards LIBRARIES pmusim_shards pmusim_explore)
