#include "renderer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"

enum { LOG_SIZE = 768, UNIFORM_NAME_SIZE = 256 };

static const GLfloat TRIANGLE[] = {-1, -1, 3, -1, -1, 3};

static bool is_made(const gl_renderer *renderer, const pack_draw *draw) {
    const int32_t *values = renderer->parameters.values;
    return conditions_hold(draw->conditions, (int)draw->condition_count, values);
}

static bool attach(gl_texture *texture, const pack_draw *draw, fernc_error *error) {
    glGenFramebuffers(1, &texture->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name, 0);
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    GLint bits = status == GL_FRAMEBUFFER_COMPLETE ? get_integer(GL_RED_BITS) : 0;
    if (bits >= 8) return true;
    glDeleteFramebuffers(1, &texture->framebuffer);
    texture->framebuffer = 0;
    return FAIL(error, DEVICE,
                "pass '%s' needs a %dx%d framebuffer with 8 bits a channel, and got status 0x%X "
                "with %d bits", draw->name.text, texture->width, texture->height, status, bits);
}

// Gives a texture storage for the frame's size, under the name that it already has.
static void allocate(gl_renderer *renderer, uint32_t index) {
    const pack_texture *plan = &renderer->pack->textures[index];
    gl_texture *texture = &renderer->textures[index];
    int width = layer_width(plan->layout, renderer->frame[0], renderer->frame[1]);
    int height = whole_height(plan->layout, renderer->frame[0], renderer->frame[1]);
    if (!layers_of(plan) || (width == texture->width && height == texture->height)) return;
    if (!texture->name) glGenTextures(1, &texture->name);
    fernc_sampling_take(texture->name, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 plan->texels.length ? plan->texels.text : NULL);
    glDeleteFramebuffers(1, &texture->framebuffer);  // so that the next one's status is checked
    *texture = (gl_texture){texture->name, 0, width, height};
}

static bool add_shader(GLuint program, GLenum stage, const char *source, char log[LOG_SIZE]) {
    GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) glAttachShader(program, shader);
    else glGetShaderInfoLog(shader, LOG_SIZE, NULL, log);
    glDeleteShader(shader);
    return compiled;
}

static GLint find_uniform(const gl_program *program, const char *start, const char *end) {
    char name[UNIFORM_NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", start, end);
    return glGetUniformLocation(program->name, name);
}

static void find_uniforms(gl_program *program, const fernc_pack *pack, const pack_draw *draw) {
    program->destination_size = glGetUniformLocation(program->name, "u_target_size");
    program->orientation = glGetUniformLocation(program->name, "u_orientation");
    for (uint32_t i = 0; i < pack->parameter_count; i++) {
        program->parameters[i] = find_uniform(program, "u_", pack->parameters[i].name.text);
    }
    glUseProgram(program->name);
    for (uint32_t unit = 0; unit < draw->input_count; unit++) {
        const char *sampler = draw->inputs[unit].sampler.text;
        program->texels[unit] = find_uniform(program, sampler, "_texel");
        glUniform1i(glGetUniformLocation(program->name, sampler), (GLint)unit);
    }
}

static bool link_program(gl_program *program, const fernc_pack *pack, const pack_draw *draw,
                         fernc_error *error) {
    char log[LOG_SIZE] = "";
    GLint linked = GL_FALSE;
    GLuint name = glCreateProgram();
    if (add_shader(name, GL_VERTEX_SHADER, pack->shaders[draw->vertex].text, log) &&
        add_shader(name, GL_FRAGMENT_SHADER, pack->shaders[draw->fragment].text, log)) {
        glBindAttribLocation(name, CORNER_ATTRIBUTE, "a_corner");
        glLinkProgram(name);
        glGetProgramiv(name, GL_LINK_STATUS, &linked);
        if (!linked) glGetProgramInfoLog(name, LOG_SIZE, NULL, log);
    }
    if (!linked) {
        glDeleteProgram(name);
        return FAIL(error, DEVICE, "the driver refuses pass '%s':\n%s", draw->name.text, log);
    }
    program->name = name;
    find_uniforms(program, pack, draw);
    return true;
}

// Makes whatever the routine's draws still lack. One whose conditions do not hold gets nothing.
static const pack_routine *prepare(gl_renderer *renderer, const char *name, fernc_error *error) {
    const fernc_pack *pack = renderer->pack;
    const pack_routine *routine = fernc_pack_routine(pack, name);
    if (!routine) {
        fernc_report(error, FERNC_ERROR_PACK, "the pack has no routine '%s'", name);
        return NULL;
    }
    for (uint32_t i = 0; i < routine->draw_count; i++) {
        const pack_draw *draw = &routine->draws[i];
        if (!is_made(renderer, draw)) continue;
        gl_program *program = &renderer->programs[routine->first_draw + i];
        if (!program->name && !link_program(program, pack, draw, error)) return NULL;
        for (uint32_t j = 0; j < draw->input_count; j++) {
            allocate(renderer, draw->inputs[j].texture);
        }
        if (draw->destination == pack->screen) continue;
        allocate(renderer, draw->destination);
        gl_texture *destination = &renderer->textures[draw->destination];
        if (!destination->framebuffer && !attach(destination, draw, error)) return NULL;
    }
    return routine;
}

// The bound picture is interpolated if the viewport stretches it, and is otherwise copied exactly.
static void filter_for(const GLint *viewport, const gl_texture *picture) {
    bool stretched = viewport[2] != picture->width || viewport[3] != picture->height;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, stretched ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, stretched ? GL_LINEAR : GL_NEAREST);
}

static void issue(const gl_renderer *renderer, const pack_draw *draw, const gl_program *program) {
    glUseProgram(program->name);
    if (draw->destination == renderer->pack->screen) {
        const GLint *viewport = renderer->app.viewport;
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->app.framebuffer);
        glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    } else {
        const gl_texture *destination = &renderer->textures[draw->destination];
        int width = destination->width;
        int height = destination->height / layers_of(&renderer->pack->textures[draw->destination]);
        glBindFramebuffer(GL_FRAMEBUFFER, destination->framebuffer);
        glViewport(0, (int)draw->layer * height, width, height);
        glUniform2f(program->destination_size, (GLfloat)width, (GLfloat)height);
    }
    glUniform2fv(program->orientation, 1, renderer->orientation);
    for (uint32_t i = 0; i < renderer->pack->parameter_count; i++) {
        if (program->parameters[i] < 0) continue;
        glUniform1f(program->parameters[i], (GLfloat)renderer->parameters.values[i]);
    }
    for (uint32_t unit = 0; unit < draw->input_count; unit++) {
        const gl_texture *input = &renderer->textures[draw->inputs[unit].texture];
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, input->name);
        if (!input->width) continue;
        glUniform2f(program->texels[unit], 1 / (GLfloat)input->width, 1 / (GLfloat)input->height);
    }
    if (draw->destination == renderer->pack->screen && draw->input_count == 1) {
        filter_for(renderer->app.viewport, &renderer->textures[draw->inputs[0].texture]);
    }
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

bool fernc_renderer_init(gl_renderer *renderer, const fernc_pack *pack, fernc_error *error) {
    if (!pack->most_inputs) return FAIL(error, PACK, "the pack is damaged: no draw has an input");
    renderer->pack = pack;
    renderer->textures = calloc(pack->texture_count, sizeof *renderer->textures);
    renderer->programs = calloc(pack->draw_count, sizeof *renderer->programs);
    return (renderer->textures && renderer->programs) || FAIL(error, MEMORY, "out of memory");
}

void fernc_renderer_forget(gl_renderer *renderer) {
    memset(renderer->textures, 0, renderer->pack->texture_count * sizeof *renderer->textures);
    memset(renderer->programs, 0, renderer->pack->draw_count * sizeof *renderer->programs);
    renderer->triangle = renderer->vertex_array = 0;
}

void fernc_renderer_free(gl_renderer *renderer) {
    free(renderer->textures);
    free(renderer->programs);
}

bool fernc_renderer_start(gl_renderer *renderer, const char *routine, fernc_error *error) {
    if (!fernc_device_check(&renderer->device, renderer->pack, error)) return false;
    if (!fernc_renderer_resize(renderer, 1, 1, error)) return false;
    glGenBuffers(1, &renderer->triangle);
    if (renderer->device.es3) glGenVertexArrays(1, &renderer->vertex_array);
    fernc_renderer_begin(renderer);
    glBufferData(GL_ARRAY_BUFFER, sizeof TRIANGLE, TRIANGLE, GL_STATIC_DRAW);
    bool ready = prepare(renderer, routine, error) != NULL;
    fernc_renderer_end(renderer);
    if (!ready) fernc_renderer_delete_objects(renderer);
    return ready;
}

void fernc_renderer_delete_objects(gl_renderer *renderer) {
    const fernc_pack *pack = renderer->pack;
    for (uint32_t i = 0; i < pack->draw_count; i++) glDeleteProgram(renderer->programs[i].name);
    for (uint32_t i = 0; i < pack->texture_count; i++) {
        if (!layers_of(&pack->textures[i])) continue;
        glDeleteFramebuffers(1, &renderer->textures[i].framebuffer);
        glDeleteTextures(1, &renderer->textures[i].name);
    }
    glDeleteBuffers(1, &renderer->triangle);
    if (renderer->device.es3) glDeleteVertexArrays(1, &renderer->vertex_array);
    fernc_renderer_forget(renderer);
}

bool fernc_renderer_resize(gl_renderer *renderer, int width, int height, fernc_error *error) {
    if (width < 1 || height < 1 || width > PACK_MAX_SIDE || height > PACK_MAX_SIDE) {
        return FAIL(error, ARGUMENT, "found a frame of %dx%d, expected 1 to %d a side", width,
                    height, PACK_MAX_SIDE);
    }
    int needed = 0;
    for (uint32_t i = 0; i < renderer->pack->texture_count; i++) {
        int side = longest_side(renderer->pack->textures[i].layout, width, height);
        if (side > needed) needed = side;
    }
    if (needed > renderer->device.largest_side) {
        return FAIL(error, DEVICE,
                    "a frame of %dx%d needs textures of %d pixels a side, and the device allows %d",
                    width, height, needed, renderer->device.largest_side);
    }
    renderer->frame[0] = width;
    renderer->frame[1] = height;
    return true;
}

void fernc_renderer_reset_tables(gl_renderer *renderer) {
    if (!renderer->tables_changed) return;
    for (uint32_t i = 0; i < renderer->pack->texture_count; i++) {
        // `allocate` fills a table whose size is out of date.
        if (renderer->pack->textures[i].texels.length) renderer->textures[i].width = 0;
    }
    renderer->tables_changed = false;
}

void fernc_renderer_begin(gl_renderer *renderer) {
    fernc_state_take(&renderer->app, renderer->device.es3, renderer->pack->most_inputs);
    if (renderer->device.es3) glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->triangle);
    glVertexAttribPointer(CORNER_ATTRIBUTE, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(CORNER_ATTRIBUTE);
}

bool fernc_renderer_run(gl_renderer *renderer, const char *name, fernc_error *error) {
    parameter_state *parameters = &renderer->parameters;
    if (!strcmp(name, "frame")) {
        begin_frame(parameters->values, parameters->last_frame, renderer->pack->continues,
                    renderer->pack->long_side, renderer->frame[0], renderer->frame[1]);
    }
    const pack_routine *routine = prepare(renderer, name, error);
    if (!routine) {
        restart_frames(parameters->last_frame);  // nothing was drawn that a frame could continue
        return false;
    }
    for (uint32_t i = 0; i < routine->draw_count; i++) {
        if (!is_made(renderer, &routine->draws[i])) continue;
        issue(renderer, &routine->draws[i], &renderer->programs[routine->first_draw + i]);
    }
    return true;
}

void fernc_renderer_write(gl_renderer *renderer, uint32_t table, const uint8_t *texels) {
    allocate(renderer, table);
    const gl_texture *texture = &renderer->textures[table];
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture->width, texture->height, GL_RGBA,
                    GL_UNSIGNED_BYTE, texels);
    renderer->tables_changed = true;
}

void fernc_renderer_end(gl_renderer *renderer) { fernc_state_restore(&renderer->app); }
