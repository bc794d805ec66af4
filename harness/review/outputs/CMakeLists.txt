pmusim_library(review_outputs PUBLIC pmusim_review_results pmusim_review)
pmusim_embed(pmusim_review_outputs review_page_files ${CMAKE_CURRENT_SOURCE_DIR}/page *.html *.css)
pmusim_tests(review_outputs LIBRARIES pmusim_review_outputs)
