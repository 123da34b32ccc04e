// What a device can find out for itself: whether it is exact, and how fast it is.
#define _POSIX_C_SOURCE 200809L  // for clock_gettime

#include <stdlib.h>
#include <time.h>

#include "failure.h"
#include "player.h"

enum { WARM_UP_FRAMES = 2, TIMED_FRAMES = 15 };

static bool check_golden(fernc_player *player, const pack_golden *golden, fernc_error *error) {
    int width = (int)golden->width, height = (int)golden->height;
    if (!fernc_run_golden(player, golden, width, height, error)) return false;
    bool read = fernc_read_to_scratch(player, result(player), error);
    player->has_result = false;
    if (!read) return false;
    uint32_t checksum = fernc_adler32(player->scratch, 4 * pixels_in(result(player)));
    if (checksum == golden->result_checksum) return true;
    return FAIL(error, SELF_TEST, "the %dx%d golden's result differs from the reference on %s",
                width, height, (const char *)glGetString(GL_RENDERER));
}

bool fernc_self_test(fernc_player *player, fernc_error *error) {
    for (uint32_t i = 0; i < player->pack.golden_count; i++) {
        if (!check_golden(player, &player->pack.goldens[i], error)) return false;
    }
    return true;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

bool fernc_time_frame(fernc_player *player, int width, int height, double *median_ms,
                      fernc_error *error) {
    if (!fernc_run_golden(player, &player->pack.goldens[0], width, height, error)) return false;
    player->has_result = false;
    double times[WARM_UP_FRAMES + TIMED_FRAMES], *timed = times + WARM_UP_FRAMES;
    for (int i = 0; i < WARM_UP_FRAMES + TIMED_FRAMES; i++) {
        double start = now_ms();
        fernc_renderer_begin(&player->renderer);
        bool done = fernc_renderer_run(&player->renderer, "frame", error);
        fernc_renderer_end(&player->renderer);
        if (!done) return false;
        glFinish();
        times[i] = now_ms() - start;
    }
    qsort(timed, TIMED_FRAMES, sizeof *timed, compare_times);
    *median_ms = timed[TIMED_FRAMES / 2];
    return true;
}
