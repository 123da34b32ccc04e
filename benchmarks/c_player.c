// For frames.py. Takes PACK WIDTH HEIGHT, and prints a frame's milliseconds.
#include <stdio.h>
#include <stdlib.h>

#include "egl_context.h"
#include "fernc_player.h"

int main(int count, char **arguments) {
    static unsigned char pack[1 << 27];
    FILE *file = count == 4 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 2;
    egl_use(egl_create(2));
    fernc_error error;
    double median_ms;
    fernc_player *player = fernc_open(pack, fread(pack, 1, sizeof pack, file), &error);
    int width = atoi(arguments[2]), height = atoi(arguments[3]);
    if (!player || !fernc_time_frame(player, width, height, &median_ms, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%f\n", median_ms);
}
