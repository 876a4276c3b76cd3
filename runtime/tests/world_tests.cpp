// Ground, props and partners.
#include <cmath>
#include <cstring>

#include "game.h"

using namespace check;

namespace {

// Rises along z. It counts its calls in `user`.
void ramp(void* user, const double* points, int32_t count, double* heights) {
    ++*static_cast<int*>(user);
    for (int at = 0; at < count; ++at) heights[at] = 0.2 * points[3 * at + 2];
}

amble_report report_of(const Game& game) {
    auto report = sized<amble_report>();
    amble_crowd_inspect(game.crowd.get(), 0, &report, nullptr);
    return report;
}

}  // namespace

TEST(a_crowd_climbs_a_ramp_with_few_calls_of_the_game) {
    const ModelHandle model = load_model(fixture("world.amble"));
    Game game(model, 16);
    int calls = 0;
    auto ground = sized<amble_ground>();
    ground.heights = ramp;
    ground.user = &calls;
    CHECK(amble_crowd_set_ground(game.crowd.get(), &ground, nullptr) == AMBLE_OK);
    for (int member = 0; member < 16; ++member) game.velocities[2 * member + 1] = 1.2f;
    CHECK(game.step() == AMBLE_OK);
    calls = 0;
    for (int step = 0; step < 240; ++step) CHECK(game.step() == AMBLE_OK);
    CHECK(calls <= 2 * 240);
    CHECK(game.roots[2] > 3);
    CHECK_NEAR(game.roots[1], 0.2 * game.roots[2], 0.03);
}

TEST(a_height_field_is_level_beyond_its_edges) {
    const ModelHandle model = load_model(fixture("world.amble"));
    Game game(model, 1);
    const float field[] = {0, 0, 0.3f, 0.3f};
    auto ground = sized<amble_ground>();
    ground.field = field;
    ground.rows = ground.columns = 2;
    CHECK(amble_crowd_set_ground(game.crowd.get(), &ground, nullptr) == AMBLE_BAD_ARGUMENT);
    ground.cell = 2;
    ground.centre[1] = 5;
    CHECK(amble_crowd_set_ground(game.crowd.get(), &ground, nullptr) == AMBLE_OK);
    CHECK(game.step(0) == AMBLE_OK);
    CHECK_NEAR(game.roots[1], 5.15, 1e-5);
    game.velocities[1] = 1.2f;
    for (int step = 0; step < 240; ++step) CHECK(game.step() == AMBLE_OK);
    CHECK_NEAR(game.roots[1], 5.3, 1e-3);
}

TEST(a_character_walks_to_a_seat_that_it_can_reach) {
    const ModelHandle model = load_model(fixture("world.amble"));
    Game game(model, 1);
    double seat[] = {1, 3, 2};
    amble_action sit = action_named("sit");
    sit.at = seat;
    auto error = sized<amble_error>();
    CHECK(amble_crowd_play(game.crowd.get(), 0, &sit, &error) == AMBLE_BAD_ARGUMENT);
    CHECK(std::strstr(error.message, "cannot reach"));
    seat[1] = 0.5;
    CHECK(amble_crowd_play(game.crowd.get(), 0, &sit, &error) == AMBLE_OK);
    for (int step = 0; step < 900 && !report_of(game).action_held; ++step) CHECK(game.step() == AMBLE_OK);
    CHECK(report_of(game).errand == AMBLE_ERRAND_ACTING);
    CHECK_NEAR(game.positions[0], 1, 0.01);
    CHECK_NEAR(game.positions[2], 2, 0.01);
}

TEST(a_character_keeps_out_of_a_partner_that_walks_through_it) {
    const ModelHandle model = load_model(fixture("world.amble"));
    Game game(model, 1);
    double partner[] = {0.02, 0.95, 2};
    game.goals.partner = partner;
    for (int step = 0; step < 240; ++step) {
        partner[2] -= kDt;
        CHECK(game.step() == AMBLE_OK);
        CHECK(std::hypot(game.positions[0] - partner[0], game.positions[2] - partner[2]) > 0.2);
    }
}
