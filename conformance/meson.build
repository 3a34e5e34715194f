suite_dep = declare_dependency(include_directories: '.', dependencies: rigcoat_dep)
subdir('characters')
