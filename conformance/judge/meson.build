judge_lib = static_library('judge',
  'cases.cpp', 'child.cpp', 'claims.cpp', 'golden_file.cpp', 'goldens.cpp', 'judge.cpp', 'output_kinds.cpp',
  'random_cases.cpp', 'random_run.cpp', 'reports.cpp', 'requirements.cpp', 'respondent.cpp', 'results.cpp',
  'revision_messages.cpp', 'shrink.cpp', 'slips.cpp', 'verdict.cpp',
  on_windows ? 'child_windows.cpp' : 'child_posix.cpp',
  dependencies: [suite_dep, json],
  override_options: ['optimization=1'],
)
judge_dep = declare_dependency(link_with: judge_lib, dependencies: operations_dep)
