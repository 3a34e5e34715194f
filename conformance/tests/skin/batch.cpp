#include <cmath>

#include <rigcoat/skin.hpp>

#include "operations/weights/samples.hpp"
#include "protocol/buffers.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// An engine's own vertex, with a stride that aligns nothing and a byte that must survive.
#pragma pack(push, 1)
struct engine_vertex {
    float position[3], normal[3];
    std::uint8_t colour;
    float tangent[4];
    std::uint8_t weights[10];
};
#pragma pack(pop)

struct rig {
    std::vector<packed_weights> weights;
    std::vector<glm::vec3> positions, normals;
    std::vector<glm::vec4> tangents;
    std::vector<glm::mat4> palette, previous;

    rig(std::uint32_t seed, std::size_t count, std::uint32_t joints = 11) {
        generator random(seed);
        weights = seed % 2 == 0 ? valid_records(random, count, joints) : raw_records(random, count, joints);
        const auto point = [&](double reach) {
            return glm::vec3{random.real(-reach, reach), random.real(-reach, reach),
                             random.real(-reach, reach)};
        };
        for (std::size_t i = 0; i < count; ++i) {
            positions.push_back(point(1));
            normals.push_back(point(1));
            tangents.emplace_back(point(1), 1);
        }
        for (std::uint32_t i = 0; i < 2 * joints; ++i) {
            glm::mat4 m(seed % 3 == 0 ? -1.0F : 1.0F);
            for (glm::length_t c = 0; c < 4; ++c) m[c] += glm::vec4(point(0.2), 0);
            (i < joints ? palette : previous).push_back(m);
        }
    }

    [[nodiscard]] skin_input input() const { return {weights, positions, normals, tangents}; }
};

struct posed_streams {
    std::vector<glm::vec3> positions, normals = positions, previous = positions;
    std::vector<glm::vec4> tangents = std::vector<glm::vec4>(positions.size(), glm::vec4(7));

    explicit posed_streams(std::size_t count) : positions(count, glm::vec3(7)) {}
    skin_output output() { return {positions, normals, tangents, previous}; }
    friend bool operator==(const posed_streams&, const posed_streams&) = default;
};

TEST_CASE("the batch path agrees with the plain one for every choice of streams", "[SKIN-1][SKIN-7]") {
    holds([] {
        const rig source(draw_bits(), draw<std::size_t>(0, 150));
        const skin_options options{static_cast<normal_rule>(draw(0, 3))};
        posed_streams posed(source.weights.size());
        skin_output out = posed.output();
        if (draw(0, 3) == 0) out.normals = {};
        if (draw(0, 2) == 0) out.tangents = {};
        if (draw(0, 2) == 0) out.previous_positions = {};
        RC_ASSERT(skin_linear(out, source.input(), source.palette, source.previous, options).ok());
        for (std::size_t i = 0; i < source.weights.size(); ++i) {
            const skin_vertex rest{source.positions[i], source.normals[i], source.tangents[i]};
            const skin_vertex plain = *skin_linear_vertex(rest, source.weights[i], source.palette, options);
            const glm::vec3 before = skin_linear_vertex(rest, source.weights[i], source.previous)->position;
            RC_ASSERT(glm::distance(posed.positions[i], plain.position) < 2e-6F);
            RC_ASSERT(glm::distance(posed.normals[i], out.normals.empty() ? glm::vec3(7) : plain.normal) <
                      2e-6F);
            RC_ASSERT(glm::distance(posed.tangents[i], out.tangents.empty() ? glm::vec4(7) : plain.tangent) <
                      2e-6F);
            RC_ASSERT(glm::distance(posed.previous[i],
                                    out.previous_positions.empty() ? glm::vec3(7) : before) < 2e-6F);
        }
    });
}

TEST_CASE("a vertex's bits depend on neither its place, the layout nor its neighbours", "[SKIN-1]") {
    holds(
        [] {
            rig source(draw_bits(), draw<std::size_t>(2, 600));
            const std::size_t count = source.weights.size(), cut = draw<std::size_t>(1, count);
            posed_streams whole(count), split(count);
            RC_ASSERT(skin_linear(whole.output(), source.input(), source.palette, source.previous).ok());

            // A NaN that no vertex weighs sends the second part down the careful route.
            RC_ASSERT(skin_linear(split.output().subview(0, cut), source.input().subview(0, cut),
                                  source.palette, source.previous)
                          .ok());
            source.palette.emplace_back(NAN);
            source.previous.emplace_back(NAN);
            for (packed_weights& record : source.weights) {
                if (integer_weights(record)[3] == 0)
                    record.joints[3] = static_cast<std::uint8_t>(source.palette.size() - cut % 2);
            }
            RC_ASSERT(skin_linear(split.output().subview(cut, count - cut),
                                  source.input().subview(cut, count - cut), source.palette, source.previous)
                          .ok());
            RC_ASSERT(split == whole);

            std::vector<engine_vertex> interleaved(
                count, {.position = {}, .normal = {}, .colour = 42, .tangent = {}, .weights = {}});
            auto* base = reinterpret_cast<std::byte*>(interleaved.data());
            const skin_output in_place{
                {base + offsetof(engine_vertex, position), count, sizeof(engine_vertex)},
                {base + offsetof(engine_vertex, normal), count, sizeof(engine_vertex)},
                {base + offsetof(engine_vertex, tangent), count, sizeof(engine_vertex)},
                split.previous};
            const strided<packed_weights> records(base + offsetof(engine_vertex, weights), count,
                                                  sizeof(engine_vertex));
            for (std::size_t i = 0; i < count; ++i) {
                records.set(i, source.weights[i]);
                in_place.positions.set(i, source.positions[i]);
                in_place.normals.set(i, source.normals[i]);
                in_place.tangents.set(i, source.tangents[i]);
            }
            RC_ASSERT(skin_linear(in_place,
                                  {records, in_place.positions, in_place.normals, in_place.tangents},
                                  source.palette, source.previous)
                          .ok());
            for (std::size_t i = 0; i < count; ++i) {
                RC_ASSERT(in_place.positions[i] == whole.positions[i] &&
                          in_place.normals[i] == whole.normals[i]);
                RC_ASSERT(in_place.tangents[i] == whole.tangents[i] &&
                          split.previous[i] == whole.previous[i]);
                RC_ASSERT(interleaved[i].colour == 42);
            }
        },
        60);
}

TEST_CASE("positions and normals alone give the same bits in place, split and spaced out", "[SKIN-1]") {
    holds([] {
        rig source(draw_bits(), draw<std::size_t>(1, 150));
        const std::size_t count = source.weights.size(), cut = draw<std::size_t>(0, count);
        posed_streams whole(count);
        RC_ASSERT(skin_linear({whole.positions, whole.normals}, source.input(), source.palette).ok());

        std::vector<skin_vertex> spaced;
        for (std::size_t i = 0; i < count; ++i)
            spaced.push_back({source.positions[i], source.normals[i], glm::vec4(7)});
        const skin_output apart{{&spaced[0].position, count, sizeof(skin_vertex)},
                                {&spaced[0].normal, count, sizeof(skin_vertex)}};
        RC_ASSERT(skin_linear(apart, {source.weights, apart.positions, apart.normals}, source.palette).ok());

        // Tangents that are not asked for may have any length.
        const skin_output tight{source.positions, source.normals};
        for (const auto& [first, size] : {std::pair{std::size_t{0}, cut}, std::pair{cut, count - cut}}) {
            skin_input part = source.input().subview(first, size);
            part.tangents = std::span(source.tangents).first(1);
            RC_ASSERT(skin_linear(tight.subview(first, size), part, source.palette).ok());
        }
        RC_ASSERT(source.positions == whole.positions && source.normals == whole.normals);
        for (std::size_t i = 0; i < count; ++i) {
            RC_ASSERT(spaced[i].position == whole.positions[i] && spaced[i].normal == whole.normals[i]);
            RC_ASSERT(spaced[i].tangent == glm::vec4(7));
        }
    });
}

TEST_CASE("one record with no stride skins a rigid mesh", "[SKIN-1]") {
    const rig source(2, 13);
    const packed_weights rigid{{3, 3, 3, 3}};
    std::vector<glm::vec3> posed(13);
    REQUIRE(skin_linear({posed}, {{&rigid, 13, 0}, source.positions}, source.palette));
    for (std::size_t i = 0; i < 13; ++i)
        CHECK(glm::distance(posed[i], glm::vec3(source.palette[3] * glm::vec4(source.positions[i], 1))) <
              2e-6F);
}

TEST_CASE("the previous positions may replace the rest ones", "[SKIN-2]") {
    rig source(2, 21);
    posed_streams apart(21), in_place(21);
    REQUIRE(skin_linear(apart.output(), source.input(), source.palette, source.previous));
    REQUIRE(skin_linear({.positions = in_place.positions, .previous_positions = source.positions},
                        source.input(), source.palette, source.previous));
    CHECK((in_place.positions == apart.positions && source.positions == apart.previous));
}

TEST_CASE("a joint outside the palette is found in any slot of any vertex, and nothing is written",
          "[SKIN-8][CONV-7]") {
    for (std::size_t bad = 0; bad < std::size_t{4} * 11; ++bad) {
        rig source(2, 11);
        source.weights[bad / 4] = record_of({0, 1, 2, 3}, {40000, 20000, 5000});
        source.weights[bad / 4].joints[bad % 4] = 11;
        posed_streams posed(11);
        const status done = skin_linear(posed.output(), source.input(), source.palette, source.previous);
        CHECK(done.code == errc::joint_out_of_range);
        CHECK(done.index == bad / 4);
        CHECK((posed == posed_streams(11)));
        CHECK(
            skin_linear_triangle({0, static_cast<std::uint32_t>(bad / 4), 10}, source.input(), source.palette)
                .error()
                .index == bad / 4);
        CHECK_FALSE(skin_linear_vertex({}, source.weights[bad / 4], source.palette));
    }
}

TEST_CASE("streams of different sizes are refused with the first vertex that one lacks", "[SKIN-8]") {
    const rig source(2, 9);
    posed_streams posed(9);
    skin_input in = source.input();
    in.tangents = in.tangents.subview(0, 5);
    const status done = skin_linear(posed.output(), in, source.palette, source.previous);
    CHECK(done.code == errc::size_mismatch);
    CHECK(done.index == 5);
    CHECK_THAT(done.message, says("tangents"));
    CHECK_THAT(skin_linear(posed.output(), source.input(), source.palette).message, says("previous palette"));
    CHECK((posed == posed_streams(9)));
    CHECK(write_matrix_rows({}, source.palette).code == errc::size_mismatch);
}

TEST_CASE("skinning allocates nothing", "[SKIN-8]") {
    const rig source(1, 1000);
    posed_streams posed(1000);
    std::vector<matrix_rows> rows(source.palette.size());
    bool done = false;
    const auto allocated = count_allocations([&] {
        done = skin_linear(posed.output(), source.input(), source.palette, source.previous).ok() &&
               skin_linear_triangle({1, 2, 3}, source.input(), source.palette).ok() &&
               write_matrix_rows(rows, source.palette).ok();
    });
    CHECK(done);
    CHECK(allocated.calls == 0);
    CHECK(rows[3].rows[1][3] == source.palette[3][3].y);
}

TEST_CASE("batches cover each mesh exactly once", "[SKIN-9]") {
    const std::vector<skin_batch> meshes{{3, 0, 1300, 0}, {0, 1300, 0, 7}, {3, 1300, 512, 9}};
    std::vector<skin_batch> batches(skin_batch_count(meshes));
    REQUIRE(write_skin_batches(batches, meshes));
    std::uint32_t next = 0;
    for (const skin_batch& batch : batches) {
        const skin_batch& owner = meshes[next < 1300 ? 0 : 2];
        CHECK(batch.first_output == next);
        CHECK(batch.first_input - owner.first_input == next - owner.first_output);
        CHECK(batch.first_joint == owner.first_joint);
        next += batch.vertex_count;
    }
    CHECK(next == 1812);
    CHECK(write_skin_batches({}, meshes).code == errc::size_mismatch);
    CHECK(write_skin_batches(std::span(batches).first(1), std::vector<skin_batch>{{0, 0xFFFFFFFF, 2, 0}})
              .code == errc::out_of_range);
}

}  // namespace
}  // namespace rigcoat::conformance
