pmusim_library(replay PUBLIC pmusim_exports)
