pmusim_library(records PUBLIC fmt::fmt pmusim_model)
