#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "extension.h"
#include "failure.h"
#include "fernc.h"
#include "keypoint_lists.h"

enum {
    LENGTH = FERNC_DESCRIPTOR_LENGTH,
    MOST_KEYPOINTS = INT32_MAX / KEYPOINT_FIELDS  // keypoint_lists.h counts in int
};

struct fernc_describer {
    fernc_player *player;
    uint8_t table[TABLE_SIZE];
};

fernc_describer *fernc_describer_open(fernc_player *player, fernc_error *error) {
    const fernc_text name = {FERNC_NAME, sizeof FERNC_NAME - 1};
    if (!fernc_check_model(player, name, 0, error)) return NULL;
    fernc_describer *describer = calloc(1, sizeof *describer);
    if (!describer) {
        fernc_report(error, FERNC_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    describer->player = player;
    fernc_defer_frame(player);
    return describer;
}

void fernc_describer_release(fernc_describer *describer) { free(describer); }

// The length is compiled in, and a model of the same name may have another.
static bool check_length(const fernc_player *player, fernc_error *error) {
    size_t size = 4 * (size_t)fernc_result_width(player) * (size_t)fernc_result_height(player);
    if (size == BATCH_SLOTS * LENGTH) return true;
    return FAIL(error, PACK, "the pack's rows have %zu values, expected %d", size / BATCH_SLOTS,
                LENGTH);
}

static bool check_arguments(const float *keypoints, size_t count, double scale, size_t capacity,
                            fernc_error *error) {
    if (scale != FERNC_SCALE_BY_SIZE && !(scale > 0 && isfinite(scale))) {
        return FAIL(error, ARGUMENT, "found a scale of %g, expected a number above 0", scale);
    }
    if (count > MOST_KEYPOINTS) {
        return FAIL(error, ARGUMENT, "found %zu keypoints, and the limit is %d", count,
                    MOST_KEYPOINTS);
    }
    if (capacity / FERNC_DESCRIPTOR_BYTES < count) {
        return FAIL(error, ARGUMENT, "%zu bytes do not hold %zu rows of %d", capacity, count,
                    FERNC_DESCRIPTOR_BYTES);
    }
    int unusable = first_unusable(keypoints, (int)count);
    return unusable < 0 || FAIL(error, ARGUMENT, "keypoint %d has a NaN or an infinity", unusable);
}

// Gives the result's bytes for up to BATCH_SLOTS keypoints.
static const uint8_t *play_batch(fernc_describer *describer, const float *keypoints, int first,
                                 int count, double scale, fernc_error *error) {
    fernc_player *player = describer->player;
    memset(describer->table, 0, TABLE_SIZE);
    encode_keypoints(keypoints, first, count, scale, describer->table);
    bool done = fernc_write_table(player, "keypoints", describer->table, TABLE_SIZE, error) &&
                fernc_run_routine(player, "frame", error);
    return done ? fernc_read_texture(player, "result", BATCH_SLOTS * LENGTH, error) : NULL;
}

bool fernc_describe(fernc_describer *describer, const float *keypoints, size_t count, double scale,
                    void *rows, size_t capacity, fernc_error *error) {
    if (!fernc_check_frame(describer->player, error) || !check_length(describer->player, error) ||
        !check_arguments(keypoints, count, scale, capacity, error)) {
        return false;
    }
    for (size_t first = 0; first < count; first += BATCH_SLOTS) {
        int batch = count - first < BATCH_SLOTS ? (int)(count - first) : BATCH_SLOTS;
        const uint8_t *bytes = play_batch(describer, keypoints, (int)first, batch, scale, error);
        if (!bytes) return false;
        void *row = (uint8_t *)rows + first * FERNC_DESCRIPTOR_BYTES;
        if (FERNC_DESCRIPTOR_IS_BINARY) memcpy(row, bytes, (size_t)batch * LENGTH);
        else decode_floats(bytes, batch * LENGTH, row, 0);
    }
    return true;
}
