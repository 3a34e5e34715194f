// Equal vertices must skin to equal bits wherever they lie, however a compiler may reorder or fuse sums. The
// goldens cannot show that, since floats only have bounds.
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include <rigcoat/cor/skin.hpp>
#include <rigcoat/skin/linear.hpp>
#include <rigcoat/weights/encode_runs.hpp>

namespace {

using namespace rigcoat;
constexpr std::size_t copies = 37;

/// Copies of one value, a number of floats apart.
template <class T>
struct stream {
    std::vector<float> floats;
    strided<T> view;

    stream(const T& value, std::size_t step) : floats(copies * step), view(floats.data(), copies, 4 * step) {
        for (std::size_t i = 0; i < copies; ++i) view.set(i, value);
    }
    [[nodiscard]] bool all_alike() const {
        for (std::size_t i = 0; i < copies; ++i) {
            if (std::memcmp(view.data(i), view.data(0), detail::stored_size<T>) != 0) return false;
        }
        return true;
    }
};

}  // namespace

int main() {
    std::mt19937 random(1);
    const auto point = [&] {
        const auto real = [&] { return static_cast<float>(random() % 20001) / 10007.0F - 1; };
        return glm::vec3{real(), real(), real()};
    };
    for (unsigned trial = 0; trial < 720; ++trial) {
        std::vector<glm::mat4> palette(4, glm::mat4(2.0F));
        for (glm::mat4& m : palette) {
            for (glm::length_t column = 0; column < 4; ++column) m[column] += glm::vec4(point(), 0.0F);
        }
        if (trial % 5 == 0) palette.assign(4, glm::mat4(glm::mat3(0.6F, 0.8F, 0, -0.8F, 0.6F, 0, 0, 0, 1)));
        std::vector<cor_sheared_bone> bones(4);
        if (!write_cor_bones(bones, palette)) return 2;
        const packed_weights records[]{{{0, 1, 2, 3}, {30001, 20011, 10007}},
                                       {{0, 1, 2, 0}, {30001, 20011, 15523}},
                                       {{0, 1, 0, 0}, {40001, 25534, 0}},
                                       {}};
        const std::vector<packed_weights> weights(copies, records[trial / 30 % 4]);
        const auto shared = *encode_weight_runs(weights),
                   loose = *encode_weight_runs(std::span(weights).first(1));
        const skin_options options{.widest = static_cast<vector_level>(trial / 120 % 3)};
        const bool by_runs = trial >= 360;
        const std::vector<cor_offset> offsets(copies, {11, -70, 23, 140});
        const skin_vertex rest{point(), point(), glm::vec4(point(), 1.0F)};

        const unsigned streams = trial % 3;
        const bool about_centres = trial % 2 == 1;
        for (const std::size_t gap : {0U, 2U}) {
            const stream positions(rest.position, 3 + gap), normals(rest.normal, 3 + gap);
            const stream tangents(rest.tangent, 4 + gap);
            const skin_output out{positions.view, streams > 0 ? normals.view : strided<glm::vec3>(),
                                  streams > 1 ? tangents.view : strided<glm::vec4>()};
            // The last vertex of runs is skinned from a loose one.
            for (const std::size_t first : {std::size_t{0}, copies - 1}) {
                const std::size_t count = first == 0 ? copies - 1 : 1;
                auto in =
                    skin_input{weights, positions.view, normals.view, tangents.view}.subview(first, count);
                if (by_runs)
                    in = {{},
                          in.positions,
                          in.normals,
                          in.tangents,
                          weight_runs((first == 0 ? shared : loose).words).subview(0, count)};
                const skin_output part = out.subview(first, count);
                if (!(about_centres ? skin_cor(part, in, std::span(offsets).first(count), bones, options)
                                    : skin_linear(part, in, palette, options)))
                    return 2;
            }
            if (positions.all_alike() && normals.all_alike() && tangents.all_alike()) continue;
            std::printf("%s skinning of %u streams depends on a vertex's place\n",
                        about_centres ? "cor" : "linear", streams + 1);
            return 1;
        }
    }
}
