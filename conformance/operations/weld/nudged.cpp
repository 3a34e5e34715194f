#include "operations/weld/nudged.hpp"

#include <algorithm>
#include <cstdlib>

#include "operations/weld/tubes.hpp"

namespace rigcoat::conformance::weld_cases {
namespace {

using namespace weld_shapes;

/// A tube of three to six sides, whose hoops have these heights and have grown by so much.
grid_mesh nudged_tube(generator& random, int size, const std::vector<std::array<int, 2>>& rows) {
    const int slid = one_of(random, {0, 0, 0, 0, 300, 1000}),
              form = one_of(random, {0, 0, 0, 0, 1, 1, 2, 2, 3});
    const int along = one_of(random, {0, size - 150, size - 1200, 2500 - size});
    std::vector<hoop> hoops;
    for (const auto [z, grown] : rows) {
        outline points = square_outline(size + grown, slid);
        if (form == 3) points.pop_back();
        if (form == 2) points.insert(points.begin() + 3, {along / 2, -size - grown});
        if (form == 1 || form == 2) points.insert(points.begin() + 1, {along, size + grown});
        hoops.push_back({points, z});
    }
    return loft(hoops);
}

/// Each later tube starts near the top of the first, as a rival, or near the top of the one before.
std::vector<grid_mesh> nudged_tubes(generator& random) {
    const int size = one_of(random, {3000, 9000, 40000, 40000}),
              row = one_of(random, {400, 1000, 3000, 12000});
    std::vector<std::array<int, 2>> rows{{-150000, 0}, {-row, 0}, {0, 0}};
    if (random.below(3) == 0) rows.insert(rows.begin() + 1, {-2 * row, one_of(random, {0, 900})});
    if (random.below(2) == 0)
        rows.push_back({one_of(random, {700, 3000, 20000}), one_of(random, {0, -300, -1000, -2500, 1000})});
    std::vector<grid_mesh> meshes;
    for (int left = one_of(random, {2, 2, 3, 3, 4}), base = 0; left > 0; --left) {
        grid_mesh tube = nudged_tube(random, size, rows);
        const auto sides = static_cast<std::uint32_t>(tube.vertices.size() / rows.size());
        if (random.below(8) == 0)
            tube = with_cap(std::move(tube), sides, meshes.empty(),
                            meshes.empty() ? rows.back()[0] : rows[0][0]);
        if (!meshes.empty() && random.below(3) == 0) base = rows.back()[0];
        meshes.push_back(std::move(tube));
        const int z = base + one_of(random, {0, 0, 0, 150, 600, 1500, -300, -row, -5000});
        const int grown = one_of(random, {0, 0, 0, 0, 90, -150, 400, -1000});
        rows = {{z, grown},
                {z + one_of(random, {25000, 60000, 150000}), grown + one_of(random, {0, 0, 500, 30000})}};
        if (random.below(2) == 0) rows.insert(rows.begin() + 1, {z + row, grown});
    }
    return meshes;
}

/// Flaps whose rims start and end together, and part between. The second may be in two pieces.
std::vector<grid_mesh> nudged_flaps(generator& random) {
    const int length = one_of(random, {3000, 20000, 90000}), bulge = one_of(random, {150, 1000, 6000});
    std::vector<grid_mesh> meshes;
    for (const int side : {-1, 1}) {
        outline rim{{0, 0}};
        for (int n = 1, count = random.between(1, 5); n < count; ++n)
            rim.push_back({random.between(-bulge, bulge), n * length / count + random.between(-200, 200)});
        rim.push_back({0, length});
        const int far_x = side * (bulge + one_of(random, {1000, 9000, 150000}));
        if (rim.size() > 2 && random.below(3) == 0) {
            meshes.push_back(flap({rim[0], rim[1]}, far_x));
            rim.erase(rim.begin());
        }
        meshes.push_back(flap(rim, far_x));
    }
    return meshes;
}

/// Changes a whole mesh, one vertex, or the vertices at about its height.
void nudge_mesh(generator& random, grid_mesh& mesh, int amount) {
    const std::uint32_t chosen = random.below(static_cast<std::uint32_t>(mesh.vertices.size()));
    const int height = mesh.vertices[chosen].position[2], within = one_of(random, {0, 300, 300, 1 << 30});
    const int what = random.between(0, 7), step = one_of(random, {-1, 1}) * amount;
    const auto axis = static_cast<std::size_t>(one_of(random, {0, 1, 2, 2}));
    for (std::size_t v = 0; v < mesh.vertices.size(); ++v) {
        weld_vertex& vertex = mesh.vertices[v];
        if (v != chosen && std::abs(vertex.position[2] - height) >= within) continue;
        weld_position move{};
        if (what < 4) move[axis] = step;
        if (what == 4 || what == 5)
            move = {vertex.position[0] < 0 ? -step : step, vertex.position[1] < 0 ? -step : step, 0};
        if (what == 6) mesh.weights[v] = blend(0, 65535 - amount, 1);
        if (what == 7) vertex.normal[2] = static_cast<std::int16_t>(16384 - amount);
        for (std::size_t k = 0; k < 3; ++k) {
            vertex.position[k] += move[k];
            mesh.bind[v][k] += what == 0 ? 0 : move[k];
        }
    }
}

/// Turns the axes, tilts them or not, and moves the origin, perhaps nearly to the edge of the grid.
void place_anywhere(generator& random, std::vector<grid_mesh>& meshes) {
    const std::size_t turn = random.below(3);
    const int flip = one_of(random, {-1, 1}), tilt = one_of(random, {0, 0, 3});
    const int away = one_of(random, {0, -700001, 700001, (1 << 30) - 900000, 900000 - (1 << 30)});
    const auto place = [&](weld_position& p) {
        if (tilt != 0) p = {(4 * p[0] - tilt * p[2]) / 5, p[1], (tilt * p[0] + 4 * p[2]) / 5};
        p = {p[turn] + away, flip * p[(turn + 1) % 3] + away, flip * p[(turn + 2) % 3] - away};
    };
    for (grid_mesh& mesh : meshes) {
        for (weld_vertex& vertex : mesh.vertices) place(vertex.position);
        std::ranges::for_each(mesh.bind, place);
    }
}

}  // namespace

buffers nudged_avatar(std::uint32_t seed, int amount) {
    generator random(seed);
    std::vector<grid_mesh> meshes = random.below(5) == 0 ? nudged_flaps(random) : nudged_tubes(random);
    for (std::uint32_t m = 0; m < meshes.size(); ++m) {
        if (random.below(3) == 0) {
            meshes[m] = roughened(random, std::move(meshes[m]));
        } else {
            const int drift = one_of(random, {0, 0, 0, 900, 4000});
            meshes[m].weights.assign(meshes[m].weights.size(),
                                     blend(0, one_of(random, {65535, 65535, 61000, 57500}), 1));
            meshes[m] = moved_at_rest(std::move(meshes[m]),
                                      {random.between(-drift, drift), 0, random.between(-drift, drift)});
        }
        std::swap(meshes[m], meshes[random.below(m + 1)]);
    }

    weld_options options;
    const auto units = static_cast<float>(amount);
    const int what = random.between(0, 11);
    if (what == 0) options.max_distance_m = std::min(units, 16384.0F) * 0x1p-20F;
    if (what == 1) options.max_weight_distance = units * 0x1p-16F;
    if (what == 2) options.layer_cosine = units * 0x1p-14F - 1;
    if (what > 2) nudge_mesh(random, meshes[random.below(static_cast<std::uint32_t>(meshes.size()))], amount);
    place_anywhere(random, meshes);
    return discover_request(meshes, options);
}

std::vector<nudged_limit> nudged_limits() {
    return {{2, 833},     {3, 2886},   {3, 3017},    {6, 666},     {7, 210},    {8, 134},     {9, 737},
            {12, 20919},  {13, 13172}, {14, 1086},   {14, 3879},   {15, 293},   {15, 1610},   {16, 374},
            {19, 173},    {19, 2093},  {21, 26},     {21, 207},    {27, 370},   {27, 2053},   {30, 2057},
            {30, 10584},  {33, 700},   {33, 11869},  {37, 24419},  {38, 8781},  {39, 1},      {39, 15000},
            {40, 4},      {42, 0},     {43, 16346},  {44, 210},    {44, 19535}, {45, 11548},  {47, 8606},
            {47, 19056},  {48, 2195},  {50, 167},    {53, 2195},   {56, 148},   {57, 37},     {57, 272},
            {58, 391},    {58, 999},   {60, 148},    {62, 31628},  {64, 7130},  {65, 56},     {65, 174},
            {67, 2195},   {69, 1804},  {75, 3853},   {75, 22577},  {78, 1251},  {79, 450},    {79, 873},
            {80, 2267},   {80, 4017},  {81, 14},     {81, 167},    {84, 206},   {84, 9740},   {91, 1754},
            {92, 568},    {92, 4842},  {93, 0},      {93, 5895},   {95, 210},   {96, 5667},   {97, 16384},
            {98, 1001},   {99, 6822},  {105, 2195},  {106, 2107},  {107, 1476}, {107, 11378}, {109, 1381},
            {109, 21332}, {155, 2825}, {215, 11489}, {272, 12188}, {503, 2812}, {579, 597},   {645, 3554},
            {757, 16384}, {1003, 106}, {1476, 5633}};
}

}  // namespace rigcoat::conformance::weld_cases
