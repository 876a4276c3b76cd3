#include "learned/projector.h"

namespace amble {

namespace {

// Moving and standing, plain and mirrored.
constexpr int kMostQuestions = 4 * kBatch;

}  // namespace

amble_status Projector::load(Container& file, const Model& model, int state_floats) {
    model_ = &model;
    AMBLE_TRY(network_.load(file, "projector", model.vector_path));
    const int dims = model.features.dims;
    file.require(network_.inputs() > dims && network_.outputs() == state_floats + 1, "projector.layers");
    combinations_ = file.read_names("combinations.names");
    groups_ = file.read<uint8_t>("combinations.sets", {combinations_.count(), model.tags.groups});
    pools_ = file.read_indices("combinations.pools", {combinations_.count(), 2, 2}, network_.inputs() - dims, -1);
    kinds_ = file.read<uint8_t>("tags.kinds", {model.tags.groups});
    least_ = file.read<float>("queries.least", {dims});
    greatest_ = file.read<float>("queries.greatest", {dims});
    for (size_t at = 0; at < pools_.size; at += 2)
        file.require(pools_[at] >= 0 || pools_[at + 1] >= 0, "combinations.pools");
    file.require(!pools_.empty(), "combinations.pools");
    AMBLE_TRY(file.status());

    combination_kinds_ = file.arena().array<uint8_t>(combinations_.items.size);
    if (file.arena().failed()) return out_of_memory(file.error());
    for (size_t at = 0; at < groups_.size; ++at) {
        if (groups_[at]) combination_kinds_[at / kinds_.size] |= kinds_[at % kinds_.size];
    }
    return AMBLE_OK;
}

size_t Projector::scratch_floats() const {
    return kMostQuestions * (network_.inputs() + network_.outputs()) + network_.scratch_floats(kMostQuestions);
}

int Projector::combination_of(const uint8_t* allowed) const {
    const int groups = kinds_.count();
    for (int combination = 0; combination < combinations_.count(); ++combination) {
        bool same = true;
        for (int group = 0; group < groups && same; ++group)
            same = !kinds_[group] || !allowed[group] == !groups_[combination * groups + group];
        if (same) return combination;
    }
    return -1;
}

amble_status Projector::refuse(const uint8_t* rules, amble_error* error) const {
    const Names& tags = model_->tags.names;
    fail(error, AMBLE_BAD_ARGUMENT, "This model did not learn the tags \"");
    const char* separator = "";
    for (int tag = 0; tag < tags.count(); ++tag) {
        if (rules[tag] == kEitherWay) continue;
        add_to_message(error, "%s%s%s", separator, rules[tag] == kExcluded ? "-" : "", tags[tag]);
        separator = ",";
    }
    add_to_message(error, "\" together. Add them with amble learn --tags. It learned: ");
    for (int index = 0; index < combinations_.count(); ++index) {
        const char* name = combinations_[index];
        add_to_message(error, "%s%s", *name ? name : "no tags", index + 1 < combinations_.count() ? "; " : ".");
    }
    return AMBLE_BAD_ARGUMENT;
}

template <class Visit>
void Projector::each_question(const Request& request, Visit visit) const {
    const int32_t* pools = &pools_[4 * request.combination];
    const auto both_sides = [&](const int32_t* sides, PoseKind kind) {
        if (sides[0] >= 0) visit(sides[0], kind, false);
        if (sides[1] >= 0) visit(sides[1], kind, true);
    };
    const uint8_t kinds = combination_kinds_[request.combination];
    const PoseKind standing = kinds & kStillPoses ? kStillPoses : kPausePoses;
    const uint8_t wanted = request.kinds & kinds;
    const bool moves = (wanted & kMovingPoses) != 0;
    if (moves) both_sides(pools, kMovingPoses);
    if (!moves || (wanted & standing)) both_sides(pools + 2, standing);
}

void Projector::write_input(const float* query, int pool, bool mirrored, float* input) const {
    const Features& features = model_->features;
    for (int dim = 0; dim < features.dims; ++dim) {
        const float value = mirrored ? features.mirrored(dim, query) : query[dim];
        input[dim] = confined(value, least_[dim], greatest_[dim]);
    }
    std::fill(input + features.dims, input + network_.inputs(), 0.0f);
    input[features.dims + pool] = 1;
}

void Projector::project(Span<Request> requests, float* scratch) const {
    float* outputs = scratch + kMostQuestions * network_.inputs();
    int rows = 0;
    for (const Request& request : requests) {
        each_question(request, [&](int pool, PoseKind, bool mirrored) {
            write_input(request.query, pool, mirrored, scratch + rows++ * network_.inputs());
        });
    }
    network_.run(scratch, outputs, rows, outputs + kMostQuestions * network_.outputs());
    for (Request& request : requests) {
        request.state = nullptr;
        each_question(request, [&](int, PoseKind kind, bool mirrored) {
            const float distance = outputs[network_.outputs() - 1];
            if (!request.state || distance < request.distance)
                request = {request.query, request.combination, request.kinds, outputs, kind, mirrored, distance};
            outputs += network_.outputs();
        });
    }
}

}  // namespace amble
