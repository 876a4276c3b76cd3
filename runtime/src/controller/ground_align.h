// Rough ground. Each foot's animation plays on a floor of its own (foot_floor.h). The hips ride the slope between them,
// no higher than the planted legs reach. On a slope the stride is shorter and quicker, and a long body pitches.
// Reads the root, the locked feet, the pose's root motion and ground curves, and heights that are asked for in a batch.
// Yields the root's height, a rise for the hips and for each toe, and each foot's shift and tilt. Lengths are in the
// model's metres.
#pragma once

#include "anim/pose.h"
#include "base/carver.h"
#include "controller/foot_floor.h"
#include "game/ground.h"

namespace amble {

// Lengths and speeds are for a human, and scale with the body. Slopes are rises per metre.
struct GroundAlignTuning {
    FootFloorTuning foot;
    float slope_spans[2] = {0.22f, 0.53f};  // m before and behind the root, between which its slope is taken
    float max_slope = 1.2f;                 // that the root climbs
    float slope_time = 0.06f;               // s
    float root_stiffness = 14;              // 1/s
    float hips_stiffness = 18;              // 1/s

    float stride_time = 0.15f;       // s
    float walk_shortening = 1.2f;    // a stride is divided by 1 + this times the square of the slope,
    float run_shortening = 0.3f;     // or this at `run_speed`, where quicker steps would scurry
    float run_speed = 4;             // m/s
    float min_stride = 0.59f;        // a factor
    float uphill_shift = 0.08f;      // m for each unit of slope by which the feet go uphill, where the legs reach
    float crouch = 0.06f;            // m for each unit of slope by which the hips are lower
    float max_extension = 0.96f;     // the share of a leg's length
    float walk_extension = 0.3f;     // the same, of an ankle's depth below its hip. The ground folds a leg no farther,
    float run_extension = 0.14f;     // or than this at `run_speed`
    float fold_band = 0.08f;         // m over which that limit is eased in
    float max_knee_speed = 11.2f;    // m/s on a slope. It goes with the root of the body's size, as a pendulum's does
    float knee_speed_share = 2.2f;   // of the root's speed, where that is more
    float level_slope = 0.08f;       // under which that limit is lifted
    float pitch_time = 0.08f;        // s
    float shortest_pitching = 0.3f;  // m between the fore and hind legs
};

class GroundAlign {
public:
    struct Inputs {
        const Root& root;
        // The body's, before any layer.
        Pose pose;
        // The root's velocity, in its own space.
        Vec2 travel;
        // None for a character with no poses, whose root alone follows the ground.
        Span<FootLock> feet;
        bool has_capsule;
        bool airborne;
    };

    static GroundAlign in(Carver& carver, const Skeleton& skeleton, const Clips& clips);
    static int probe_count(int legs);

    // It has been put on the ground.
    bool landed() const { return body_->landed; }
    float hip_rise() const { return body_->hips; }
    // The slope along its length that a body with fore and hind legs is turned to.
    float pitch() const { return body_->pitch; }
    Quat pitch_turn() const { return about_axis({1, 0, 0}, -std::atan(pitch())); }
    // The factor by which the slope shortens the stride. The rate makes up for it.
    float stride() const { return 1 - body_->shortening; }
    // For each foot, above the root.
    Span<const float> floors() const { return {floors_, skeleton_->legs.size}; }
    // How far above its place in the pose the ground puts a toe.
    float toe_rise(int leg, const Pose& pose) const { return floors_[leg] - clip_ground(leg, pose); }
    // Fits a toe's place to the slope and the treads. All in the root's space.
    Vec2 toe_shift(int leg, Vec2 from_hip, Vec2 travel, const GroundAlignTuning& tuning) const;
    Quat tilt(int leg) const { return limbs_[leg].foot.tilt(); }
    // Holds back a thigh whose swing and climb together would whip its knee. `shown` is the joints `seconds` ago.
    void calm_knees(const Vec3* shown, Vec2 travel, float seconds, const JointTransforms& joints,
                    const GroundAlignTuning& tuning) const;
    // The mean distance by which the legs' IK makes up for the ground.
    float mean_correction(const Pose& pose) const;

    // The next step puts it straight on the ground, if there is any.
    void reset();
    // The same, but it remembers the gait.
    void land_again() { body_->landed = false; }
    void continue_from(const GroundAlign& other);
    // With a root that was carried up by so much in the world.
    void carry(double rise) { body_->root_height += rise; }

    // A step's three phases. The first takes the animated joints, and the others its probes once they are measured.
    void lay_probes(const Inputs& in, const JointTransforms& joints, const GroundAlignTuning& tuning, Probes& probes);
    // Returns the height in the world that the root should have.
    double follow_with_root(const Inputs& in, const Place* probes, float seconds, const GroundAlignTuning& tuning);
    // Once the root has it. Returns the next probes.
    const Place* follow_with_legs(const Inputs& in, const Place* probes, float seconds,
                                  const GroundAlignTuning& tuning);

private:
    // Heights are from the root's, and velocities are beyond the climb.
    struct Body {
        bool landed;
        // In the world, when the others were last set.
        double root_height;
        float root_velocity;
        float hips;
        float hips_velocity;
        // Along the way of travel: the ground's, and more slowly, what the clip lacks of that.
        float slope;
        float lacking_slope;
        float shortening;
        float pitch;
        // The root's, in the last step.
        float rise_speed;
    };
    struct Limb {
        FootFloor foot;
        // The animated toe's height above the clip's own ground.
        float clearance;
        // How much lower the leg could reach from where its foot is shown, and how much higher it may fold.
        float slack;
        float room;
        // How far ahead of the middle of all the hips this one is.
        float hip_ahead;
        // Where this one is, once the body has pitched.
        Vec2 hip;
    };

    float clip_ground(int leg, const Pose& pose) const {
        return clips_->ground_curves < 0 ? 0 : pose.curves[clips_->ground_curves + leg];
    }
    float running(const Inputs& in, const GroundAlignTuning& tuning) const {
        return saturate(length(in.travel) / (tuning.run_speed * skeleton_->size));
    }
    float clip_slope(const Pose& pose, const GroundAlignTuning& tuning) const;
    FootFloor::Inputs foot_inputs(int leg, const Inputs& in) const;
    void measure_limb(int leg, const Inputs& in, const JointTransforms& joints, const GroundAlignTuning& tuning);
    void fit_stride(const Inputs& in, float seconds, const GroundAlignTuning& tuning);
    void follow_with_foot(int leg, const Inputs& in, const Place* probes, double base, float seconds,
                          const GroundAlignTuning& tuning);
    void pitch_body(const Inputs& in, float seconds, const GroundAlignTuning& tuning);
    // How far the pitch moves a leg's hip: forward, and up.
    float pitch_advance(int leg) const { return limbs_[leg].hip_ahead * (1 / std::sqrt(1 + square(pitch())) - 1); }
    float pitch_rise(int leg) const { return (limbs_[leg].hip_ahead + pitch_advance(leg)) * pitch(); }
    float wanted_hips(const Inputs& in, const GroundAlignTuning& tuning) const;
    void settle_floor(int leg, const Inputs& in, float seconds, const GroundAlignTuning& tuning);

    const Skeleton* skeleton_;
    const Clips* clips_;
    Body* body_;
    Limb* limbs_;
    float* floors_;
};

}  // namespace amble
