#include "check.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>

namespace check {

namespace {

struct Test {
    const char* name;
    void (*run)();
};

std::vector<Test>& tests() {
    static std::vector<Test> all;
    return all;
}

int failures = 0;

}  // namespace

bool add_test(const char* name, void (*run)()) {
    tests().push_back({name, run});
    return true;
}

void fail(const char* file, int line, const char* expression) {
    std::printf("%s:%d: failed: %s\n", file, line, expression);
    ++failures;
}

std::vector<char> fixture(const char* name) {
    const char* folder = std::getenv("AMBLE_FIXTURES");
    const std::string path = std::string(folder ? folder : "build/fixtures") + "/" + name;
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        std::printf("%s is missing. Write it with `python -m tests.runtime_fixtures build/fixtures`.\n", path.c_str());
        std::exit(1);
    }
    return {std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>()};
}

CountingAllocator::CountingAllocator() : allocator(sized<amble_allocator>()) {
    allocator.user = this;
    allocator.allocate = [](void* user, size_t bytes) -> void* {
        auto& self = *static_cast<CountingAllocator*>(user);
        if (self.requests++ >= self.fail_at && self.fail_at >= 0) return nullptr;
        ++self.live;
        return std::malloc(bytes);
    };
    allocator.release = [](void* user, void* memory) {
        --static_cast<CountingAllocator*>(user)->live;
        std::free(memory);
    };
}

}  // namespace check

// With an argument, runs only the tests whose names contain it.
int main(int count, char** arguments) {
    int ran = 0;
    for (const auto& test : check::tests()) {
        if (count > 1 && !std::strstr(test.name, arguments[1])) continue;
        const int before = check::failures;
        test.run();
        std::printf("%s %s\n", check::failures == before ? "ok    " : "FAILED", test.name);
        ++ran;
    }
    std::printf("%d tests, %d failures\n", ran, check::failures);
    return ran == 0 || check::failures > 0;
}
