// An .amble file taken apart, so that it can be changed and still get past the checksum.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "base/tensor_table.h"

namespace fuzz {

using Bytes = std::vector<char>;
using amble::TensorType;

struct Tensor {
    std::string name;
    TensorType type;
    std::vector<int> shape;
    Bytes data;

    size_t item_size() const { return type == TensorType::kU8 ? 1 : type == TensorType::kI16 ? 2 : 4; }
    size_t count() const { return data.size() / item_size(); }
    double get(size_t index) const;
    // An integer type wraps round.
    void set(size_t index, double value);
    // A longer axis repeats what it had.
    void resize(size_t axis, int length);
};

struct TensorFile {
    // There are no tensors if the bytes have no table.
    explicit TensorFile(const Bytes& bytes);
    Tensor* find(const std::string& name);
    Bytes sealed() const;

    std::vector<Tensor> tensors;
};

// Makes the checksum right, if there is one.
void seal(Bytes& file);

}  // namespace fuzz
