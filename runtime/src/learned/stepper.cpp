#include "learned/stepper.h"

namespace amble {

namespace {

// Nobody can tell where in its stride a character should be after a longer pause.
constexpr float kMostFramesAtOnce = 120;
// Left to play on, a standing pose would wander off. So it settles, and then swings to and fro along its last plan.
constexpr float kSettlingSeconds = 0.5f;
constexpr float kSwaySeconds = 3.5f;
constexpr float kSwayReach = 0.1f;

}  // namespace

amble_status Stepper::load(Container& file, const Model& model, int state_floats) {
    AMBLE_TRY(network_.load(file, "stepper", model.vector_path));
    width_ = state_floats;
    frames_ = network_.outputs() / width_;
    rate_ = model.clips.rate;
    file.require(network_.inputs() == width_ && network_.outputs() == frames_ * width_, "stepper.layers");
    least_ = file.read<float>("states.least", {width_});
    greatest_ = file.read<float>("states.greatest", {width_});
    return file.status();
}

size_t Stepper::scratch_floats() const { return kBatch * (frames_ + 1) * width_ + network_.scratch_floats(kBatch); }

// No state leaves the box that the data lay in, so nothing can run away.
void Stepper::keep_in_range(float* state) const {
    for (int at = 0; at < width_; ++at) state[at] = confined(state[at], least_[at], greatest_[at]);
}

void Stepper::start(const float* state, float* memory) const {
    float* last = memory + kPlanAt + frames_ * width_;
    std::copy_n(state, width_, last);
    keep_in_range(last);
    std::copy_n(last, width_, last - width_);
    memory[kPositionAt] = static_cast<float>(frames_);
    memory[kAgeAt] = memory[kSwayAt] = 0;
}

void Stepper::advance(Span<AdvanceJob> jobs, float* scratch) const {
    float* memories[kBatch];
    Span<float*> waiting{memories, 0};
    for (const AdvanceJob& job : jobs) {
        float* memory = waiting[waiting.size++] = job.cursor.memory;
        const float seconds = std::max(0.0f, job.seconds * job.cursor.head->rate);
        const float age = memory[kAgeAt] += seconds;
        if (job.cursor.head->standing && age > kSettlingSeconds) {
            const float swayed = std::fmod(age - kSettlingSeconds, kSwaySeconds);
            memory[kAgeAt] = kSettlingSeconds + swayed;
            memory[kSwayAt] = kSwayReach * rate_ * std::sin(2 * kPi * swayed / kSwaySeconds);
        } else {
            memory[kPositionAt] += std::min(seconds * rate_, kMostFramesAtOnce);
            memory[kSwayAt] = 0;
        }
    }
    const auto has_plan = [&](const float* memory) { return !(memory[kPositionAt] > static_cast<float>(frames_)); };
    while (true) {
        waiting.size = static_cast<size_t>(std::remove_if(waiting.begin(), waiting.end(), has_plan) - memories);
        if (waiting.empty()) return;
        plan(waiting, scratch);
    }
}

void Stepper::plan(Span<float*> memories, float* scratch) const {
    const int planned = frames_ * width_;
    float* changes = scratch + kBatch * width_;
    for (int row = 0; row < memories.count(); ++row)
        std::copy_n(memories[row] + kPlanAt + planned, width_, scratch + row * width_);
    network_.run(scratch, changes, memories.count(), changes + kBatch * planned);
    for (int row = 0; row < memories.count(); ++row) {
        const float* from = scratch + row * width_;
        float* state = memories[row] + kPlanAt;
        std::copy_n(from, width_, state);
        for (int frame = 0; frame < frames_; ++frame, changes += width_) {
            state += width_;
            for (int at = 0; at < width_; ++at) state[at] = from[at] + changes[at];
            keep_in_range(state);
        }
        memories[row][kPositionAt] -= static_cast<float>(frames_);
    }
}

void Stepper::state_of(const float* memory, int count, float* state) const {
    const float position = confined(memory[kPositionAt], 0, static_cast<float>(frames_));
    const int frame = std::min(static_cast<int>(position), frames_ - 1);
    const float *before = memory + kPlanAt + frame * width_, amount = position - static_cast<float>(frame);
    for (int at = 0; at < count; ++at) state[at] = mix(before[at], before[width_ + at], amount);
    if (memory[kSwayAt] == 0) return;
    const float *first = memory + kPlanAt, *last = first + frames_ * width_;
    const float plans = memory[kSwayAt] / static_cast<float>(frames_);
    for (int at = 0; at < count; ++at) state[at] += (last[at] - first[at]) * plans;
}

}  // namespace amble
