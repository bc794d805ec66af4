pmusim_library(patch_review PUBLIC pmusim_review_results PRIVATE pmusim_review pmusim_lines
                                   pmusim_hunt pmusim_profile)
pmusim_embed(pmusim_patch_review library_files ${PROJECT_SOURCE_DIR}/scenarios *.yaml */*.yaml
             */*/*.yaml)
pmusim_tests(patch_review LIBRARIES pmusim_patch_review pmusim_lines pmusim_hunt)
