// Reads a pack. Any bytes are safe to give it, and every index in what it accepts is in range.
#ifndef FERNC_PACK_H
#define FERNC_PACK_H

#include "fernc_player.h"

enum { PACK_MAX_SIDE = 16384, PACK_MAX_INPUTS = 32 };

typedef struct {
    uint32_t float_bits, texture_size, texture_units, varyings, uniform_vectors;
} pack_needs;

typedef struct {
    fernc_text name;
    uint32_t stride[2], pad[2], layers;
    fernc_text texels;
} pack_texture;

typedef struct {
    fernc_text sampler;
    uint32_t texture;
} pack_input;

typedef struct {
    fernc_text name;
    uint32_t vertex, fragment, target, layer, input_count;
    pack_input *inputs;
} pack_draw;

typedef struct {
    fernc_text name;
    uint32_t draw_count;
    uint32_t first_draw;  // how many draws the earlier routines have
    pack_draw *draws;
} pack_routine;

typedef struct {
    uint32_t width, height, result_checksum;
    fernc_text image;
} pack_golden;

typedef struct {
    uint8_t *body;  // every text points into it
    fernc_text name;
    pack_needs needs;
    uint32_t class_count, texture_count, shader_count, routine_count, golden_count;
    fernc_text *classes, *shaders;
    pack_texture *textures;
    pack_routine *routines;
    pack_golden *goldens;
    uint32_t draw_count, most_inputs;        // over all routines
    uint32_t source, chroma, screen, result;  // places in `textures`
} fernc_pack;

// On failure there is nothing to free.
bool fernc_pack_read(fernc_pack *pack, const void *bytes, size_t length, fernc_error *error);
void fernc_pack_free(fernc_pack *pack);

// NULL if there is none of that name.
const pack_routine *fernc_pack_routine(const fernc_pack *pack, const char *name);
const pack_texture *fernc_pack_texture(const fernc_pack *pack, const char *name);

uint32_t fernc_adler32(const uint8_t *bytes, size_t length);

#endif
