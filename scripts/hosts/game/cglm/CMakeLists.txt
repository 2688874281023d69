# The game's own cglm, from the folder CGLM.
add_library(cglm_headers INTERFACE)
target_include_directories(cglm_headers INTERFACE ${CGLM}/include)
