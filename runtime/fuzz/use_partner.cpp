#include "script.h"
#include "uses.h"

namespace fuzz {

namespace {

size_t point_count(const amble_partner_model* model, int list) {
    int count = 0;
    while (amble_partner_model_point(model, list, count)) ++count;
    return static_cast<size_t>(count);
}

}  // namespace

bool use_partner(const Bytes& file) {
    Script script(file);
    const Owner<amble_partner_model> model =
        loaded(amble_partner_model_load, amble_partner_model_destroy, file, script);
    if (!model) return false;
    Arrays arrays;
    const amble_poses poses = arrays.poses(amble_partner_model_body(model.get()), 1);
    auto prediction = sized<amble_prediction>();
    arrays.give(prediction.capsule, 3);
    arrays.give(prediction.trajectory_positions, 6);
    arrays.give(prediction.trajectory_facings, 6);
    arrays.give(prediction.points, 3 * point_count(model.get(), AMBLE_PARTNER_POINTS));

    auto error = sized<amble_error>();
    amble_partner* partner = nullptr;
    amble_partner_create(model.get(), script.convention(), nullptr, &partner, &error);
    const std::vector<float> stream = script.stream();
    std::vector<double> leader(3 * point_count(model.get(), AMBLE_LEADER_POINTS));
    for (size_t frame = 0; partner && frame < 24; ++frame) {
        for (size_t at = 0; at < leader.size() && !stream.empty(); ++at)
            leader[at] = stream[(frame * leader.size() + at) % stream.size()];
        if (!script.below(40)) amble_partner_reset(partner);
        amble_partner_step(partner, script.dt(), leader.data(), &poses, &error);
        amble_partner_prediction(partner, &prediction, &error);
    }
    amble_partner_destroy(partner);
    return true;
}

}  // namespace fuzz
