pmusim_library(profile PUBLIC pmusim_model pmusim_scenario)
pmusim_embed(pmusim_profile embedded_profiles ${PROJECT_SOURCE_DIR}/model/profiles *.yaml)
pmusim_tests(profile LIBRARIES pmusim_profile)
