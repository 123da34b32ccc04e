// Plays a pack on OpenGL ES 2.0 or 3.x.
//
// Call it from one thread at a time, with the context that it was opened in current. Each call
// leaves the app's GL state as it found it. Row 0 of every picture and texture is the top.
// A call that returns false or NULL says why in `error`, which may be NULL.
#ifndef FERNC_PLAYER_H
#define FERNC_PLAYER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fernc_player fernc_player;

typedef enum {
    FERNC_ERROR_PACK = 1,   // truncated, damaged, or of another version
    FERNC_ERROR_DEVICE,     // a limit falls short, or the driver refuses a pass
    FERNC_ERROR_ARGUMENT,
    FERNC_ERROR_PAUSED,
    FERNC_ERROR_NO_RESULT,  // no frame has been processed, or it made no matte
    FERNC_ERROR_SELF_TEST,
    FERNC_ERROR_MEMORY
} fernc_error_code;

typedef struct {
    fernc_error_code code;
    char message[1024];
} fernc_error;

// UTF-8 with a closing zero. Names may hold zeros of their own, hence the length.
typedef struct {
    const char *text;
    size_t length;
} fernc_text;

typedef enum { FERNC_RGBA, FERNC_BGRA, FERNC_RGB, FERNC_LUMA } fernc_format;

// Rows start `stride` bytes apart. The last one needs no padding.
typedef struct {
    const void *pixels;
    size_t length;
    fernc_format format;
    int width, height;
    size_t stride;
} fernc_bytes;

// Two GL_TEXTURE_2D names: luminance, and luminance-alpha (Cb, Cr) at half the size.
typedef struct {
    uint32_t luma, chroma;
    int width, height;
    bool bt709;       // or else BT.601
    bool full_range;  // or else video range
} fernc_nv12;

// Copies the pack, checks the device and links the passes of a frame.
fernc_player *fernc_open(const void *pack, size_t length, fernc_error *error);

// Makes no GL call while paused: the GL objects then last as long as their context.
void fernc_release(fernc_player *player);

fernc_text fernc_name(const fernc_player *player);
size_t fernc_class_count(const fernc_player *player);
fernc_text fernc_class_name(const fernc_player *player, size_t index);

// The picture is turned clockwise by `rotation` (0, 90, 180 or 270), then mirrored left to right.
bool fernc_process_bytes(fernc_player *player, const fernc_bytes *bytes, int rotation, bool mirror,
                         fernc_error *error);
bool fernc_process_texture(fernc_player *player, uint32_t texture, int width, int height,
                           int rotation, bool mirror, fernc_error *error);
bool fernc_process_nv12(fernc_player *player, const fernc_nv12 *planes, int rotation, bool mirror,
                        fernc_error *error);

// The weight of earlier frames, clamped to 0 to 1.
void fernc_set_smoothing(fernc_player *player, double smoothing);
double fernc_smoothing(const fernc_player *player);

// The last frame's size once turned, and its result: an RGBA texture, which for a texture model is
// of that size too, with the label in red. All are 0 until there is a result.
int fernc_width(const fernc_player *player);
int fernc_height(const fernc_player *player);
uint32_t fernc_result_texture(const fernc_player *player);
int fernc_result_width(const fernc_player *player);
int fernc_result_height(const fernc_player *player);

// Both wait for the GPU. For each pixel of the result they fill four bytes, and one.
bool fernc_read(fernc_player *player, uint8_t *rgba, size_t capacity, fernc_error *error);
bool fernc_read_labels(fernc_player *player, uint8_t *labels, size_t capacity, fernc_error *error);

// The label of the class whose matte the next frames make. At first there is none.
enum { FERNC_NO_MATTE = -1 };
bool fernc_set_matte_class(fernc_player *player, int label, fernc_error *error);
int fernc_matte_class(const fernc_player *player);

// That class's coverage, from 0 to 255, at the frame's size. The texture has it in all four
// channels, and is 0 unless the last frame made a matte. Reading fills one byte for each pixel.
uint32_t fernc_matte_texture(const fernc_player *player);
bool fernc_read_matte(fernc_player *player, uint8_t *matte, size_t capacity, fernc_error *error);

// Draws the picture over the bound framebuffer's viewport. A texture model tints it by class.
bool fernc_draw_overlay(fernc_player *player, fernc_error *error);

// Both discard the last result.
bool fernc_self_test(fernc_player *player, fernc_error *error);
bool fernc_time_frame(fernc_player *player, int width, int height, double *median_ms,
                      fernc_error *error);

// Calls glFinish, which is the player's last GL call until it resumes.
void fernc_pause(fernc_player *player);

// With `context_lost`, forgets its GL objects and builds new ones in the current context. If that
// fails it stays paused.
bool fernc_resume(fernc_player *player, bool context_lost, fernc_error *error);

#endif
