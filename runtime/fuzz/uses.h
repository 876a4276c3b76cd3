// Each loads a file and then uses it as a game would, in every way. It returns whether the file loaded.
// The sanitizers are the check.
#pragma once

#include "tensor_file.h"

namespace fuzz {

bool use_model(const Bytes& file);
bool use_poser(const Bytes& file);
bool use_partner(const Bytes& file);
bool use_gestures(const Bytes& file);

}  // namespace fuzz
