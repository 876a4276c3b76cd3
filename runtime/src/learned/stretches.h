// Lays a codebook's stretches out after a model's stored clips, with the flags, tags, gaits and events of their frames.
#pragma once

#include "learned/codebook.h"
#include "model/model.h"

namespace amble {

// The stored clips are the model's actions, and from now on no search returns a frame of theirs.
amble_status add_stretches(Container& file, const Codebook& codebook, Model& model);

}  // namespace amble
