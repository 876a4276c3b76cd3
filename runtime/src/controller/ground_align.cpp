#include "controller/ground_align.h"

#include <cfloat>

#include "anim/local_to_model.h"
#include "anim/two_bone_ik.h"

namespace amble {

namespace {

// After the one under the root, a pair for each span: before it and behind it.
constexpr int kRootProbes = 5;
constexpr float kRounding = 1e-5f;  // m

// The way of travel, which fades as it stops.
Vec2 faded_way(Vec2 travel, float creep_speed) {
    return travel * (1 / std::sqrt(dot(travel, travel) + square(creep_speed)));
}

// A spring in a frame that rises at `climb`, so that it does not trail a steady slope.
void pull_climbing(float& height, float& velocity, float goal, float climb, float stiffness, float seconds) {
    height += climb * seconds;
    Spring::over(seconds, stiffness).pull(height, velocity, goal);
}

// Follows `value` until it is within `band` of `limit`, and then levels off below that.
float level_off(float value, float limit, float band) {
    const float over = value - (limit - band);
    return over <= 0 ? value : limit - band + over * band / std::hypot(over, band);
}

}  // namespace

GroundAlign GroundAlign::in(Carver& carver, const Skeleton& skeleton, const Clips& clips) {
    GroundAlign align;
    align.skeleton_ = &skeleton;
    align.clips_ = &clips;
    align.body_ = carver.take<Body>();
    align.limbs_ = carver.take<Limb>(skeleton.legs.count());
    align.floors_ = carver.take<float>(skeleton.legs.count());
    return align;
}

int GroundAlign::probe_count(int legs) { return kRootProbes + FootFloor::kProbes * legs; }

Vec2 GroundAlign::toe_shift(int leg, Vec2 from_hip, Vec2 travel, const GroundAlignTuning& tuning) const {
    const float size = skeleton_->size;
    const Vec2 way = faded_way(travel, tuning.foot.creep_speed * size);
    const float uphill = tuning.uphill_shift * size * body_->lacking_slope;
    return way * (uphill + limbs_[leg].foot.shift() - body_->shortening * dot(from_hip, way)) +
           Vec2{0, pitch_advance(leg)};
}

void GroundAlign::calm_knees(const Vec3* shown, Vec2 travel, float seconds, const JointTransforms& joints,
                             const GroundAlignTuning& tuning) const {
    float slope = std::max(std::fabs(body_->slope), std::fabs(body_->lacking_slope));
    // A foot meets the first step before the root's slope shows it.
    for (const float floor : floors())
        slope = std::max(slope, std::fabs(floor) / (tuning.slope_spans[0] * skeleton_->size));
    const float steepness = slope / tuning.level_slope;
    if (steepness < 0.1f) return;
    const float speed = length(travel);
    const float fastest = std::max(tuning.max_knee_speed * std::sqrt(skeleton_->size), tuning.knee_speed_share * speed);
    const float farthest = fastest * seconds / std::min(steepness, 1.0f);
    const Vec3 carried = at_height(travel, body_->rise_speed) * seconds;
    for (const Leg& leg : skeleton_->legs) {
        const Vec3 hip = joints.positions[leg.hip];
        const Vec3 before = shown[leg.knee] - carried - hip;
        const Vec3 thigh = joints.positions[leg.knee] - hip;
        if (length(thigh - before) <= farthest + kRounding) continue;
        Vec3 calm = thigh;
        for (int pass = 0; pass < 3; ++pass)
            calm = unit(before + clamp_length(calm - before, farthest), Vec3{}) * length(thigh);
        point_thigh(*skeleton_, leg, calm, joints);
    }
}

float GroundAlign::mean_correction(const Pose& pose) const {
    const int legs = skeleton_->legs.count();
    float mean = 0;
    for (int leg = 0; leg < legs; ++leg)
        mean += std::fabs(toe_rise(leg, pose) - body_->hips) / static_cast<float>(legs);
    return mean;
}

void GroundAlign::reset() {
    *body_ = {};
    std::fill_n(limbs_, skeleton_->legs.size, Limb{});
    std::fill_n(floors_, skeleton_->legs.size, 0.0f);
}

void GroundAlign::continue_from(const GroundAlign& other) {
    const size_t legs = std::min(skeleton_->legs.size, other.skeleton_->legs.size);
    *body_ = *other.body_;
    std::copy_n(other.limbs_, legs, limbs_);
    std::copy_n(other.floors_, legs, floors_);
}

// Of the clip's own ground, along its way.
float GroundAlign::clip_slope(const Pose& pose, const GroundAlignTuning& tuning) const {
    if (clips_->rise_curve < 0) return 0;
    return pose.curves[clips_->rise_curve] /
           std::max(length(on_ground(*pose.root_motion)), tuning.foot.creep_speed * skeleton_->size);
}

FootFloor::Inputs GroundAlign::foot_inputs(int leg, const Inputs& in) const {
    return {in.feet[leg], in.travel, skeleton_->size};
}

void GroundAlign::measure_limb(int leg, const Inputs& in, const JointTransforms& joints,
                               const GroundAlignTuning& tuning) {
    const Leg& bones = skeleton_->legs[leg];
    const Vec3 hip = joints.positions[bones.hip];
    const Vec3 knee = joints.positions[bones.knee];
    const Vec3 ankle = ankle_position(bones, joints);
    const Vec3 toe = toe_position(bones, joints);
    Limb& limb = limbs_[leg];
    limb.hip = on_ground(hip) + Vec2{0, pitch_advance(leg)};
    const float whole = length(knee - hip) + length(ankle - knee);
    const Vec2 shown = on_ground(ankle - toe) + in.feet[leg].position() - limb.hip;
    const float reach = std::max(tuning.max_extension * whole, length(ankle - hip));
    const float depth = hip.y - ankle.y;
    limb.clearance = toe.y - clip_ground(leg, in.pose);
    limb.slack = std::max(std::sqrt(std::max(square(reach) - dot(shown, shown), 0.0f)) - depth, 0.0f);
    // A short-legged figure's hip joints may be above its hips.
    const float top = in.feet.count() > 2 ? hip.y : std::min(hip.y, joints.positions[skeleton_->hips].y);
    const float tilted = toe.y + rotate(limb.foot.tilt(), ankle - toe).y;
    const float extension = mix(tuning.walk_extension, tuning.run_extension, running(in, tuning));
    limb.room = top - std::max(tilted, ankle.y) - extension * whole;
}

void GroundAlign::lay_probes(const Inputs& in, const JointTransforms& joints, const GroundAlignTuning& tuning,
                             Probes& probes) {
    const Vec2 way = unit(in.travel, Vec2{});
    // Each looks for the ground where the slope would have it.
    const auto add = [&](Vec2 point) {
        probes.add(in.root.on_floor(point) + Vec3{0, body_->slope * dot(point, way) * in.root.scale, 0});
    };
    add({});
    for (const float span : tuning.slope_spans) {
        add(way * (span * skeleton_->size));
        add(way * (-span * skeleton_->size));
    }
    const float middle = middle_of_hips(*skeleton_, joints).z;
    for (int leg = 0; leg < in.feet.count(); ++leg) {
        const Leg& bones = skeleton_->legs[leg];
        limbs_[leg].hip_ahead = joints.positions[bones.hip].z - middle;
        measure_limb(leg, in, joints, tuning);
        Vec2 points[FootFloor::kProbes];
        const Vec2 along = on_ground(toe_position(bones, joints) - ankle_position(bones, joints));
        limbs_[leg].foot.plan(foot_inputs(leg, in), along, tuning.foot, points);
        for (const Vec2 point : points) add(point);
    }
}

// A leg on a slope has less reach downhill, and less room uphill, the farther its foot is from the hip.
void GroundAlign::fit_stride(const Inputs& in, float seconds, const GroundAlignTuning& tuning) {
    const float own = clip_slope(in.pose, tuning);
    const float lacking = body_->slope - std::clamp(own, std::min(body_->slope, 0.0f), std::max(body_->slope, 0.0f));
    const float share = damp_share(seconds, tuning.stride_time);
    const float shortening = mix(tuning.walk_shortening, tuning.run_shortening, running(in, tuning));
    const float stride = 1 / (1 + shortening * square(lacking));
    body_->lacking_slope = settled(mix(body_->lacking_slope, lacking, share));
    body_->shortening = settled(mix(body_->shortening, 1 - std::max(stride, tuning.min_stride), share));
}

double GroundAlign::follow_with_root(const Inputs& in, const Place* probes, float seconds,
                                     const GroundAlignTuning& tuning) {
    const Root& root = in.root;
    const float size = skeleton_->size;
    const auto rise = [&](int to, int from) { return static_cast<float>(probes[to].y - probes[from].y) / root.scale; };
    const float slope = (rise(1, 2) + rise(3, 4)) / (2 * (tuning.slope_spans[0] + tuning.slope_spans[1]) * size);
    const bool climbs = std::fabs(slope) < tuning.max_slope && !in.airborne;
    body_->slope = settled(mix(body_->slope, climbs ? slope : 0, damp_share(seconds, tuning.slope_time)));
    fit_stride(in, seconds, tuning);
    if (in.has_capsule) return root.place.y;
    auto height = static_cast<float>((root.place.y - probes[0].y) / root.scale);
    const float climb = body_->slope * length(in.travel);
    pull_climbing(height, body_->root_velocity, 0, climb, tuning.root_stiffness, seconds);
    return probes[0].y + (landed() ? height * root.scale : 0);
}

// Ground that is far from both the root's and its slope is a wall or a drop. `base` is the root's, in the world.
void GroundAlign::follow_with_foot(int leg, const Inputs& in, const Place* probes, double base, float seconds,
                                   const GroundAlignTuning& tuning) {
    const Root& root = in.root;
    const float highest = kHighestStep * skeleton_->size;
    const Vec2 uphill = turn(unit(in.travel, Vec2{}), root.facing) * body_->slope;
    const auto level = static_cast<float>((base - root.place.y) / root.scale);
    float heights[FootFloor::kProbes] = {};
    for (int probe = 0; probe < FootFloor::kProbes && !in.airborne; ++probe) {
        const Vec3 at = (probes[probe] - root.place) * (1 / root.scale);
        const float expected = dot(uphill, on_ground(at));
        const float above = at.y - level;
        const bool within = above > std::min(expected, 0.0f) - highest && above < std::max(expected, 0.0f) + highest;
        heights[probe] = within ? at.y : probe == FootFloor::kToe ? level : heights[FootFloor::kToe];
    }
    limbs_[leg].foot.follow(foot_inputs(leg, in), heights, clip_slope(in.pose, tuning), landed() ? seconds : 0,
                            tuning.foot);
}

// To the line that best fits the feet's floors, each taken back along the slope to its hip.
void GroundAlign::pitch_body(const Inputs& in, float seconds, const GroundAlignTuning& tuning) {
    const Vec2 uphill = unit(in.travel, Vec2{}) * body_->slope;
    float moment = 0;
    float spread = 0;
    for (int leg = 0; leg < in.feet.count(); ++leg) {
        const Limb& limb = limbs_[leg];
        const float from_hip = dot(uphill, in.feet[leg].position() - limb.hip);
        const float ahead = limb.hip_ahead + pitch_advance(leg);
        moment += ahead * (limb.foot.line() - clip_ground(leg, in.pose) - from_hip);
        spread += square(ahead);
    }
    const bool is_long = spread > square(tuning.shortest_pitching * skeleton_->size);
    const float wanted = is_long ? std::clamp(moment / spread, -tuning.max_slope, tuning.max_slope) : 0;
    body_->pitch = settled(mix(body_->pitch, wanted, landed() ? damp_share(seconds, tuning.pitch_time) : 1));
}

float GroundAlign::wanted_hips(const Inputs& in, const GroundAlignTuning& tuning) const {
    const float size = skeleton_->size;
    const Vec2 way = faded_way(in.travel, tuning.foot.creep_speed * size);
    const float slope = body_->slope - clip_slope(in.pose, tuning);
    float mean = -tuning.crouch * size * std::fabs(body_->lacking_slope) * length(way);
    float highest = FLT_MAX;
    float lowest = -FLT_MAX;
    for (int leg = 0; leg < in.feet.count(); ++leg) {
        const Limb& limb = limbs_[leg];
        const FootLock& lock = in.feet[leg];
        // Uphill the heel is below the toe, and the leg must reach that.
        const float own = limb.foot.line() - clip_ground(leg, in.pose) - limb.foot.heel_drop(size, tuning.foot);
        const float ahead = dot(way, lock.position() - limb.hip);
        const float at_hip = own - slope * ahead - pitch_rise(leg);
        mean += at_hip / static_cast<float>(in.feet.count());
        if (skeleton_->legs[leg].hip == skeleton_->legs[leg].toe) {
            // A rigid leg cannot bend, so the hips are as high as keeps it out of the ground.
            lowest = std::max(lowest, limb.foot.line() - clip_ground(leg, in.pose) - pitch_rise(leg) -
                                          std::max(limb.clearance, 0.0f));
            continue;
        }
        // The hips start down before a foot reaches for lower ground, and leave behind one that has been lifted.
        const float bearing = lock.down() ? 1 : limb.foot.nearness_to_landing(lock);
        highest = std::min(highest, own - pitch_rise(leg) + limb.slack + (1 - bearing) * kHighestStep * size);
        lowest = std::max(lowest, own - pitch_rise(leg) - std::max(limb.room + limb.clearance, 0.0f));
    }
    return std::max(std::min(mean, highest), lowest);
}

void GroundAlign::settle_floor(int leg, const Inputs& in, float seconds, const GroundAlignTuning& tuning) {
    Limb& limb = limbs_[leg];
    const float body_floor = body_->hips + pitch_rise(leg) + clip_ground(leg, in.pose);
    limb.foot.settle(foot_inputs(leg, in), limb.clearance, body_floor, seconds, tuning.foot);
    const float room = std::max(limb.room, 0.0f);
    const float band = std::min(tuning.fold_band * skeleton_->size, room);
    floors_[leg] = body_floor + level_off(limb.foot.floor() - body_floor, room, band);
}

const Place* GroundAlign::follow_with_legs(const Inputs& in, const Place* probes, float seconds,
                                           const GroundAlignTuning& tuning) {
    const Root& root = in.root;
    const int legs = in.feet.count();
    // All stays where it is in the world while the root rises past it, but a capsule in the air takes the body along.
    const float rise = in.airborne ? 0 : static_cast<float>(root.place.y - body_->root_height) / root.scale;
    const float limit = kHighestStep * skeleton_->size;
    body_->root_height = root.place.y;
    body_->rise_speed = rise * per_second(seconds);
    body_->hips = std::clamp(body_->hips - rise, -limit, limit);

    const double base = in.has_capsule ? root.place.y : probes[0].y;
    for (int leg = 0; leg < legs; ++leg) {
        limbs_[leg].foot.rebase(rise, limit + tuning.max_slope * length(in.feet[leg].position()));
        follow_with_foot(leg, in, probes + kRootProbes + leg * FootFloor::kProbes, base, seconds, tuning);
    }
    if (legs > 2) pitch_body(in, seconds, tuning);
    const float hips = legs ? wanted_hips(in, tuning) : 0;
    const float climb = body_->slope * length(in.travel);
    pull_climbing(body_->hips, body_->hips_velocity, hips, climb, tuning.hips_stiffness, seconds);
    const float settling = landed() ? seconds : 0;
    if (!landed()) *body_ = {true, root.place.y, 0, hips, 0, 0, 0, 0, body_->pitch, 0};
    for (int leg = 0; leg < legs; ++leg) settle_floor(leg, in, settling, tuning);
    return probes + probe_count(legs);
}

}  // namespace amble
