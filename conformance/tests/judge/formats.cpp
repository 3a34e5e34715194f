#include <cmath>
#include <sstream>

#include "judge/goldens.hpp"
#include "judge/reports.hpp"
#include "judge/verdict.hpp"
#include "protocol/protocol.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

TEST_CASE("messages survive being written and read", "[PORT-3]") {
    holds([] {
        const buffers sent{{"a", *rc::gen::arbitrary<bytes>()}, {"empty", bytes{}}};
        RC_ASSERT(parse_request(format_request({"id", "op", sent}) + "\r").inputs == sent);
        RC_ASSERT(parse_reply(format_reply("id", sent)).outputs == sent);
    });
    CHECK(parse_reply("id  ok\tx=aBcD \r").outputs.raw("x") == bytes{0xAB, 0xCD});
    CHECK(parse_reply("id error truncated").error == "truncated");
    CHECK(parse_reply("id unsupported").outcome == reply::kind::unsupported);
}

TEST_CASE("a malformed line is refused with its cause", "[PORT-2][PORT-3]") {
    CHECK_THROWS_WITH(parse_reply("id ok x=abc"), says("odd number"));
    CHECK_THROWS_WITH(parse_reply("id ok x=zz"), says("\"zz\" is not hex"));
    CHECK_THROWS_WITH(parse_reply("id ok x=00 x=00"), says("twice"));
    CHECK_THROWS_WITH(parse_reply("id ok 00"), says("name=value"));
    CHECK_THROWS_WITH(parse_reply("id fine\x1b"), says("\"fine\\x1b\""));
    CHECK(excerpt("caf\u00E9 \xE9 \uFEFF\xC3") == "\"caf\u00E9 \\xe9 \\xef\\xbb\\xbf\\xc3\"");
    CHECK_THROWS_WITH(parse_reply("id error"), says("needs a code"));
    CHECK_THROWS_WITH(parse_greeting("hello"), says("rigcoat-port"));
    CHECK_THROWS_WITH(parse_greeting("rigcoat-port protocol=2 spec=1 name=x profiles=skin"),
                      says("protocol version \"2\""));
    CHECK_THROWS_WITH(parse_greeting("rigcoat-port protocol=1 spec=1 name=x"),
                      says("neither profiles= nor operations="));
    CHECK_THROWS_WITH(parse_greeting(std::string("\xFF\xFEr\0i\0", 6)), says("not UTF-16"));
    CHECK(parse_greeting("rigcoat-port new=1 protocol=1 spec=1 name=x profiles=skin,cor\r").profiles ==
          std::vector<std::string>{"skin", "cor"});
}

TEST_CASE("lines are read whole at any length", "[PORT-1]") {
    for (const std::size_t length : {0U, 1U, 65534U, 65535U, 65536U, 131070U, 200000U}) {
        std::istringstream in(std::string(length, 'x') + "\nlast");
        std::string line;
        CHECK((read_line(in, line) && line == std::string(length, 'x')));
        CHECK((read_line(in, line) && line == "last"));
        CHECK_FALSE(read_line(in, line));
    }
}

TEST_CASE("each acceptance class allows its ends and nothing past them", "[NUM-4]") {
    const field number{"x", "f32"}, whole{"x", "i16"};
    const allowed band = expectation().bounded("x", {{1.0, 0x1p-22}}).outputs.at("x");
    const auto passes = [](const field& of, const allowed& expected, const buffer_value& got) {
        return find_fault(of, expected, got.data).empty();
    };
    CHECK(passes(number, band, 1 + 0x1p-22F));
    CHECK(passes(number, band, 1 - 0x1p-22F));
    CHECK_FALSE(passes(number, band, std::nextafter(1 + 0x1p-22F, 2.0F)));
    CHECK_FALSE(passes(number, band, std::nextafter(1 - 0x1p-22F, 0.0F)));
    CHECK_FALSE(passes(number, expectation().bounded("x", {{0, INFINITY}}).outputs.at("x"), NAN));
    CHECK_FALSE(passes(number, expectation().exact("x", 0.0F).outputs.at("x"), -0.0F));
    CHECK_FALSE(passes(number, band, std::vector<float>{1, 1}));
    const allowed either = expectation().either("x", std::int16_t{-2}, std::int16_t{1}).outputs.at("x");
    for (std::int16_t x = -4; x < 4; ++x) CHECK(passes(whole, either, x) == (x >= -2 && x <= 1));
}

TEST_CASE("globs match whole ids") {
    CHECK(matches_glob("weights.*/tie-*", "weights.encode/tie-half"));
    CHECK(matches_glob("*a?*", "aab"));
    CHECK_FALSE(matches_glob("weights.encode", "weights.encode/tie-half"));
    CHECK_FALSE(matches_glob("*b", "aba"));
}

TEST_CASE("a port's text stays text in the reports") {
    const std::vector<port_result> results{
        {"<x y=\"&\">", false, {{"a/b", "skin", {"SKIN-1"}, outcome::failed, "]]></failure>\x01\xFF"}}}};
    const std::string xml = junit_report(results);
    CHECK_THAT(xml, says("name=\"&#60;x y=&#34;&#38;&#34;&#62;\""));
    CHECK_THAT(xml, says("]]&#62;&#60;/failure&#62;??"));
    CHECK_THAT(json_report(results), says("<x y=\\\"&\\\">"));
}

TEST_CASE("goldens survive being read and written, and broken ones are refused", "[PORT-7]") {
    const operation& op = *find_operation("weights.decode");
    const std::string text = read_file(vector_folder() / "weights/weights.decode.json");
    CHECK((format_goldens(op, parse_goldens(op, text)) == text));
    CHECK_THROWS_WITH(parse_goldens(*find_operation("skin.linear"), text), says("another operation"));
    CHECK_THROWS_WITH(parse_goldens(op, text.substr(0, 500)), says("parse error"));
    CHECK_THROWS_WITH(parse_goldens(op, std::string(1000000, '[')), says("nested deeper"));
}

TEST_CASE("a golden that differs from its oracle is reported, and --write mends it", "[PORT-7][PORT-8]") {
    const scratch_folder copy;
    std::filesystem::copy(vector_folder() / "weights", copy / "weights");
    const operation& op = *find_operation("weights.decode");
    const std::string id = "weights.decode/byte-order", file = copy / "weights/weights.decode.json";
    const std::string right = read_file(file);
    auto cases = read_goldens(op, copy.path());
    cases.at(id).expected.outputs.at("joints").low[0] ^= 1;
    write_file(file, format_goldens(op, cases));
    CHECK(run_rigcoat({"conform", "--port", rigcoat_port(), "--vectors", copy / "", "--filter", id}).status ==
          1);

    const command_result stale = run_rigcoat({"goldens", "--vectors", copy / "", "--profile", "weights"});
    CHECK(stale.status == 1);
    CHECK_THAT(stale.out, says("out of date: " + file));
    CHECK(run_rigcoat({"goldens", "--write", "--vectors", copy / "", "--profile", "weights"}).status == 0);
    CHECK((read_file(file) == right));
}

}  // namespace
}  // namespace rigcoat::conformance
