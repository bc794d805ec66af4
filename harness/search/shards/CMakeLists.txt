pmusim_library(shards PUBLIC pmusim_explore)
