// The inside of a player, which no app sees.
#ifndef FERNC_PLAYER_INSIDE_H
#define FERNC_PLAYER_INSIDE_H

#include "fernc_core.h"
#include "renderer.h"

struct fernc_player {
    fernc_pack pack;
    fernc_renderer *renderer;
    frame_state frame;
    uint8_t *scratch;
    size_t scratch_size;
    double smoothing;
    int matte;  // the value of the parameter `matte` in the next frame
    uint64_t first_frame, last_frame;
    bool paused, lost, has_result;
    bool defers_frame;    // a describer runs the routine `frame` itself
    bool puts_off_frame;  // a detector wants that routine run only if its result is needed
    bool owes_frame;      // the last frame has not run that routine yet
    bool shares_result;   // the app has asked for the result's texture
    bool from_camera;
};

enum { NO_TEXTURE = -1 };

static inline texture_size result_size(const fernc_player *player) {
    return fernc_renderer_drawn(player->renderer, player->pack.result);
}

static inline size_t pixels_in(texture_size size) {
    return (size_t)size.width * (size_t)size.height;
}

static inline size_t pixel_size(fernc_format format) {
    return format == FERNC_LUMA ? 1 : format == FERNC_RGB ? 3 : 4;
}

// Forgets the last frame, so that the next one starts afresh.
static inline void discard_result(fernc_player *player) {
    player->has_result = player->puts_off_frame = player->owes_frame = false;
    restart_frames(player->frame.parameters.last_frame);
}

// Opens a pack in the renderer's shading language. `device` is passed on to the renderer.
fernc_player *fernc_open_on(void *device, const void *pack, size_t length, fernc_error *error);

// Checks the GPU, and prepares the draws of every frame, so that a driver's error comes at once.
bool fernc_start(fernc_player *player, fernc_error *error);

// Sets the frame's size, if every texture would fit.
bool fernc_resize(fernc_player *player, int width, int height, fernc_error *error);

// Fails while paused.
bool fernc_check_running(const fernc_player *player, fernc_error *error);

// Checks a picture's size and orientation, and sizes the frame for it.
bool fernc_start_frame(fernc_player *player, int width, int height, int rotation, bool mirror,
                       fernc_error *error);

// Runs the started frame in full on RGB bytes, with the parameters as they are.
bool fernc_run_trial_frame(fernc_player *player, const uint8_t *rgb, fernc_error *error);

// Call these between the renderer's `begin` and `end`. The first makes a routine's draws, the
// second imports the source and runs the frame, and the third draws the overlay to the screen.
bool fernc_play(fernc_player *player, const char *routine, fernc_error *error);
bool fernc_play_frame(fernc_player *player, const char *import, fernc_error *error);
bool fernc_play_overlay(fernc_player *player, fernc_error *error);

const char *fernc_nv12_import(bool bt709, bool full_range);

// These give a texture's index in the pack, or NO_TEXTURE if the last frame made none. An app may
// keep the result's texture and sample it at any time, so every later frame is run in full.
int fernc_share_result(fernc_player *player);
int fernc_last_matte(const fernc_player *player);
bool fernc_check_matte(const fernc_player *player, fernc_error *error);

bool fernc_reserve_scratch(fernc_player *player, size_t size, fernc_error *error);
bool fernc_read_to_scratch(fernc_player *player, uint32_t texture, fernc_error *error);

#endif
