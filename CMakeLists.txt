# The headers alone, for add_subdirectory and FetchContent. Meson builds the suite and does the installing.
cmake_minimum_required(VERSION 3.16...3.25)
project(rigcoat LANGUAGES CXX)

if(NOT TARGET glm::glm)
  find_package(glm CONFIG REQUIRED)
endif()

add_library(rigcoat INTERFACE)
add_library(rigcoat::rigcoat ALIAS rigcoat)
target_include_directories(rigcoat INTERFACE "${PROJECT_SOURCE_DIR}/include")
target_compile_features(rigcoat INTERFACE cxx_std_20)
target_link_libraries(rigcoat INTERFACE glm::glm)

set(rigcoat_GLSL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders" CACHE INTERNAL "")
set(rigcoat_HLSL_DIR "${PROJECT_SOURCE_DIR}/reference_shaders/hlsl" CACHE INTERNAL "")
