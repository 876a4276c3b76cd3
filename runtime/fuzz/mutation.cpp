// Changes a file by its tensors. Changed bytes would nearly all be refused at once, or land in a harmless number.
#include <algorithm>
#include <random>

#include "tensor_file.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace fuzz {

namespace {

class Mutation {
public:
    explicit Mutation(unsigned seed) : random_(seed) {}

    Bytes of(const Bytes& bytes) {
        TensorFile file(bytes);
        if (file.tensors.empty() || !below(32)) return with_other_table(bytes);
        do change(file);
        while (file.tensors.size() > 1 && !below(3));
        return file.sealed();
    }

private:
    size_t below(size_t limit) { return random_() % limit; }
    double one_of(std::initializer_list<double> values) { return values.begin()[below(values.size())]; }

    Bytes with_other_table(Bytes bytes) {
        const size_t table = std::min<size_t>(bytes.size(), 8192);
        if (table) LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), table, table);
        seal(bytes);
        return bytes;
    }

    void change(TensorFile& file) {
        Tensor *script = file.find("fuzz.script"), *body = file.find("body");
        const size_t chosen = below(file.tensors.size());
        Tensor& tensor = script && !below(6) ? *script : file.tensors[chosen];
        const size_t kind = below(32);
        if (body && !below(3)) {
            body->data = of(body->data);
            *body = {body->name, TensorType::kU8, {static_cast<int>(body->data.size())}, body->data};
        } else if (kind == 0) {
            file.tensors.erase(file.tensors.begin() + static_cast<long>(chosen));
        } else if (kind < 4 && !tensor.shape.empty()) {
            change_length(file, tensor.shape[below(tensor.shape.size())]);
        } else if (tensor.count() > 0) {
            change_values(tensor);
        }
    }

    // Of every axis and list of names that has this length, so that the tensors may still fit one another.
    void change_length(TensorFile& file, int had) {
        const auto has = static_cast<int>(one_of({0, 1, 2, had - 1., had + 1., had / 2., had * 2., 17, 65}));
        if (has < 0 || has > 4096) return;
        for (Tensor& tensor : file.tensors) {
            if (tensor.name.rfind("amble.", 0) == 0) continue;
            if (tensor.name.find(".names") != std::string::npos) {
                if (std::count(tensor.data.begin(), tensor.data.end(), 0) == had) change_name_count(tensor, has);
                continue;
            }
            for (size_t axis = 0; axis < tensor.shape.size(); ++axis) {
                const auto fits = [&](int length) { return length <= 4096; };
                if (tensor.shape[axis] == had && std::all_of(tensor.shape.begin(), tensor.shape.end(), fits) &&
                    tensor.count() > 0 && tensor.count() / had * has < 200000) {
                    tensor.resize(axis, has);
                }
            }
            if (tensor.type == TensorType::kI32) follow_length(tensor, had, has);
        }
    }

    static void change_name_count(Tensor& names, int count) {
        Bytes text;
        for (size_t at = 0; count > 0; ++at) {
            text.push_back(at < names.data.size() ? names.data[at] : at % 2 ? '\0' : 'a');
            count -= text.back() == 0;
        }
        names = {names.name, TensorType::kU8, {static_cast<int>(text.size())}, text};
    }

    // Ends of ranges move with the axis, and indices stay inside it.
    static void follow_length(Tensor& tensor, int had, int has) {
        for (size_t at = 0; at < tensor.count(); ++at) {
            const double value = tensor.get(at);
            if (value == had) tensor.set(at, has);
            if (value >= has && value < had && tensor.shape[0] == has) tensor.set(at, has - 1);
        }
    }

    // One value, a run of them, a column or all.
    void change_values(Tensor& tensor) {
        const size_t count = tensor.count(), kind = below(8);
        const size_t first = kind == 0 ? 0 : below(count);
        const size_t stride = kind == 1 && !tensor.shape.empty() ? static_cast<size_t>(tensor.shape.back()) : 1;
        const size_t end = kind < 2 ? count : kind == 2 ? first + 1 + below(count - first) : first + 1;
        const bool real = tensor.type == TensorType::kF32, scaled = real && !below(3);
        const double value = real ? odd_real() : odd_whole(tensor, first);
        for (size_t at = kind == 1 ? first % stride : first; at < end; at += stride)
            tensor.set(at, scaled ? std::clamp(tensor.get(at) * value, -1e30, 1e30) : value);
    }

    double odd_real() {
        return one_of({1, 1, -1}) * one_of({0, 0,         1e-38, 1e-20, 2e-12, 2e-9, 1e-4, 0.01, 0.5,  1,   1,
                                            2, 3.1415927, 10,    99,    999,   9e3,  9e5,  9e8,  9e11, 1e30});
    }

    double odd_whole(const Tensor& tensor, size_t at) {
        const double now = tensor.get(at), other = tensor.get(below(tensor.count()));
        return one_of({0, 1, -1, 2, now + 1, now - 1, other, other, other + 1, static_cast<double>(below(32)),
                       static_cast<double>(below(256)), one_of({32767, -32768, 65536, INT32_MAX, INT32_MIN})});
    }

    std::mt19937 random_;
};

}  // namespace

}  // namespace fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    const fuzz::Bytes changed = fuzz::Mutation(seed).of(fuzz::Bytes(data, data + size));
    if (changed.size() > most) return size;
    std::copy(changed.begin(), changed.end(), data);
    return changed.size();
}

// Swaps in a tensor of the other file.
extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* out, size_t most, unsigned seed) {
    fuzz::TensorFile file(fuzz::Bytes(first, first + first_size)), other(fuzz::Bytes(second, second + second_size));
    for (size_t tried = 0; tried < other.tensors.size(); ++tried) {
        const fuzz::Tensor& theirs = other.tensors[(seed + tried) % other.tensors.size()];
        fuzz::Tensor* ours = file.find(theirs.name);
        if (!ours || ours->shape != theirs.shape || ours->data == theirs.data || ours->name == "amble.checksum")
            continue;
        *ours = theirs;
        const fuzz::Bytes crossed = file.sealed();
        if (crossed.size() > most) break;
        std::copy(crossed.begin(), crossed.end(), out);
        return crossed.size();
    }
    return 0;
}
