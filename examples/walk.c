/* Walks a character round a figure of eight for a minute. Given a second file, it writes every joint's position there.
 * `amble export` puts it beside the runtime, and there:
 *
 *     cmake -B build && cmake --build build && build/walk hero.amble [joints.csv]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "amble.h"

enum { CORNERS = 400 };
static const double PI = 3.141592653589793;

static void quit(const char* problem, const char* path) {
    fprintf(stderr, "%s%s\n", problem, path);
    exit(2);
}

static void check(amble_status status, const amble_error* error) {
    if (status != AMBLE_OK) quit(error->message, "");
}

static amble_model* load(const char* path, amble_error* error) {
    FILE* file = fopen(path, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char* bytes = length > 0 ? malloc((size_t)length) : NULL;
    if (!bytes) quit("This cannot be read: ", path);
    rewind(file);
    amble_model* model = NULL;
    check(amble_model_load(bytes, fread(bytes, 1, (size_t)length, file), NULL, &model, error), error);
    free(bytes);
    fclose(file);
    return model;
}

static amble_path* make_eight(amble_error* error) {
    double points[2 * CORNERS];
    for (int corner = 0; corner < CORNERS; ++corner) {
        points[2 * corner] = 5 * sin(corner * 2 * PI / CORNERS);
        points[2 * corner + 1] = 2.5 * sin(corner * 4 * PI / CORNERS);
    }
    amble_path* path = NULL;
    check(amble_path_create(points, CORNERS, 1, AMBLE_GLTF, NULL, &path, error), error);
    return path;
}

static void walk(const amble_model* model, const amble_path* path, FILE* table, amble_error* error) {
    amble_crowd* hero = NULL;
    const amble_start start = {.size = sizeof start, .heading = PI / 4};
    check(amble_crowd_create(model, 1, 1, NULL, NULL, &hero, error), error);
    check(amble_crowd_reset(hero, 0, &start, error), error);

    amble_model_info info = {.size = sizeof info};
    amble_model_describe(model, &info);
    double root[3] = {0}, *joints = malloc(3 * (size_t)info.joints * sizeof *joints);
    if (!joints) quit("Memory ran out.", "");
    const float speed = 1.2f;
    /* A game would set .velocity from its stick, and ask for .local_rotations to put on its bones. */
    const amble_goals goals = {.size = sizeof goals, .path = &path, .speed = &speed};
    const amble_poses poses = {.size = sizeof poses, .root_position = root, .world_positions = joints};

    for (int frame = 1; frame <= 3600; ++frame) {
        check(amble_crowd_step(hero, 0, 0, 1, 1.0 / 60, &goals, &poses, error), error);
        if (frame % 600 == 0) printf("%d s: x %.3f z %.3f\n", frame / 60, root[0], root[2]);
        for (int at = 0; table && at < 3 * info.joints; ++at)
            fprintf(table, "%.7f%c", joints[at], at + 1 < 3 * info.joints ? ',' : '\n');
    }
    free(joints);
    amble_crowd_destroy(hero);
}

int main(int count, char** arguments) {
    if (count < 2 || count > 3) quit("Usage: walk MODEL [JOINTS.csv]", "");
    amble_error error = {.size = sizeof error};
    amble_model* model = load(arguments[1], &error);
    amble_path* eight = make_eight(&error);
    FILE* table = count == 3 ? fopen(arguments[2], "w") : NULL;
    if (count == 3 && !table) quit("This cannot be written: ", arguments[2]);
    walk(model, eight, table, &error);
    if (table && fclose(table) != 0) quit("This cannot be written: ", arguments[2]);
    amble_path_destroy(eight);
    amble_model_destroy(model);
    return 0;
}
