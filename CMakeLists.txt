# The headers alone, for add_subdirectory and FetchContent. Meson builds the suite and does the installing.
cmake_minimum_required(VERSION 3.16...3.25)
project(rigcoat LANGUAGES CXX)

include("${PROJECT_SOURCE_DIR}/packaging/rigcoatGlm.cmake")
if(NOT rigcoat_GLM)
  message(FATAL_ERROR "${rigcoat_NO_GLM}")
endif()

add_library(rigcoat INTERFACE)
add_library(rigcoat::rigcoat ALIAS rigcoat)
target_include_directories(rigcoat INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_features(rigcoat INTERFACE cxx_std_20)
target_link_libraries(rigcoat INTERFACE ${rigcoat_GLM})

set(rigcoat_GLSL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders" CACHE INTERNAL "")
set(rigcoat_HLSL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders/hlsl" CACHE INTERNAL "")
set(rigcoat_OPENGL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders/opengl" CACHE INTERNAL "")
set(rigcoat_WGSL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders/wgsl" CACHE INTERNAL "")
