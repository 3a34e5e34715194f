#include "operations/weights/random.hpp"

#include <algorithm>
#include <cmath>

namespace rigcoat::conformance::weights_random {
namespace {

/// The two inputs that every encoder takes, and what follows from them.
struct drawn_palette {
    std::vector<std::uint16_t> skeleton;
    std::uint32_t size;
    std::uint32_t reach;  ///< the joints to draw from: the limit of WEIGHTS-10, or now and then past it

    drawn_palette(choices& draw, std::uint32_t most) : size(most) {
        const auto some = [&] {
            return draw.one_in(3) ? draw.wide(1, most + 2) : draw.pick({most, 6U, 20U});
        };
        if (draw.one_in(2)) skeleton = any_skeleton(draw, draw.one_in(20) ? some() : std::min(some(), 700U));
        size = draw.one_in(10) ? draw.wide(0, UINT32_MAX) : some();
        reach = std::min({size, most, skeleton.empty() ? most : static_cast<std::uint32_t>(skeleton.size())});
        if (draw.one_in(12)) reach = draw.pick({reach + 1, 65536U});
        reach = std::clamp(reach, 1U, 65536U);
    }

    [[nodiscard]] buffers with(buffers inputs) const {
        inputs.set("skeleton", skeleton);
        inputs.set("palette_size", size);
        return inputs;
    }
};

std::vector<packed_weights> any_records(choices& draw, std::uint32_t joints) {
    return draw.list(0, most_vertices, [&] { return any_record(draw, joints); });
}

/// A weight or a share: often equal to the `last`, or so far below it that few of its bits count.
template <class Weight>
Weight any_weight(choices& draw, Weight last) {
    if constexpr (std::is_same_v<Weight, float>) {
        switch (draw.below(10)) {
            case 0:
                return 1;
            case 1:
                return 0;
            case 2:
                return last;
            case 3:
                return std::isfinite(last) ? nudged(draw, last) : last;
            case 4:
                return any_float(draw);
            case 5: {
                const float fraction = draw.real(0.5, 1);
                return std::ldexp(fraction, -draw.between(0, 26));
            }
            case 6:
                return static_cast<float>(draw.below(9)) / 8;
            default:
                return draw.real(0, 1);
        }
    } else {
        return draw.one_in(4) ? last : static_cast<Weight>(draw.wide(0, std::numeric_limits<Weight>::max()));
    }
}

/// Neighbours often share their joints, which is what makes shared runs.
template <class Weight>
buffers any_influences(choices& draw, std::uint32_t most_joints) {
    const drawn_palette palette(draw, most_joints);
    const std::uint32_t each =
        draw.one_in(30) ? draw.pick({0U, 17U, 260U}) : 1 + draw.below(draw.one_in(2) ? 16 : 5);
    const std::uint32_t alike = draw.pick({1U, 8U, 8U}), plain = draw.pick({1U, 1U, 20U});
    std::vector<std::uint16_t> joints;
    std::vector<Weight> values;
    draw.repeat(0, each > 16 ? 2 : most_vertices, [&] {
        const std::size_t earlier = each == 0 ? 0 : joints.size() / each;
        const bool fresh = draw.one_in(alike) || earlier == 0;
        const std::size_t model = fresh || !draw.one_in(5) ? earlier - 1 : draw.below(earlier);
        for (std::uint32_t n = 0; n < each; ++n) {
            const Weight last = n == 0 ? Weight{1} : values.back();
            values.push_back(draw.one_in(plain) ? any_weight(draw, last)
                                                : static_cast<Weight>(1 + draw.below(200)));
            const std::uint32_t reach = values.back() == 0 ? 65536 : palette.reach;
            const bool copied = !fresh && joints[model * each + n] < reach;
            joints.push_back(copied ? joints[model * each + n]
                                    : static_cast<std::uint16_t>(draw.wide(0, reach - 1)));
        }
    });
    if (draw.one_in(30)) {
        if (draw.one_in(2)) {
            joints.resize(joints.size() + each);
        } else {
            values.resize(values.size() + each);
        }
    }
    return palette.with({{"joints", joints}, {"values", values}, {"per_vertex", each}});
}

/// A joint plus a weight, as the viewer holds them.
float any_viewer_float(choices& draw, std::uint32_t joints) {
    const auto joint = static_cast<float>(draw.wide(0, joints - 1));
    if (draw.one_in(4)) return nudged(draw, joint);
    return joint + (draw.one_in(3) ? static_cast<float>(draw.below(4)) / 4 : draw.real(0, 1));
}

/// Vertices as an encoder of runs leaves them, with up to `most` influences.
weights_oracle::words any_encoded_runs(choices& draw, const drawn_palette& palette, std::size_t most) {
    std::vector<weights_oracle::slots> vertices;
    const auto covered =
        static_cast<std::uint32_t>(palette.skeleton.empty() ? 65536 : palette.skeleton.size());
    draw.repeat(0, 60, [&] {
        const auto joints =
            draw.list(1, most, [&] { return draw.wide(0, std::min(palette.reach, covered) - 1); });
        draw.repeat(1, 9, [&] {
            weights_oracle::unpacked vertex;
            for (const std::uint32_t joint : joints) vertex.list.push_back({joint, draw.wide(1, 65535)});
            vertices.push_back(weights_oracle::encode(vertex, palette.skeleton, 16).by_key);
        });
    });
    return weights_oracle::order_into_runs(vertices, draw.one_in(2)).stored;
}

}  // namespace

buffers records(choices& draw) {
    return {{"weights", any_records(draw, 256)}};
}

template <class Weight>
buffers encode(choices& draw) {
    return any_influences<Weight>(draw, 256);
}
template buffers encode<float>(choices&);
template buffers encode<std::uint8_t>(choices&);
template buffers encode<std::uint16_t>(choices&);

buffers second_life_stream(choices& draw) {
    const drawn_palette palette(draw, 256);
    bytes stream;
    std::uint32_t count = 0;
    draw.repeat(0, most_vertices, [&] {
        const std::uint32_t entries = draw.below(5), most = draw.pick({65535U, 65535U, 600U});
        for (std::uint32_t n = 0; n < entries; ++n) {
            const std::uint32_t joint = draw.one_in(6) ? draw.pick({109U, 110U, 254U}) : draw.wide(0, 254);
            // 65 and 65470 are where the viewer's clamp starts.
            const std::uint32_t weight =
                draw.one_in(6) ? draw.pick({65U, 66U, 65469U, 65470U}) : draw.wide(0, most);
            for (const std::uint32_t byte : {joint, weight, weight >> 8})
                stream.push_back(static_cast<std::uint8_t>(byte));
        }
        if (entries < 4) stream.push_back(255);
        ++count;
    });
    if (draw.one_in(6))
        stream.resize(stream.size() - std::min<std::size_t>(stream.size(), 1 + draw.below(13)));
    if (draw.one_in(8)) stream.push_back(static_cast<std::uint8_t>(draw.wide(0, 255)));
    if (draw.one_in(8)) count = draw.below(count + 4);
    return palette.with({{"stream", stream}, {"vertex_count", count}});
}

buffers second_life_floats(choices& draw) {
    const drawn_palette palette(draw, 256);
    std::vector<float> values;
    draw.repeat(0, most_vertices, [&] {
        for (int n = 0; n < 4; ++n) {
            const float value =
                draw.one_in(10) ? any_float(draw) : any_viewer_float(draw, draw.pick({6U, 111U, 300U}));
            values.push_back(draw.one_in(12) ? -value : value);
        }
    });
    return palette.with({{"values", values}});
}

buffers second_life_slots(choices& draw) {
    const drawn_palette palette(draw, 256);
    const bool wild = draw.one_in(10);
    return palette.with({{"values", draw.list(0, most_vertices, [&] {
                              if (!draw.one_in(6))
                                  return any_viewer_float(draw, std::max(palette.reach, 3U) - 2);
                              const float value = any_float(draw);
                              return wild || !std::isfinite(value) || value < 1
                                         ? value
                                         : static_cast<float>(palette.reach - 1);
                          })}});
}

buffers second_life_records(choices& draw) {
    return {{"weights", any_records(draw, draw.one_in(8) ? 111 : 110)}};
}

buffers distance(choices& draw) {
    const drawn_palette left(draw, 256);
    const drawn_palette right = draw.one_in(2) ? drawn_palette(draw, 256) : left;
    std::vector<packed_weights> a, b;
    draw.repeat(0, most_vertices, [&] {
        a.push_back(any_record(draw, left.reach));
        b.push_back(any_record(draw, right.reach));
        packed_weights alike = b.back();
        alike.joints = a.back().joints;
        if (draw.one_in(2) && weights_oracle::fits(alike, right.reach)) b.back() = alike;
    });
    return {{"a", a}, {"b", b}, {"skeleton_a", left.skeleton}, {"skeleton_b", right.skeleton}};
}

buffers blend(choices& draw) {
    const drawn_palette palette(draw, 256);
    const std::uint32_t each = draw.one_in(20) ? draw.pick({0U, 5U, 257U}) : 1 + draw.below(4);
    std::vector<packed_weights> sources;
    std::vector<float> shares;
    const auto add = [&] {
        sources.push_back(any_record(draw, palette.reach));
        shares.push_back(any_weight(draw, shares.empty() ? 1.0F : shares.back()));
    };
    draw.repeat(0, each > 4 ? 1 : 400, [&] {
        for (std::uint32_t n = 0; n < each; ++n) add();
    });
    if (draw.one_in(20)) add();
    if (draw.one_in(30)) shares.resize(shares.size() + std::max(each, 1U));
    return palette.with({{"weights", sources}, {"shares", shares}, {"per_blend", each}});
}

buffers validate(choices& draw) {
    const drawn_palette palette(draw, 256);
    return palette.with({{"weights", any_records(draw, palette.reach + draw.below(2))}});
}

buffers encode_runs(choices& draw) {
    const std::uint32_t keep_order = draw.below(2);
    buffers inputs = any_influences<float>(draw, 65536);
    inputs.set("keep_order", keep_order);
    return inputs;
}

buffers decode_runs(choices& draw) {
    weights_oracle::words stored = any_runs(draw, 65536, most_vertices, [] {});
    if (draw.one_in(6)) damage_runs(draw, stored);
    return {{"runs", stored}};
}

buffers records_to_runs(choices& draw) {
    const drawn_palette palette(draw, 256);
    std::vector<packed_weights> all;
    draw.repeat(0, 200, [&] {
        const bool again = draw.one_in(4) && !all.empty();
        const packed_weights record = again ? draw.pick(all) : any_record(draw, palette.reach);
        all.insert(all.end(), 1 + draw.below(7), record);
    });
    return palette.with({{"weights", all}, {"keep_order", draw.below(2)}});
}

buffers runs_to_records(choices& draw) {
    const drawn_palette palette(draw, 256);
    weights_oracle::words stored = draw.one_in(2) ? any_runs(draw, palette.reach, 4, [] {})
                                                  : any_encoded_runs(draw, palette, draw.one_in(8) ? 5 : 4);
    if (draw.one_in(6)) damage_runs(draw, stored);
    return {{"runs", stored}, {"skeleton", palette.skeleton}};
}

buffers validate_runs(choices& draw) {
    const drawn_palette palette(draw, 65536);
    weights_oracle::words stored =
        draw.one_in(4) ? any_runs(draw, palette.reach, 2, [] {}) : any_encoded_runs(draw, palette, 16);
    if (draw.one_in(2)) damage_runs(draw, stored);
    return palette.with({{"runs", stored}});
}

}  // namespace rigcoat::conformance::weights_random
