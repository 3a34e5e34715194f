#include <cstdlib>
#include <new>

#include "tests/support/environment.hpp"

namespace {

thread_local rigcoat::conformance::allocation_count allocated;

void* counted_malloc(std::size_t size) {
    ++allocated.calls;
    allocated.bytes += size;
    return std::malloc(size == 0 ? 1 : size);
}

}  // namespace

void* operator new(std::size_t size) {
    if (void* memory = counted_malloc(size)) return memory;
    throw std::bad_alloc();
}

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return counted_malloc(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace rigcoat::conformance {

allocation_count count_allocations(const std::function<void()>& work) {
    const allocation_count before = allocated;
    work();
    return {allocated.calls - before.calls, allocated.bytes - before.bytes};
}

}  // namespace rigcoat::conformance
