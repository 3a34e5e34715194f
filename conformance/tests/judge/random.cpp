#include <set>

#include <nlohmann/json.hpp>

#include "judge/random_cases.hpp"
#include "judge/random_run.hpp"
#include "judge/requirements.hpp"
#include "judge/verdict.hpp"
#include "ports/reference/reference.hpp"
#include "system/files.hpp"
#include "system/locations.hpp"
#include "tests/support/support.hpp"

namespace rigcoat::conformance {
namespace {

/// The reference, but for keeping a joint in seven bits.
class narrow_port final : public respondent {
public:
    [[nodiscard]] const greeting& hello() const override { return hello_; }

    reply ask(const suite_case& question) override {
        reply answer = handlers_.at(question.op->name)(question.source.inputs);
        auto joints = answer.outputs.get<std::uint32_t>("joints");
        // Only past the first record, so that shrinking has something to keep.
        for (std::size_t i = 4; i < joints.size(); ++i) joints[i] &= 127;
        answer.outputs.set("joints", joints);
        return answer;
    }

private:
    greeting hello_ = current_greeting("narrow", {"weights"});
    handlers handlers_ = weights_reference();
};

TEST_CASE("choices stay in their ranges, and a record gives them again", "[PORT-12]") {
    const auto take_some = [](choices& from) {
        return from.list(2, 9, [&] {
            return std::array<double, 5>{1.0 * from.between(-3, 1), 1.0 * from.wide(5, 70000),
                                         from.real(-1, 2), 1.0 * from.below(0),
                                         1.0 * from.between(INT32_MIN, -7)};
        });
    };
    holds([&] {
        choices fresh(draw_bits(), draw<std::uint32_t>(0, 20)),
            any(*rc::gen::arbitrary<std::vector<std::uint32_t>>());
        for (choices* from : {&fresh, &any}) {
            const auto taken = take_some(*from);
            RC_ASSERT(taken.size() >= 2U && taken.size() <= 9U);
            for (const auto& x : taken)
                RC_ASSERT(x[0] >= -3 && x[0] <= 1 && x[1] >= 5 && x[1] <= 70000 && x[2] >= -1 && x[2] <= 2 &&
                          x[3] == 0 && x[4] <= -7);
            choices again(from->record());
            RC_ASSERT(take_some(again) == taken);
        }
    });
    choices simplest(std::vector<std::uint32_t>{});
    CHECK(take_some(simplest) == std::vector<std::array<double, 5>>(2, {0, 5, 0, 0, -7}));
}

TEST_CASE("every operation makes legal requests of any choices, with only the errors that its cases have",
          "[PORT-12][PORT-3]") {
    const handlers reference = reference_port();
    for (const operation* op : operations_of({})) {
        INFO(op->name);
        CHECK(static_cast<bool>(op->random));
        if (!op->random) continue;
        std::set<std::string> codes{""};
        for (const suite_case& one : load_cases({.filters = {op->name + "/*"}}, vector_folder())) {
            if (!one.source.generated) codes.insert(one.expected().error);
        }
        generator random(7);
        for (std::uint32_t number = 0; number < 11; ++number) {
            // As shrinking does: cut short, and with some choices lowered.
            choices fresh = numbered_choices(*op, 2, number);
            op->random(fresh);
            std::vector<std::uint32_t> record = fresh.record();
            record.resize(record.size() * number / 10);
            for (std::uint32_t& choice : record) choice = random.below(12) == 0 ? choice / 2 : choice;
            choices changed(record);
            const suite_case one = chosen_case(*op, changed);
            INFO(one.id);
            CHECK(codes.contains(one.expected().error));
            CHECK(
                find_fault(*op, one.source.inputs, one.expected(), reference.at(op->name)(one.source.inputs))
                    .empty());
            CHECK((find_random_case(*op, one.id).value().source.inputs == one.source.inputs));
        }
    }
}

TEST_CASE("a random failure is shrunk to the least that shows it", "[PORT-12]") {
    const operation& op = *find_operation("weights.decode");
    narrow_port port;
    std::ostringstream out;
    const port_result result =
        judge_at_random(port, {.operations = {&op}, .seed = 3, .cases_each = 50}, {}, out);
    REQUIRE(count_results({result}).failed == 1);
    const case_result& failure = result.cases.at(0);
    CHECK_THAT(failure.message, says("shrunk   from weights.decode/random-3-"));
    const auto records =
        find_random_case(op, failure.id).value().source.inputs.get<std::array<std::uint8_t, 10>>("weights");
    REQUIRE(records.size() == 2);
    CHECK(std::ranges::count_if(records[1].begin(), records[1].begin() + 4,
                                [](int joint) { return joint != 0; }) == 1);
}

TEST_CASE("a run prints its seed, and a command that fails in the same way", "[PORT-12]") {
    const scratch_folder folder;
    const std::string port = rigcoat_port() + " | sed -u 's/distances=../distances=01/'";
    const auto run_with = [&](std::vector<std::string> more) {
        more.insert(more.begin(),
                    {"conform", "--port", port, "--filter", "weights.distance/*", "--random-cases", "40"});
        return run_rigcoat(more);
    };
    const command_result run = run_with({"--seed", "4294967295", "--json", folder / "json"});
    CHECK(run.status == 1);
    CHECK(run.out.starts_with("random cases with --seed 4294967295\n"));
    const auto report = nlohmann::json::parse(read_file(folder / "json"));
    CHECK(report["seed"] == 4294967295U);
    const std::string id = report["cases"][0]["id"];
    CHECK_THAT(run.out, says("--filter " + id + "\n"));
    CHECK_THAT(run_rigcoat({"conform", "--port", port, "--filter", id}).out,
               says("FAIL " + id + "\n") && says("\n0 passed, 1 failed, "));
    CHECK(run_rigcoat({"conform", "--port", rigcoat_port(), "--filter", id}).status == 0);
    CHECK_THAT(run_rigcoat({"explain", id}).out, says("output distances (u32): exactly"));
    CHECK(run_with({"--seed", "4294967295", "--json", folder / "json"}).out == run.out);
    CHECK(run_with({}).out.substr(0, 36) != run_with({}).out.substr(0, 36));
}

TEST_CASE("however short its time, a run asks each chosen operation", "[PORT-12]") {
    const command_result run = run_rigcoat(
        {"conform", "--port", rigcoat_port(), "--profile", "skin", "--random", "1e-9", "--seed", "1"});
    CHECK(run.out.ends_with("\n5 passed, 0 failed, 0 skipped\n"));  // one each, and one in the time
    for (const char* id : {"skin.linear/random-1", "skin.linear/random-1-x", "skin.linear/shrunk-A",
                           "skin.linear/shrunk-_ZZZZZZ1"})
        CHECK(run_rigcoat({"explain", id}).status == 2);
}

TEST_CASE("the specification has words on every operation, and the rules that each names") {
    std::set<std::string> defined;
    for (const requirement& rule : read_requirements(spec_folder())) defined.insert(rule.id);
    for (const operation* op : operations_of({})) {
        INFO(op->name);
        CHECK_FALSE(read_operation_text(spec_folder(), op->name).empty());
        for (const auto* ids : {&op->error_rules, &op->bound_rules}) {
            for (const std::string& id : *ids) CHECK(defined.contains(id));
        }
    }
    CHECK_THAT(run_rigcoat({"explain", "skin.linear"}).out, says("output normals (f32x3): bounded") &&
                                                                says("error  size_mismatch") &&
                                                                says("**SKIN-8**") && says("40 u"));
    CHECK_THAT(run_rigcoat({"explain", "cor.skin_runs"}).out, says("128 ε g p") && says("**SKIN-14**"));
}

}  // namespace
}  // namespace rigcoat::conformance
