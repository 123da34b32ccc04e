// For in_hosts.py. Takes PACK INPUTS FEATURE WIDTH HEIGHT LEAST DURATION_MS, and prints each
// frame's milliseconds.
#include <GLES2/gl2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "egl_context.h"
#include "fernc.h"

enum { KEYPOINTS = 2000 };

static unsigned char pack[1 << 25], frames[1 << 28], result[1 << 24];
static float keypoints[4 * KEYPOINTS];
static const char *feature;
static fernc_player *player;
static fernc_error error;

static bool is(const char *name) { return strcmp(feature, name) == 0; }

#if defined(DETECTOR)
static fernc_detector *detector;

static bool prepare(void) {
    detector = fernc_detector_open(player, &error);
    if (detector) fernc_set_tracking(detector, is("tracking"));
    return detector;
}

static bool finish(void) {
    const fernc_detection *found;
    size_t count;
    return fernc_detect(detector, &found, &count, &error) && count > 0;
}
#elif defined(DESCRIBER)
static fernc_describer *describer;

static bool prepare(void) { return (describer = fernc_describer_open(player, &error)); }

static bool finish(void) {
    return fernc_describe(describer, keypoints, KEYPOINTS, FERNC_SCALE_BY_SIZE, result,
                          sizeof result, &error);
}
#else
static bool prepare(void) {
    return fernc_try_smoothing(player, is("smoothing") ? 0.5 : 0, &error) &&
           fernc_set_matte_class(player, is("matte") ? 1 : FERNC_NO_MATTE, &error);
}

static bool finish(void) {
    if (is("matte")) return fernc_read_matte(player, result, sizeof result, &error);
    if (!is("overlay")) return fernc_read_labels(player, result, sizeof result, &error);
    bool is_drawn = fernc_draw_overlay(player, &error);
    glFinish();
    return is_drawn;
}
#endif

static void require(bool holds) {
    if (holds) return;
    fprintf(stderr, "no input, no target, or an error: %s\n", error.message);
    exit(1);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

// The context has no window, so a texture stands in for the screen.
static void bind_screen(int width, int height) {
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glViewport(0, 0, width, height);
}

int main(int count, char **arguments) {
    require(count == 8);
    FILE *pack_file = fopen(arguments[1], "rb"), *inputs = fopen(arguments[2], "rb");
    require(pack_file && inputs && fread(keypoints, sizeof keypoints, 1, inputs));
    feature = arguments[3];
    int width = atoi(arguments[4]), height = atoi(arguments[5]), least = atoi(arguments[6]);
    size_t length = (size_t)4 * width * height;
    size_t frame_count = fread(frames, length, sizeof frames / length, inputs);

    egl_use(egl_create(2));
    bind_screen(width, height);
    player = fernc_open(pack, fread(pack, 1, sizeof pack, pack_file), &error);
    require(player && prepare());
    double deadline = 0;
    for (int done = 0; done < least || now_ms() < deadline; done++) {
        const unsigned char *pixels = frames + done % frame_count * length;
        fernc_bytes frame = {pixels, length, FERNC_RGBA, width, height, (size_t)4 * width};
        double start = now_ms();
        require(fernc_process_bytes(player, &frame, 0, false, &error) && finish());
        printf("%f\n", now_ms() - start);
        if (done == 0) deadline = now_ms() + atoi(arguments[7]);
    }
}
