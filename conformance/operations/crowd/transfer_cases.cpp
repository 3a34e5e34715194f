// Stories with no pass: buffers, uploads, clears and copies.
#include <numeric>

#include "operations/crowd/cases.hpp"
#include "operations/crowd/story_writer.hpp"

namespace rigcoat::conformance::crowd_cases {
namespace {

std::vector<std::uint32_t> counting(std::uint32_t first, std::size_t count) {
    std::vector<std::uint32_t> all(count);
    std::iota(all.begin(), all.end(), first);
    return all;
}

test_case transfer_case(std::string name, std::vector<std::string> requirements, story_writer& out,
                        const std::vector<std::uint32_t>& expected) {
    return {std::move(name), std::move(requirements), out.request(), {{"words", expected}}};
}

test_case one_upload() {
    story_writer out;
    out.read_words(out.make_with(counting(1, 4)), 0, 16);
    return transfer_case("one-upload", {"CROWD-2", "CROWD-9"}, out, {1, 2, 3, 4});
}

test_case upload_inside() {
    story_writer out;
    const crowd_buffer to = out.make_with(counting(1, 8));
    out.upload(to, 12, counting(0xFFFFFFFE, 2));
    out.read_words(to, 4, 20);
    return transfer_case("upload-inside", {"CROWD-2", "CROWD-4"}, out, {2, 3, 0xFFFFFFFE, 0xFFFFFFFF, 6});
}

test_case clear_inside() {
    story_writer out;
    const crowd_buffer to = out.make_with(counting(0x01010101, 4)), fresh = out.make_zeros(8);
    out.clear(to, 4, 8);
    out.read_words(to, 0, 16);
    out.read_words(fresh, 0, 8);
    return transfer_case("clear-inside", {"CROWD-2"}, out, {0x01010101, 0, 0, 0x01010104, 0, 0});
}

test_case copy_between_offsets() {
    story_writer out;
    const crowd_buffer from = out.make_with(counting(11, 8)), to = out.make_with(counting(1, 8));
    out.copy(to, 4, from, 16, 12);
    out.read_words(to, 0, 20);
    out.read_words(from, 12, 20);
    return transfer_case("copy-between-offsets", {"CROWD-2"}, out, {1, 15, 16, 17, 5, 14, 15, 16, 17, 18});
}

test_case floats_and_words() {
    story_writer out;
    const crowd_buffer both = out.make_with(std::array{0.5F, -2.0F, 0.0F, 3.0F});
    out.read_floats(both, 12, 4);
    out.read_words(both, 4, 4);
    out.read_floats(both, 0, 4);
    test_case made = transfer_case("floats-and-words", {"CROWD-11", "CROWD-9"}, out, {0xC0000000});
    made.by_hand.set("floats", std::array{3.0F, 0.5F});
    return made;
}

test_case growth() {
    story_writer out;
    const crowd_buffer old = out.make_with(counting(1, 4));
    out.end_plan();
    out.end_plan();
    const crowd_buffer grown = out.make(32);
    out.copy(grown, 0, old, 0, 16);
    out.free(old);
    out.upload(grown, 16, counting(5, 2));
    out.read_words(grown, 0, 24);
    out.end_plan();
    const crowd_buffer again = out.make_with(counting(21, 20));
    out.read_words(again, 72, 8);
    out.read_words(grown, 0, 4);
    return transfer_case("growth-and-a-number-used-again", {"CROWD-1", "CROWD-4"}, out,
                         {1, 2, 3, 4, 5, 6, 39, 40, 1});
}

/// Nothing is read until the end, so a back end may have every plan in flight at once.
test_case frames_in_flight() {
    story_writer out;
    const crowd_buffer staged = out.make(4), kept = out.make(24);
    for (std::uint32_t frame = 0; frame < 6; ++frame) {
        if (frame % 2 == 1) out.end_plan();
        out.upload(staged, 0, 100 + frame);
        out.copy(kept, std::size_t{4} * frame, staged, 0, 4);
    }
    out.read_words(kept, 0, 24);
    return transfer_case("frames-in-flight", {"CROWD-4", "CROWD-5", "CROWD-6"}, out, counting(100, 6));
}

/// Each transfer comes again in the next plan, after one of another kind has overwritten what it wrote.
test_case repeated_transfers() {
    story_writer out;
    const crowd_buffer from = out.make_with(counting(1, 4)), to = out.make_zeros(16);
    for (const bool again : {false, true}) {
        out.upload(to, 0, 7U);
        out.copy(to, 4, from, 4, 4);
        out.clear(to, 8, 4);
        if (again) break;
        out.copy(to, 0, from, 0, 12);
        out.clear(to, 4, 4);
        out.end_plan();
    }
    out.read_words(to, 0, 12);
    return transfer_case("the-same-transfers-again", {"CROWD-2", "CROWD-4"}, out, {7, 2, 0});
}

test_case far_offsets() {
    story_writer out;
    const crowd_buffer from = out.make_zeros(0x110000), to = out.make_zeros(0x110000);
    out.upload(from, 0x100004, counting(1, 2));
    out.upload(from, 0x10008, counting(3, 2));
    out.copy(to, 0x10000, from, 0x10004, 0xF0008);
    out.clear(from, 0x10000, 0xF0008);
    for (const std::size_t offset : {0U, 0x10000U, 0x100000U}) out.read_words(to, offset, 12);
    out.read_words(from, 0x100004, 8);
    return transfer_case("far-offsets", {"CROWD-2"}, out, {0, 0, 0, 0, 3, 4, 1, 2, 0, 0, 2});
}

/// Vulkan writes at most 65,536 bytes from inside a command buffer.
test_case long_upload() {
    story_writer out;
    const crowd_buffer to = out.make_with(counting(0, 40000));
    out.read_words(to, 0, 160000);
    test_case made = transfer_case("long-upload", {"CROWD-2"}, out, counting(0, 40000));
    made.generated = true;
    return made;
}

test_case many_buffers() {
    story_writer out;
    for (std::uint32_t n = 0; n < 300; ++n) out.read_words(out.make_with(n), 0, 4);
    test_case made = transfer_case("many-buffers", {"CROWD-1"}, out, counting(0, 300));
    made.generated = true;
    return made;
}

/// One plan has more commands than 12 bits can count.
test_case many_commands() {
    story_writer out;
    const crowd_buffer to = out.make(16800);
    for (std::uint32_t n = 0; n < 4200; ++n) out.upload(to, std::size_t{4} * n, n);
    out.read_words(to, 0, 16800);
    test_case made = transfer_case("many-commands", {"CROWD-4"}, out, counting(0, 4200));
    made.generated = true;
    return made;
}

}  // namespace

std::vector<test_case> transfers() {
    return {one_upload(),       upload_inside(), clear_inside(),       copy_between_offsets(),
            floats_and_words(), growth(),        frames_in_flight(),   far_offsets(),
            long_upload(),      many_buffers(),  repeated_transfers(), many_commands()};
}

buffers random_transfers(choices& draw) {
    story_writer out;
    std::vector<crowd_buffer> live;
    const auto words_in = [&](crowd_buffer buffer) {
        return static_cast<std::uint32_t>(out.size(buffer) / 4);
    };
    const auto transfer = [&] {
        const crowd_buffer to = draw.pick(live), from = draw.pick(live);
        const std::size_t count = draw.wide(1, std::min(words_in(to), words_in(from)));
        const std::size_t to_word = draw.below(words_in(to) - count + 1),
                          from_word = draw.below(words_in(from) - count + 1);
        if (to != from) return out.copy(to, 4 * to_word, from, 4 * from_word, 4 * count);
        if (draw.one_in(3)) return out.clear(to, 4 * to_word, 4 * count);
        out.upload(to, 4 * to_word, counting(draw.bits(), count));
    };
    draw.repeat(1, 8, [&] {
        draw.repeat(live.empty() ? 1 : 0, 3, [&] {
            const std::uint32_t first = draw.bits();
            live.push_back(out.make_with(counting(first, std::size_t{4} * draw.wide(1, 64))));
        });
        draw.repeat(0, 12, transfer);
        if (live.size() > 1 && draw.one_in(2)) {
            const auto gone = live.begin() + draw.below(live.size());
            out.free(*gone);
            live.erase(gone);
        }
        if (!draw.one_in(3)) {
            for (const crowd_buffer each : live) out.read_words(each, 0, out.size(each));
        }
        out.end_plan();
    });
    return out.request();
}

}  // namespace rigcoat::conformance::crowd_cases
