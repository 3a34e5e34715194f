#include "pinned.hpp"

namespace release {

TEST_CASE("1.0: versions, errors and views") {
    static_assert(RIGCOAT_VERSION_MAJOR == 2 && RIGCOAT_VERSION_MINOR + RIGCOAT_VERSION_PATCH >= 0);
    static_assert(format_version >= 1);
    CHECK(numbers(up_axis::y, up_axis::z) == words{0, 1});
    CHECK(numbers(errc::ok, errc::size_mismatch, errc::joint_out_of_range, errc::index_out_of_range,
                  errc::truncated, errc::not_finite, errc::out_of_range, errc::invalid_option,
                  errc::invalid_data, errc::cancelled) == words{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    CHECK(std::string(name_of(errc::truncated)) == "truncated");

    const status failure{.code = errc::cancelled, .message = "stopped", .index = 3, .part = no_index};
    const result<int> failed = failure;
    result<std::string> made = std::string("ab");
    CHECK((!failure.ok() && !failure && !failed.ok() && failed.error().index == 3));
    CHECK((made && made->size() == 2 && *made == "ab" && *std::move(made) == "ab"));

    std::array<int, 4> values{1, 2, 3, 4};
    const strided<int> odd(values.data(), 2, 8), all = values;
    const strided<const int> read_only = odd;
    odd.set(1, 7);
    const strided<int>::value_type third = read_only[1];
    CHECK((third == 7 && odd.size() == 2 && odd.stride() == 8 && odd.data(1) == all.subview(2, 1).data()));
    CHECK(strided<int>().empty());
}

}  // namespace release
