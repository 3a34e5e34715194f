#include "gpu/compute.hpp"

#include <algorithm>
#include <utility>

namespace rigcoat::conformance::compute {
namespace {

/// A NaN, a huge index and no likely result, so that an output left unwritten fails.
constexpr std::uint32_t poison_word = 0x7FDEADBE;
constexpr std::uint32_t max_workgroups = 65535;

std::uint32_t workgroups_for(std::uint32_t invocations, std::uint32_t size) {
    return invocations / size + (invocations % size != 0 ? 1 : 0);
}

void check_range(const char* transfer, const buffer& in, std::size_t offset, std::size_t size) {
    if (offset > in.size + guard_bytes || size > in.size + guard_bytes - offset)
        throw std::logic_error(std::string(transfer) + " is larger than its buffer");
}

}  // namespace

owner on_release(std::function<void()> clean_up) {
    return {nullptr, [run = std::move(clean_up)](void*) { run(); }};
}

buffer device::create_buffer(std::size_t size) {
    buffer made = make((std::max<std::size_t>(size, 1) + 15) / 16 * 16);
    submit([&](commands& list) { list.fill(made, poison_word, 0, made.size + guard_bytes); });
    return made;
}

buffer device::upload(const buffer_value& contents) {
    buffer made = create_buffer(contents.data.size());
    bytes padded = contents.data;
    padded.resize(made.size);
    write(made, padded);
    return made;
}

void device::write(const buffer& to, const bytes& contents) {
    submit([&](commands& list) { list.update(to, contents); });
}

bytes device::download(const buffer& from, std::size_t size) {
    if (size > from.size) throw std::logic_error("a download is larger than its buffer");
    bytes all = read_whole(from);
    for (std::size_t i = from.size; i < all.size(); ++i) {
        if (all[i] != static_cast<std::uint8_t>(poison_word >> (8 * (i % 4))))
            throw std::runtime_error("a shader wrote past the end of a buffer");
    }
    all.resize(size);
    return all;
}

void commands::dispatch(const pass_dispatch<buffer>& pass) {
    dispatch(pass, [](const buffer& same) { return same; });
}

void commands::dispatch(const std::string& pass, const std::vector<buffer>& bindings,
                        const buffer_value& constants, extent invocations) {
    const extent size = device_.workgroup_of(pass);
    dispatch_groups(pass, bindings, constants,
                    {workgroups_for(invocations.x, size.x), workgroups_for(invocations.y, size.y),
                     workgroups_for(invocations.z, size.z)});
}

void commands::dispatch_groups(const std::string& pass, const std::vector<buffer>& bindings,
                               const buffer_value& constants, extent workgroups) {
    std::vector<binding> all(bindings.size());
    std::ranges::transform(bindings, all.begin(), [](const buffer& each) { return binding{each, true}; });
    dispatch_bindings(pass, all, std::as_bytes(std::span(constants.data)), workgroups);
}

void commands::dispatch_bindings(const std::string& pass, std::span<const binding> bindings,
                                 std::span<const std::byte> constants, extent workgroups) {
    if (workgroups.x == 0 || workgroups.y == 0 || workgroups.z == 0) return;
    if (std::max(workgroups.y, workgroups.z) > max_workgroups)
        throw std::runtime_error(pass + " needs more than 65535 workgroups along y or z");
    workgroups.x = std::min(workgroups.x, max_workgroups);
    add_dispatch(pass, bindings, constants, workgroups);
}

void commands::fill(const buffer& to, std::uint32_t word, std::size_t offset, std::size_t size) {
    if (size == the_rest) size = to.size - offset;
    check_range("a fill", to, offset, size);
    if (size != 0) add_fill(to, offset, size, word);
}

void commands::add_fill(const buffer& to, std::size_t offset, std::size_t size, std::uint32_t word) {
    add_update(to, offset, to_bytes(std::vector(size / 4, word)));
}

void commands::copy(const buffer& to, const buffer& from, std::size_t size, std::size_t to_offset,
                    std::size_t from_offset) {
    check_range("a copy", to, to_offset, size);
    check_range("a copy", from, from_offset, size);
    if (size != 0) add_copy(to, to_offset, from, from_offset, size);
}

void commands::update(const buffer& to, const buffer_value& contents, std::size_t offset) {
    if (offset + contents.data.size() > to.size)
        throw std::logic_error("an update is larger than its buffer");
    if (!contents.data.empty()) add_update(to, offset, contents.data);
}

}  // namespace rigcoat::conformance::compute
