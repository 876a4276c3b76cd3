#include "posing/poser.h"

#include "base/loading.h"

namespace amble::posing {
namespace {

constexpr int kVersion = 1;
// Larger than any body, and small enough that no sum of squares overflows.
constexpr float kLongest = 1e4f;

Angles angles_of(Vec3 values) { return {{values.x, values.y, values.z}}; }

amble_status load_joints(Container& file, Arena& scratch, amble_poser& poser) {
    const int count = poser.skeleton.count();
    const Span<int32_t> base = file.read_indices("body.base", {1}, count);
    const Span<float> size = file.read<float>("body.size", {1}, scratch);
    const Span<float> standing = file.read<float>("body.standing", {1}, scratch);
    const Span<Vec3> offsets = file.read<Vec3>("body.offsets", {count, 3}, scratch);
    const Span<Quat> centres = file.read<Quat>("body.centres", {count, 4}, scratch);
    const Span<Vec3> axes = file.read<Vec3>("body.axes", {count, 3, 3}, scratch);
    const Span<Vec3> ranges = file.read<Vec3>("body.ranges", {count, 2, 3}, scratch);
    const Span<Vec3> stiffness = file.read<Vec3>("body.stiffness", {count, 3}, scratch);
    AMBLE_TRY(file.status());
    poser.base = base[0];
    poser.size = size[0];
    poser.standing = standing[0];
    file.require(poser.size > 1 / kLongest && poser.size < kLongest, "body.size");
    poser.joints = poser.arena.array<Joint>(count);
    if (poser.arena.failed()) return out_of_memory(file.error());
    for (int index = 0; index < count; ++index) {
        Joint& joint = poser.joints[index];
        joint.parent = poser.skeleton.parents[index];
        joint.bends = index > 0 && (joint.parent == poser.base || poser.joints[joint.parent].bends);
        joint.offset = offsets[index];
        joint.centre = normalised(centres[index]);
        joint.least = angles_of(ranges[2 * index]);
        joint.most = angles_of(ranges[2 * index + 1]);
        joint.stiffness = angles_of(stiffness[index]);
        file.require(length(joint.offset) < kLongest, "body.offsets");
        for (int axis = 0; axis < 3; ++axis) {
            joint.axes[axis] = unit(axes[3 * index + axis], Vec3{});
            file.require(-4 < joint.least[axis] && joint.least[axis] <= joint.most[axis] && joint.most[axis] < 4,
                         "body.ranges");
            file.require(joint.stiffness[axis] > 0, "body.stiffness");
        }
    }
    return file.status();
}

amble_status load_points(Container& file, Arena& scratch, amble_poser& poser) {
    int count = 0;
    const Span<int32_t> joints = file.read_indices("points.joints", {&count}, poser.joints.count());
    const Span<Vec3> offsets = file.read<Vec3>("points.offsets", {count, 3}, scratch);
    const Span<float> lowest = file.read<float>("points.lowest", {count}, scratch);
    poser.names = file.read_names("points.names", count);
    poser.roles = file.read_names("roles.names");
    poser.role_points = file.read_indices("roles.points", {poser.roles.count()}, count);
    file.require(count >= poser.joints.count(), "points.joints");
    AMBLE_TRY(file.status());
    poser.points = poser.arena.array<Point>(count);
    const Span<float> reach = scratch.array<float>(count);
    if (poser.arena.failed() || scratch.failed()) return out_of_memory(file.error());
    for (int index = 0; index < count; ++index) {
        const bool is_joint = index < poser.joints.count();
        file.require(!is_joint || joints[index] == index, "points.joints");
        file.require(length(offsets[index]) < kLongest && std::fabs(lowest[index]) < kLongest, "points.offsets");
        poser.points[index] = {joints[index], offsets[index], lowest[index], -1};
        if (!is_joint) {
            reach[index] = reach[joints[index]] + length(offsets[index]);
        } else if (poser.joints[index].bends) {
            reach[index] = reach[poser.joints[index].parent] + length(poser.joints[index].offset);
        }
        poser.span = std::max(poser.span, 2 * reach[index]);
    }
    return file.status();
}

amble_status load_sensed(Container& file, Arena& scratch, amble_poser& poser) {
    int count = 0;
    const Span<int32_t> points = file.read_indices("sensed.points", {&count}, poser.points.count());
    const Span<Vec3> means = file.read<Vec3>("sensed.means", {count, 3}, scratch);
    const Span<float> certainties = file.read<float>("sensed.certainties", {count}, scratch);
    const Span<int32_t> schemes = file.read_indices("sensed.schemes", {count}, kSchemes + 1);
    file.require(count > 0 && !points.empty() && points[0] == poser.base, "sensed.points");
    AMBLE_TRY(file.status());
    poser.sensed = poser.arena.array<SensedPoint>(count);
    if (poser.arena.failed()) return out_of_memory(file.error());
    for (int index = 0; index < count; ++index) {
        file.require(poser.poses(points[index]) && poser.points[points[index]].sensed < 0, "sensed.points");
        file.require(certainties[index] > 0, "sensed.certainties");
        poser.sensed[index] = {points[index], means[index], certainties[index], schemes[index]};
        poser.points[points[index]].sensed = index;
    }
    return file.status();
}

amble_status load_network(Container& file, const char* name, int path, int inputs, int outputs, Network& network) {
    AMBLE_TRY(network.load(file, name, path));
    file.require(network.inputs() == inputs && network.outputs() == outputs, name);
    return file.status();
}

amble_status load_networks(Container& file, int path, amble_poser& poser) {
    if (!file.has("schemes.limbs")) {
        return load_network(file, "network", path, 4 * poser.sensed.count() + 1, poser.outputs(), poser.network);
    }
    poser.limbs = file.read_indices("schemes.limbs", {poser.joints.count()}, poser.joints.count());
    const char* const names[kSchemes] = {"schemes.0", "schemes.1", "schemes.2"};
    for (int scheme = 0; scheme < kSchemes; ++scheme) {
        int inputs = 0;
        for (const SensedPoint& point : poser.sensed) inputs += point.scheme <= scheme ? 3 : 0;
        AMBLE_TRY(load_network(file, names[scheme], path, inputs, poser.outputs(), poser.schemes[scheme]));
    }
    return file.status();
}

}  // namespace
}  // namespace amble::posing

using namespace amble;
using namespace amble::posing;

amble_status amble_poser_load(const void* data, size_t size, const amble_load_options* options, amble_poser** result,
                              amble_error* error) {
    LoadSettings settings{};
    AMBLE_TRY(read_load_options(options, settings, error));
    return build_handle(settings.allocator, result, error, [&](amble_poser& poser) {
        Container file(poser.arena, error);
        Arena scratch(settings.allocator);
        AMBLE_TRY(file.open(data, size, "poser", kVersion));
        AMBLE_TRY(load_skeleton(file, poser.skeleton));
        AMBLE_TRY(load_joints(file, scratch, poser));
        AMBLE_TRY(load_points(file, scratch, poser));
        AMBLE_TRY(load_sensed(file, scratch, poser));
        return load_networks(file, settings.vector_path, poser);
    });
}

void amble_poser_destroy(amble_poser* poser) { destroy_handle(poser); }

int32_t amble_poser_joint_count(const amble_poser* poser) { return poser ? poser->joints.count() : 0; }

int32_t amble_poser_point_count(const amble_poser* poser) { return poser ? poser->points.count() : 0; }

const char* amble_poser_point_name(const amble_poser* poser, int32_t point) {
    return point >= 0 && point < amble_poser_point_count(poser) ? poser->names[point] : nullptr;
}

int32_t amble_poser_point_parent(const amble_poser* poser, int32_t point) {
    if (!amble_poser_point_name(poser, point)) return -1;
    return point < poser->joints.count() ? poser->joints[point].parent : poser->points[point].joint;
}

amble_status amble_poser_find_point(const amble_poser* poser, const char* name, int32_t* point, amble_error* error) {
    if (!poser || !name || !point) return null_argument(error, !poser ? "poser" : !name ? "name" : "point");
    *point = poser->names.find(name);
    if (const int role = poser->roles.find(name); *point < 0 && role >= 0) *point = poser->role_points[role];
    return *point >= 0 ? AMBLE_OK : poser->names.unknown("point", name, error);
}
