pmusim_library(image PUBLIC pmusim_support PRIVATE pmusim_toolchain Boost::context)
pmusim_tests(image LIBRARIES pmusim_image pmusim_toolchain)
