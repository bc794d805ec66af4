pmusim_library(exports PUBLIC pmusim_report)
pmusim_embed(pmusim_exports page_files ${CMAKE_CURRENT_SOURCE_DIR}/page *.html *.css *.js)
pmusim_tests(exports LIBRARIES pmusim_exports)
