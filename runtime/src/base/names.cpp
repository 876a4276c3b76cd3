#include "base/names.h"

#include <algorithm>

#include "base/status.h"

namespace amble {

namespace {

constexpr size_t kLongestCompared = 63;

int lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

size_t edit_distance(std::string_view a, std::string_view b) {
    size_t row[kLongestCompared + 1];
    const size_t width = std::min(b.size(), kLongestCompared);
    for (size_t j = 0; j <= width; ++j) row[j] = j;
    for (size_t i = 0; i < std::min(a.size(), kLongestCompared); ++i) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; ++j) {
            const size_t replaced = diagonal + (lower_case(a[i]) == lower_case(b[j - 1]) ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row[width];
}

}  // namespace

int Names::find(std::string_view name) const {
    for (int index = 0; index < count(); ++index) {
        if (name == items[index]) return index;
    }
    return -1;
}

amble_status Names::unknown(const char* kind, std::string_view name, amble_error* error) const {
    const int shown = static_cast<int>(std::min<size_t>(name.size(), 200));
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the format bounds it.
    fail(error, AMBLE_BAD_ARGUMENT, "There is no %s \"%.*s\".", kind, shown, name.data());
    const char* nearest = nullptr;
    size_t least = name.size() / 3 + 2;
    for (const char* known : items) {
        if (const size_t distance = edit_distance(name, known); distance < least) {
            least = distance;
            nearest = known;
        }
    }
    if (nearest) add_to_message(error, " Did you mean \"%s\"?", nearest);
    if (items.empty()) add_to_message(error, " There are no %ss.", kind);
    for (int index = 0; index < count(); ++index) {
        if (index == 0) add_to_message(error, " %c%ss:", kind[0] - 'a' + 'A', kind + 1);
        add_to_message(error, " %s%c", items[index], index + 1 < count() ? ',' : '.');
    }
    return AMBLE_BAD_ARGUMENT;
}

}  // namespace amble
