#include "learned/decompressor.h"

#include "anim/sampling.h"

namespace amble {

namespace {

constexpr float kLargestOutput = 1e4f;

}  // namespace

amble_status Decompressor::load(Container& file, const Model& model) {
    model_ = &model;
    shape_ = PoseShape::of(model.skeleton, model.clips);
    AMBLE_TRY(network_.load(file, "decompressor", model.vector_path));
    file.require(network_.inputs() >= model.features.dims && network_.outputs() == shape_.floats(),
                 "decompressor.layers");
    least_curves_ = file.read<float>("curves.least", {shape_.curves});
    greatest_curves_ = file.read<float>("curves.greatest", {shape_.curves});
    return file.status();
}

size_t Decompressor::scratch_floats() const {
    return kBatch * (state_floats() + shape_.floats()) + shape_.floats() + network_.scratch_floats(kBatch);
}

void Decompressor::decompress(Span<SampleJob> jobs, float* scratch) const {
    float *outputs = scratch + kBatch * state_floats(), *spare = outputs + kBatch * shape_.floats();
    network_.run(scratch, outputs, jobs.count(), spare + shape_.floats());
    // A damaged network may overflow, which the controller cannot bear.
    for (float& output : Span<float>{outputs, jobs.size * shape_.floats()})
        output = confined(output, -kLargestOutput, kLargestOutput);
    const Pose plain = shape_.at(spare);
    for (const SampleJob& job : jobs) {
        const bool mirrored = job.cursor.head->mirrored;
        unpack(outputs, mirrored ? plain : job.pose);
        if (mirrored) mirror_pose(model_->skeleton, model_->clips, plain, job.pose);
        outputs += shape_.floats();
    }
}

void Decompressor::unpack(const float* output, const Pose& pose) const {
    const int joints = shape_.joints;
    const int tracks = shape_.tracks;
    const float *x = output, *y = x + joints, *z = y + joints, *w = z + joints;
    for (int joint = 0; joint < joints; ++joint)
        pose.rotations[joint] = normalised({x[joint], y[joint], z[joint], w[joint]});
    const float *moves = w + joints, *root = moves + 3 * tracks, *curves = root + 3;
    for (int track = 0; track < tracks; ++track)
        pose.translations[track] = {moves[track], moves[tracks + track], moves[2 * tracks + track]};
    *pose.root_motion = {root[0], root[2], root[1]};
    for (int curve = 0; curve < shape_.curves; ++curve)
        pose.curves[curve] = std::min(std::max(curves[curve], least_curves_[curve]), greatest_curves_[curve]);
}

}  // namespace amble
