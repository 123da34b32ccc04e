// A pack's GL objects, each made when first needed, and the draws that use them.
#ifndef FERNC_RENDERER_H
#define FERNC_RENDERER_H

#include "device.h"
#include "gl_state.h"
#include "pack.h"

typedef struct {
    GLuint name, framebuffer;
    int width, height;  // of its storage, with all its layers
} gl_texture;

typedef struct {
    GLuint name;
    // The locations of its uniforms.
    GLint destination_size, orientation, texels[PACK_MAX_INPUTS], parameters[PACK_MAX_PARAMETERS];
} gl_program;

// The parameters' values, and the frame that the next may continue, as playback.h takes them.
typedef struct {
    int32_t values[PACK_MAX_PARAMETERS], last_frame[LAST_FRAME_FIELDS];
} parameter_state;

typedef struct {
    const fernc_pack *pack;
    gl_device device;
    gl_state app;
    GLuint triangle, vertex_array;
    gl_texture *textures;  // one for each of the pack's; those without layers are only borrowed
    gl_program *programs;  // one for each draw
    int frame[2];
    GLfloat orientation[2];
    parameter_state parameters;
    bool tables_changed;
} gl_renderer;

// Only `start` and the calls after it touch GL. `forget` drops the objects of a lost context.
bool fernc_renderer_init(gl_renderer *renderer, const fernc_pack *pack, fernc_error *error);
void fernc_renderer_forget(gl_renderer *renderer);
void fernc_renderer_free(gl_renderer *renderer);

// Checks the device, and readies a routine so that a refusal comes at start-up.
bool fernc_renderer_start(gl_renderer *renderer, const char *routine, fernc_error *error);
void fernc_renderer_delete_objects(gl_renderer *renderer);

// Sets the frame's size, if every texture would fit.
bool fernc_renderer_resize(gl_renderer *renderer, int width, int height, fernc_error *error);

// From their next use, the tables are as packed.
void fernc_renderer_reset_tables(gl_renderer *renderer);

// `run` and `write` go between `begin` and `end`, which keep the app's state. `run` makes only the
// draws whose conditions hold.
void fernc_renderer_begin(gl_renderer *renderer);
bool fernc_renderer_run(gl_renderer *renderer, const char *routine, fernc_error *error);
void fernc_renderer_write(gl_renderer *renderer, uint32_t table, const uint8_t *texels);
void fernc_renderer_end(gl_renderer *renderer);

#endif
