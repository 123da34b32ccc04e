// All that a player asks of the GPU. A package links one renderer: OpenGL ES's or Metal's.
// A texture is named by its index in the pack, and each object is made when it is first needed.
#ifndef FERNC_RENDERER_H
#define FERNC_RENDERER_H

#include "pack.h"

typedef struct fernc_renderer fernc_renderer;

// The parameters' values and the last frame's size, in the form that playback.h takes.
typedef struct {
    int32_t values[PACK_MAX_PARAMETERS], last_frame[LAST_FRAME_FIELDS];
} parameter_state;

// What the draws depend on. The player sets it, and a renderer may only restart the frames.
typedef struct {
    int width, height;  // after rotation
    int turns;
    bool mirror;
    parameter_state parameters;
} frame_state;

typedef struct {
    int width, height;
} texture_size;

// The shading language that this renderer takes, as a pack names it.
extern const char fernc_renderer_language[];

// `device` is what the renderer needs of the app, if anything. `start` checks the GPU's limits.
fernc_renderer *fernc_renderer_new(void *device, const fernc_pack *pack, frame_state *frame);
bool fernc_renderer_start(fernc_renderer *renderer, fernc_error *error);
void fernc_renderer_free(fernc_renderer *renderer, bool paused);

const char *fernc_renderer_gpu(const fernc_renderer *renderer);
int fernc_renderer_largest_side(const fernc_renderer *renderer);

// A texture's size with all its layers, or zeros if no draw has been prepared for it.
texture_size fernc_renderer_drawn(const fernc_renderer *renderer, uint32_t texture);

// Undoes every `write`, so that the tables hold the pack's own texels again.
void fernc_renderer_reset_tables(fernc_renderer *renderer);

// Both wait for the GPU.
bool fernc_renderer_read(fernc_renderer *renderer, uint32_t texture, uint8_t *rgba,
                         fernc_error *error);
bool fernc_renderer_finish(fernc_renderer *renderer, fernc_error *error);

// Make the calls below between these two. They save and restore GL's state, or commit Metal's work.
void fernc_renderer_begin(fernc_renderer *renderer);
void fernc_renderer_end(fernc_renderer *renderer);

// Uploads unpadded rows as the source. Returns the routine that imports it, or NULL on failure.
const char *fernc_renderer_upload(fernc_renderer *renderer, const fernc_bytes *bytes,
                                  fernc_error *error);
bool fernc_renderer_write(fernc_renderer *renderer, uint32_t table, const uint8_t *texels,
                          fernc_error *error);

// `number` is the draw's index among all of the pack's draws. Call `prepare` before every `draw`.
bool fernc_renderer_prepare(fernc_renderer *renderer, const pack_draw *draw, uint32_t number,
                            fernc_error *error);
bool fernc_renderer_draw(fernc_renderer *renderer, const pack_draw *draw, uint32_t number,
                         fernc_error *error);

#endif
