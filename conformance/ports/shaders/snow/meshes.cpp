#include <algorithm>

#include "ports/shaders/snow/fields.hpp"
#include "system/append.hpp"

namespace rigcoat::conformance::trials {
namespace {

/// 13,107 lone texels have 65,535 vertices, which is the most that 16-bit indices allow. In the under layer
/// one more texel joins two of them, which adds one vertex.
snow_store most_vertices() {
    snow_store field{{256, 0}};
    for (std::size_t k = 0; k < 13107; ++k)
        field.texels[k / 128 * 512 + k % 128 * 2] = {9000, 65535, 900, 65535};
    field.texels[1] = {0, 0, 900, 65535};
    return field;
}

/// The same field with 16,384 lone texels in its other layer, whose vertex numbers need more than 16 bits.
snow_store with_lone_texels(snow_store field, snow_layer kept) {
    for (std::size_t k = 0; k < field.texels.size(); ++k) {
        shelter_texel& texel = field.texels[k];
        const std::uint16_t lone = k % 2 == 0 && k / 256 % 2 == 0 ? 65535 : 0;
        (kept == snow_layer::top ? texel.under_height : texel.height) = lone;
        (kept == snow_layer::top ? texel.under_depth : texel.depth) = lone;
    }
    return field;
}

/// Room for every texel that has snow to be alone.
snow_mesh_size ample_room(const snow_store& field, snow_layer layer) {
    const auto snowy =
        static_cast<u32>(std::ranges::count_if(field.texels, [layer](const shelter_texel& texel) {
            return (layer == snow_layer::top ? texel.depth : texel.under_depth) != 0;
        }));
    return {5 * snowy + 1, 12 * snowy + 1};
}

/// What the meshes' outputs start as, which is no other buffer's poison.
constexpr u32 unwritten = poison - 1;

/// Cuts a job's part of a buffer down to its mesh. The rest of its room must still be unwritten.
void cut_to_mesh(const trial& t, bytes& part, std::size_t size) {
    const bytes rest(part.begin() + static_cast<std::ptrdiff_t>(size), part.end());
    // The room of 16-bit indices need not be whole words.
    t.require(rest.size() % 4 != 0 || rest == to_bytes(words(rest.size() / 4, unwritten)),
              "the room that a mesh does not need must stay as it is");
    part.resize(size);
}

/// One request in so many `times` comes after many jobs, whose maps and rooms are unwatched. No mesh fits
/// such a room.
std::vector<snow_mesh_job> cramped_jobs(const trial& t, u32 times, const shared_fields& crowd) {
    std::vector<snow_mesh_job> jobs;
    if (!t.one_request_in(times)) return jobs;
    for (const shelter_map& map : unwatched_maps(crowd.places)) {
        const auto place = static_cast<u32>(jobs.size());
        jobs.push_back({map, up_axis::y, place, 1, place, 1, snow_layer::top});
    }
    return jobs;
}

/// Both layers of the request's map and of a decoy's. After the first run each has exactly the room that it
/// needs, but for the last, which has a vertex or an index too few.
class mesh_builder {
public:
    explicit mesh_builder(const buffers& in) : in_(in), request_(in) {}

    void operator()(trial& t) {
        // A request for a whole large map is the one that also meets the limit of 16-bit indices.
        const bool at_limit = request_.window.count() == 65536;
        const u32 decoy_size = t.same.below(16) == 0 ? 256 : 128;
        const std::vector fields{
            at_limit ? with_lone_texels(request_.store, in_.one<snow_layer>("layer")) : request_.store,
            at_limit ? most_vertices() : decoy_field(t.same, {decoy_size, 6})};
        const auto layer_of = [&](std::size_t job) {
            return static_cast<snow_layer>((job < 2 ? in_.one<u32>("layer") + job : job) % 2);
        };
        std::vector<std::size_t> vertices, indices;
        for (std::size_t job = 0; job < 4; ++job) {
            const snow_mesh_size room =
                t.is(way::described) ? ample_room(fields[job / 2], layer_of(job)) : needed_.at(job);
            vertices.push_back(std::max(room.vertices, 1U));
            indices.push_back(std::max(room.indices, 1U));
        }
        if (t.is(way::starved) && vertices[3] > 1) --vertices[3];
        if (t.is(way::lavish) && indices[3] > 1 && !at_limit) --indices[3];

        const shared_fields crowd(t, fields);
        const layout points = t.place_far(12, vertices), corners = t.place_far(12, indices);
        std::vector<snow_mesh_job> jobs;
        for (std::size_t job = 0; job < 4; ++job) {
            jobs.push_back({crowd.maps[job / 2],
                            job == 0 ? in_.one<up_axis>("up") : static_cast<up_axis>(job % 2),
                            points.first[job], points.count[job], corners.first[job], corners.count[job],
                            layer_of(job)});
        }
        build(t, crowd, jobs, points, corners);
        t.require(!at_limit || (needed_[2].vertices == 65535 && needed_[3].vertices == 65536),
                  "a decoy of lone texels must have five vertices for each");
    }

private:
    void build(trial& t, const shared_fields& crowd, const std::vector<snow_mesh_job>& jobs,
               const layout& points, const layout& corners) {
        const bool narrow = t.is(way::lavish);
        std::vector<snow_mesh_job> listed = cramped_jobs(t, 20, crowd);
        const std::size_t first = listed.size();
        append(listed, t.listed(jobs));
        const shared_buffer numbers(t, "the numbers", crowd.places, 4),
            rows(t, "the rows", packed(listed.size(), 256), 4),
            positions(t, "the positions", points, 12, {}, unwritten),
            normals(t, "the normals", points, 12, {}, unwritten),
            indices(t, "the indices", corners, narrow ? 2 : 4, {}, unwritten),
            draws(t, "the draws", packed(listed.size()), sizeof(snow_mesh_draw));
        snow_mesh_buffers<buffer> meshes{t.gpu.upload(listed), rows, positions, normals, indices, {}, draws};
        if (narrow) meshes.indices16 = indices;
        const auto described = snow_mesh_passes<buffer>(
            {.rules = upload_rules(t.gpu, in_), .state = crowd.state, .landings = numbers}, meshes, listed);
        std::vector passes{t.describe(described[0]), t.describe(described[1])};
        if (t.is(way::lavish))
            passes[0].workgroups.y = passes[1].workgroups.y =
                t.same.below(24) == 0 ? 256 : passes[0].workgroups.y + 1;
        t.run(passes);

        numbers.require_kept_within_jobs();
        rows.require_kept_within_jobs();
        std::vector<std::size_t> written;
        const std::vector<bytes> drawn = draws.read();
        for (std::size_t k = 0; k < 4; ++k) {
            const std::size_t job = t.order(4)[k];
            if (check_draw(t, from_bytes<snow_mesh_draw>(drawn[first + k])[0], jobs[job], needed_.at(job)))
                written.push_back(job);
        }
        const auto answer = [&](const std::string& name, const shared_buffer& from,
                                std::size_t element_bytes) {
            const std::vector<bytes> parts = from.read(written);
            for (std::size_t k = 0; k < written.size(); ++k) {
                const snow_mesh_size size = needed_.at(written[k]);
                bytes part = parts[k];
                cut_to_mesh(t, part, element_bytes * (name == "indices" ? size.indices : size.vertices));
                if (element_bytes == 2) {
                    const auto halves = from_bytes<std::uint16_t>(part);
                    part = to_bytes(words(halves.begin(), halves.end()));
                }
                if (name == "indices" && size.indices != 0)
                    t.require(std::ranges::max(from_bytes<u32>(part)) == size.vertices - 1,
                              "a mesh's greatest index must be that of its last vertex");
                // Right shaders may differ in their normals, which only the judge can bound.
                if (written[k] == 0 || name != "normals") t.answer(name, part, written[k]);
            }
        };
        answer("positions", positions, 12);
        answer("normals", normals, 12);
        answer("indices", indices, narrow ? 2 : 4);
    }

    /// Says whether the mesh fitted.
    static bool check_draw(const trial& t, const snow_mesh_draw& draw, const snow_mesh_job& job,
                           snow_mesh_size& needed) {
        if (t.is(way::described)) needed = draw.needed;
        t.require(draw.needed.vertices == needed.vertices && draw.needed.indices == needed.indices,
                  "a draw must give the size that its mesh needs, whatever its room");
        const bool fits = needed.vertices <= std::min(job.max_vertices, t.is(way::lavish) ? 65535U : ~0U) &&
                          needed.indices <= job.max_indices;
        t.require(fits || !t.is(way::described),
                  "a mesh has at most 5 vertices and 12 indices for each snowy texel");
        t.require(draw.index_count == (fits ? needed.indices : 0),
                  fits ? "a mesh that fits must be drawn whole"
                       : "a mesh that needs more than its room must draw nothing");
        t.require(
            !fits || (draw.instance_count == 1 && draw.first_index == job.first_index &&
                      draw.first_instance == 0 && static_cast<u32>(draw.vertex_offset) == job.first_vertex),
            "a draw must be of one instance from 0, at its job's first index and first vertex");
        return fits;
    }

    const buffers& in_;
    snow_request request_;
    std::array<snow_mesh_size, 4> needed_{};
};

/// The request's mesh, a decoy that needs several workgroups, one with no motions and one that did not fit.
void ride_meshes(trial& t, const buffers& in) {
    snow_store other{{128, 0}};
    for (snow_support& support : other.support)
        support.under_tag = static_cast<std::uint16_t>(t.same.below(3));
    std::vector<float> cloud(std::size_t{3} * 900);
    for (float& x : cloud) x = static_cast<float>(t.same.between(-300000, 300000)) * 0x1p-18F;
    const std::vector<shelter_motion> moves{{{0, 65536, 0, 900, -65536, 0, 0, 0, 0, 0, 70000, 5}}, {}};

    const shared_fields crowd(t, {snow_request(in).store, other});
    const words counts{count_of(in, "positions", 12), 900, 900, 900};
    const std::vector<float> stale(std::size_t{3} * 899, 1);
    const u32 spare = t.by_way(5U, 0U, 0U);
    const layout points = t.place_far(10, {counts[0] + spare, 900 + spare, 900, 899}),
                 lists = t.place({count_of(in, "motions", sizeof(shelter_motion)), moves.size()});
    std::vector<snow_ride_job> jobs;
    std::vector<snow_mesh_draw> draws;
    for (const snow_mesh_job& mesh : cramped_jobs(t, 10, crowd)) {
        jobs.push_back({mesh, 0, 0});
        draws.push_back({0, 1, mesh.first_index, static_cast<std::int32_t>(mesh.first_vertex), 0, {5, 12}});
    }
    for (const std::size_t job : t.order(4)) {
        const u32 corners = counts[job] == 0 ? 0 : 65536 * 3;
        const std::size_t own = job == 0 ? 0 : 1;
        jobs.push_back(
            {{crowd.maps[own], job == 0 ? in.one<up_axis>("up") : up_axis::z, points.first[job],
              points.count[job], 6, corners + 1, job == 0 ? in.one<snow_layer>("layer") : snow_layer::under},
             lists.first[own],
             job == 2 ? 0 : lists.count[own]});
        draws.push_back({job == 3 ? 0 : corners,
                         1,
                         6,
                         static_cast<std::int32_t>(points.first[job]),
                         0,
                         {counts[job], corners}});
    }
    const shared_buffer positions(t, "the moved positions", points, 12, {}, unwritten),
        normals(t, "the moved normals", points, 12, {}, unwritten);
    t.run({t.looping(snow_ride_pass<buffer>(
        {.support = crowd.support},
        {.positions = shared_buffer(t, "positions", points, 12, {in.raw("positions"), cloud, cloud, stale}),
         .normals = shared_buffer(t, "normals", points, 12,
                                  {in.raw("normals"), negated(to_bytes(cloud)), cloud, stale}),
         .draws = t.gpu.upload(draws)},
        {t.gpu.upload(jobs),
         shared_buffer(t, "motions", lists, sizeof(shelter_motion), {in.raw("motions"), moves}), positions,
         normals},
        jobs))});
    for (const auto& [name, moved] : {std::pair{"positions", &positions}, {"normals", &normals}}) {
        std::vector<bytes> parts = moved->read(3);
        for (std::size_t job = 0; job < 3; ++job) cut_to_mesh(t, parts[job], std::size_t{12} * counts[job]);
        t.require(parts[2] == to_bytes(cloud), "a mesh with no motions must be copied as it is");
        t.answer_each(name, parts);
    }
}

}  // namespace

reply build_snow_meshes(device& gpu, const buffers& in) {
    // A large map with little in it is not worth a third run.
    std::vector ways = every_way;
    if (in.one<shelter_grid>("grid").size == 256 && in.one<snow_window>("window").count() < 256)
        ways.erase(ways.begin() + (way_of(in) == way::starved ? 2 : 1));
    return in_ways(ways, gpu, in, "SNOW-34", mesh_builder(in), {"normals"});
}

reply ride_snow_meshes(device& gpu, const buffers& in) {
    return in_every_way(gpu, in, "SNOW-35", [&](trial& t) { ride_meshes(t, in); });
}

}  // namespace rigcoat::conformance::trials
