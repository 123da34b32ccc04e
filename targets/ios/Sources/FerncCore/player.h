// The inside of a player, which player.c, extension.c and diagnostics.c share.
#ifndef FERNC_PLAYER_INSIDE_H
#define FERNC_PLAYER_INSIDE_H

#include "fernc_player.h"
#include "renderer.h"

struct fernc_player {
    fernc_pack pack;
    gl_renderer renderer;
    gl_texture upload;  // takes pictures that come as bytes
    GLenum upload_layout;
    uint8_t *scratch;
    size_t scratch_size;
    double smoothing;
    uint64_t first_frame, last_frame;
    bool paused, lost, has_result, has_history, defers_frame;
};

static inline const gl_texture *result(const fernc_player *player) {
    return &player->renderer.textures[player->pack.result];
}

static inline size_t pixels_in(const gl_texture *texture) {
    return (size_t)texture->width * (size_t)texture->height;
}

// Runs a frame of a golden's image, stretched to a size, with the tables as packed.
bool fernc_run_golden(fernc_player *player, const pack_golden *golden, int width, int height,
                      fernc_error *error);

bool fernc_read_to_scratch(fernc_player *player, const gl_texture *texture, fernc_error *error);

#endif
