sources = files('apply.cpp', 'cache.cpp', 'characters.cpp', 'discover.cpp', 'loops.cpp')
sources += files('corpus_seams.cpp', 'generated_seams.cpp', 'limits.cpp', 'parts.cpp', 'seam_bodies.cpp', 'seam_measures.cpp')
gpu_sources = files('shaders.cpp')

# ThreadSanitizer's fixed memory map collides with high address-space randomisation, so the test runs with that
# off. A container that forbids turning it off gets the same test without the sanitizer.
if get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  setarch = find_program('setarch', required: false)
  with_tsan = (
    setarch.found() and run_command(setarch, '-R', 'true', check: false).returncode() == 0
    and cpp.links('int main() {}', args: '-fsanitize=thread', name: 'ThreadSanitizer')
  )
  tsan = with_tsan ? ['-fsanitize=thread'] : []
  worker = executable('test_weld_worker', 'worker.cpp',
    dependencies: [rigcoat_dep, dependency('threads')], cpp_args: tsan, link_args: tsan,
    override_options: ['optimization=1'],
  )
  if with_tsan
    test('weld worker under ThreadSanitizer', setarch, args: ['-R', worker], timeout: 300)
  else
    warning('The weld worker test runs without ThreadSanitizer, which needs -fsanitize=thread and `setarch -R`.')
    test('weld worker', worker, timeout: 300)
  endif
endif
