// Takes PACK WIDTH HEIGHT COUNT, with RGB and then keypoints in. Gives their rows twice: before and
// after losing the context.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "bits_model.h"
#include "egl_context.h"

enum { LARGEST = 1 << 20 };
static uint8_t pack[LARGEST], rgb[LARGEST], rows[LARGEST];
static float keypoints[LARGEST];

int main(int argument_count, char **arguments) {
    assert(argument_count == 5);
    FILE *file = fopen(arguments[1], "rb");
    size_t pack_size = fread(pack, 1, LARGEST, file);
    fclose(file);
    int width = atoi(arguments[2]), height = atoi(arguments[3]);
    size_t count = atoi(arguments[4]), size = count * BITS_MODEL_DESCRIPTOR_BYTES;
    size_t length = fread(rgb, 1, 3 * width * height, stdin);
    assert(fread(keypoints, sizeof(float[4]), count, stdin) == count);
    bits_model_bytes picture = {rgb, length, BITS_MODEL_RGB, width, height, 3 * width};

    EGLContext context = egl_create(2);
    egl_use(context);
    bits_model_error error;
    bits_model_player *player = bits_model_open(pack, pack_size, NULL);
    bits_model_describer *describer = bits_model_describer_open(player, NULL);
    for (int round = 0; round < 2; round++) {
        assert(!bits_model_describe(describer, keypoints, count, 1, rows, size, &error));
        assert(error.code == BITS_MODEL_ERROR_NO_RESULT);
        assert(bits_model_process_bytes(player, &picture, 0, false, NULL));
        assert(!bits_model_describe(describer, keypoints, count, 1, rows, size - 1, &error));
        assert(error.code == BITS_MODEL_ERROR_ARGUMENT);
        assert(bits_model_describe(describer, keypoints, count, 1, rows, size, NULL));
        fwrite(rows, 1, size, stdout);

        bits_model_pause(player);
        egl_use(EGL_NO_CONTEXT);
        eglDestroyContext(egl_display(), context);
        egl_use(context = egl_create(2));
        assert(bits_model_resume(player, true, NULL));
    }
    assert(bits_model_self_test(player, NULL));
    bits_model_describer_release(describer);
    bits_model_release(player);
    egl_use(EGL_NO_CONTEXT);
    eglDestroyContext(egl_display(), context);
}
