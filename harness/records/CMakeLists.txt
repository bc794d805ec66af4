pmusim_library(records PUBLIC fmt::fmt)
