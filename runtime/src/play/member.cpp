#include "play/member.h"

#include "play/clip_player.h"

namespace amble {

namespace {

struct Carver {
    char* block;
    size_t used = 0;

    template <class Item>
    Item* take(int count) {
        const size_t start = used;
        used += (sizeof(Item) * static_cast<size_t>(count) + 7) / 8 * 8;
        return block ? reinterpret_cast<Item*>(block + start) : nullptr;
    }
};

}  // namespace

void Root::face(double new_heading) {
    constexpr double full_turn = 6.283185307179586;
    heading = std::fabs(new_heading) <= full_turn / 2 ? new_heading : std::remainder(new_heading, full_turn);
    facing = direction_of(static_cast<float>(heading));
}

Member Member::at(const Model& model, char* block) {
    const PoseShape shape = PoseShape::of(model);
    const Span<float> times = model.features.trajectory_times;
    Carver carver{block};
    Member member;
    member.model = &model;
    member.state = carver.take<MemberState>(1);
    member.blend = {block ? &member.state->blend : nullptr, carver.take<float>(Blend::floats_for(shape)), shape};
    member.feet = carver.take<Foot>(shape.legs);
    member.positions = carver.take<Vec3>(shape.joints);
    member.velocities = carver.take<Vec3>(shape.joints);
    member.query = carver.take<float>(model.features.dims);
    member.wishes = carver.take<uint8_t>(2 * model.tags.names.count());
    member.allowed = carver.take<uint8_t>(2 * model.tags.groups);
    member.stage_floats = model.stages->memory_floats();
    member.stage_memory = carver.take<float>(kPlayheads * member.stage_floats);
    member.past = !times.empty() && times[0] < 0 ? carver.take<PastPoint>(kPastPoints) : nullptr;
    member.layer_blend = {block ? &member.state->layer.blend : nullptr, carver.take<float>(Blend::floats_for(shape)),
                          shape};
    member.mask = carver.take<float>(shape.joints);
    member.aim_shares = carver.take<float>(shape.joints);
    member.layered = carver.take<uint8_t>(shape.joints);
    member.bytes = (carver.used + kCacheLine - 1) / kCacheLine * kCacheLine;
    return member;
}

bool Member::playing_features(float* features) const {
    if (head().action) {
        model->features.normalised_of(pose_at(model->clips, head()), features);
    } else if (!state->matching.query_carried) {
        model->stages->features(cursor(), features);
    }
    return head().action || !state->matching.query_carried;
}

}  // namespace amble
