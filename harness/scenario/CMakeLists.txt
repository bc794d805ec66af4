pmusim_library(scenario PUBLIC pmusim_support)
pmusim_tests(scenario LIBRARIES pmusim_scenario)
pmusim_embed(pmusim_scenario embedded_format_files ${CMAKE_CURRENT_SOURCE_DIR} schema.yaml
             templates/*.yaml)
