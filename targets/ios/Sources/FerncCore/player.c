#include "player.h"

#include <stdlib.h>
#include <string.h>

#include "extension.h"
#include "failure.h"

bool fernc_check_running(const fernc_player *player, fernc_error *error) {
    return !player->paused || FAIL(error, PAUSED, "the player is paused");
}

bool fernc_check_frame(const fernc_player *player, fernc_error *error) {
    if (!fernc_check_running(player, error)) return false;
    return player->has_result || FAIL(error, NO_RESULT, "no result yet: process a frame first");
}

bool fernc_reserve_scratch(fernc_player *player, size_t size, fernc_error *error) {
    if (player->scratch && size <= player->scratch_size) return true;
    free(player->scratch);
    player->scratch = malloc(size);
    player->scratch_size = size;
    return player->scratch || FAIL(error, MEMORY, "out of memory");
}

// Opening and closing

static bool check_language(const fernc_pack *pack, fernc_error *error) {
    const char *language = pack->model.language.text;
    if (!strcmp(language, fernc_renderer_language)) return true;
    return FAIL(error, PACK,
                "the pack's shaders are in %.20s, and this player takes %s; a bundle has a pack "
                "for each player", language, fernc_renderer_language);
}

static bool add_renderer(fernc_player *player, void *device, fernc_error *error) {
    if (!player->pack.most_inputs) {
        return FAIL(error, PACK, "the pack is damaged: no draw has an input");
    }
    player->renderer = fernc_renderer_new(device, &player->pack, &player->frame);
    return player->renderer || FAIL(error, MEMORY, "out of memory");
}

fernc_player *fernc_open_on(void *device, const void *pack, size_t length, fernc_error *error) {
    fernc_player *player = calloc(1, sizeof *player);
    if (!player) {
        fernc_report(error, FERNC_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    if (fernc_pack_read(&player->pack, pack, length, error) &&
        check_language(&player->pack, error) && fernc_check_suits(&player->pack.model, error) &&
        add_renderer(player, device, error) && fernc_start(player, error)) {
        return player;
    }
    fernc_release(player);
    return NULL;
}

void fernc_release(fernc_player *player) {
    if (!player) return;
    if (player->renderer) fernc_renderer_free(player->renderer, player->paused);
    fernc_pack_free(&player->pack);
    free(player->scratch);
    free(player);
}

void fernc_pause(fernc_player *player) {
    if (!player->paused && !fernc_renderer_finish(player->renderer, NULL)) discard_result(player);
    player->paused = true;
}

// Properties

fernc_text fernc_name(const fernc_player *player) { return player->pack.model.name; }

size_t fernc_class_count(const fernc_player *player) { return player->pack.model.class_count; }

fernc_text fernc_class_name(const fernc_player *player, size_t index) {
    const model_info *model = &player->pack.model;
    return index < model->class_count ? model->classes[index] : (fernc_text){"", 0};
}

bool fernc_try_smoothing(fernc_player *player, double smoothing, fernc_error *error) {
    if (!(smoothing >= 0 && smoothing <= 1)) {
        return FAIL(error, ARGUMENT, "found smoothing %.15g, expected 0 to 1", smoothing);
    }
    player->smoothing = smoothing;
    return true;
}

bool fernc_set_smoothing(fernc_player *player, double smoothing) {
    return fernc_try_smoothing(player, smoothing, NULL);
}

double fernc_smoothing(const fernc_player *player) { return player->smoothing; }

bool fernc_set_matte_class(fernc_player *player, int label, fernc_error *error) {
    if (label != FERNC_NO_MATTE && player->pack.matte == NO_PARAMETER) {
        return FAIL(error, ARGUMENT, "found a matte class of %d; the model has no matte", label);
    }
    int count = (int)fernc_class_count(player);
    if (label < FERNC_NO_MATTE || label >= count) {
        return FAIL(error, ARGUMENT,
                    "found a matte class of %d, expected a label from 0 to %d, or -1 for none",
                    label, count - 1);
    }
    player->matte = label + 1;
    return true;
}

int fernc_matte_class(const fernc_player *player) { return player->matte - 1; }

int fernc_last_matte(const fernc_player *player) {
    int place = player->pack.matte;
    if (!player->has_result || place == NO_PARAMETER) return NO_TEXTURE;
    const pack_output *output = fernc_pack_output(&player->pack, "matte");
    if (!output || !player->frame.parameters.values[place]) return NO_TEXTURE;
    bool drawn = fernc_renderer_drawn(player->renderer, output->texture).width;
    return drawn ? (int)output->texture : NO_TEXTURE;
}

bool fernc_check_matte(const fernc_player *player, fernc_error *error) {
    if (!fernc_check_frame(player, error)) return false;
    return fernc_last_matte(player) != NO_TEXTURE ||
           FAIL(error, NO_RESULT, "there is no matte: set its class, then process");
}

int fernc_share_result(fernc_player *player) {
    player->shares_result = true;
    if (player->owes_frame && !fernc_complete_frame(player, NULL)) return NO_TEXTURE;
    return player->has_result ? (int)player->pack.result : NO_TEXTURE;
}

int fernc_width(const fernc_player *player) { return player->has_result ? player->frame.width : 0; }

int fernc_height(const fernc_player *player) {
    return player->has_result ? player->frame.height : 0;
}

int fernc_result_width(const fernc_player *player) {
    return player->has_result ? result_size(player).width : 0;
}

int fernc_result_height(const fernc_player *player) {
    return player->has_result ? result_size(player).height : 0;
}

// Frames

bool fernc_start_frame(fernc_player *player, int width, int height, int rotation, bool mirror,
                       fernc_error *error) {
    if (!fernc_check_running(player, error)) return false;
    int turns = quarter_turns(rotation);
    if (turns < 0) {
        return FAIL(error, ARGUMENT, "found a rotation of %d, expected 0, 90, 180 or 270",
                    rotation);
    }
    int across = turned_side(width, height, turns), down = turned_side(height, width, turns);
    bool resized = across != player->frame.width || down != player->frame.height;
    if (!fernc_resize(player, across, down, error)) return false;
    if (resized) discard_result(player);
    player->frame.turns = turns;
    player->frame.mirror = mirror;
    player->from_camera = false;
    return true;
}

// A trial is a frame of a self-test or a timing. It runs in full, and ignores the app's settings.
static bool run_frame(fernc_player *player, const char *routine, bool trial, fernc_error *error) {
    if (!trial) {
        parameter_state *parameters = &player->frame.parameters;
        int32_t *values = parameters->values, *last = parameters->last_frame;
        set_parameter(values, last, player->pack.smoothing, smoothing_weight(player->smoothing));
        set_parameter(values, last, player->pack.matte, player->matte);
    }
    player->owes_frame = player->puts_off_frame && !player->shares_result && !trial;
    bool deferred = player->owes_frame || (player->defers_frame && !trial);
    bool done = fernc_play(player, routine, error) &&
                (deferred || fernc_play(player, "frame", error));
    if (done && !result_size(player).width) {
        done = FAIL(error, PACK, "the pack is damaged: no draw writes the result");
    }
    player->last_frame++;
    if (!player->has_result) player->first_frame = player->last_frame;
    player->has_result = done;
    return done;
}

bool fernc_play_frame(fernc_player *player, const char *import, fernc_error *error) {
    return run_frame(player, import, false, error);
}

const char *fernc_nv12_import(bool bt709, bool full_range) {
    if (bt709) return full_range ? "import_nv12_709_full" : "import_nv12_709_video";
    return full_range ? "import_nv12_601_full" : "import_nv12_601_video";
}

static bool check_bytes(const fernc_bytes *bytes, fernc_error *error) {
    if ((size_t)bytes->format > FERNC_LUMA) {
        return FAIL(error, ARGUMENT, "there is no format %d", (int)bytes->format);
    }
    if (bytes->width < 1 || bytes->height < 1 || bytes->width > PACK_MAX_SIDE) {
        return FAIL(error, ARGUMENT, "found a frame of %dx%d, expected 1 to %d a side",
                    bytes->width, bytes->height, PACK_MAX_SIDE);
    }
    size_t row = (size_t)bytes->width * pixel_size(bytes->format);
    if (!bytes->pixels || bytes->stride < row || bytes->length < row ||
        (bytes->length - row) / bytes->stride < (size_t)bytes->height - 1) {
        return FAIL(error, ARGUMENT, "%zu bytes with a stride of %zu do not hold %d rows of %zu",
                    bytes->length, bytes->stride, bytes->height, row);
    }
    return true;
}

// ES 2.0 has no row length, so padded rows are packed first.
static bool run_bytes(fernc_player *player, fernc_bytes bytes, bool trial, fernc_error *error) {
    size_t row = (size_t)bytes.width * pixel_size(bytes.format), height = (size_t)bytes.height;
    if (bytes.stride != row) {
        if (!fernc_reserve_scratch(player, row * height, error)) return false;
        for (size_t y = 0; y < height; y++) {
            const uint8_t *start = (const uint8_t *)bytes.pixels + y * bytes.stride;
            memcpy(player->scratch + y * row, start, row);
        }
        bytes.pixels = player->scratch;
        bytes.stride = row;
    }
    fernc_renderer_begin(player->renderer);
    const char *import = fernc_renderer_upload(player->renderer, &bytes, error);
    bool done = import && run_frame(player, import, trial, error);
    fernc_renderer_end(player->renderer);
    return done;
}

bool fernc_process_bytes(fernc_player *player, const fernc_bytes *bytes, int rotation, bool mirror,
                         fernc_error *error) {
    return check_bytes(bytes, error) &&
           fernc_start_frame(player, bytes->width, bytes->height, rotation, mirror, error) &&
           run_bytes(player, *bytes, false, error);
}

bool fernc_run_trial_frame(fernc_player *player, const uint8_t *rgb, fernc_error *error) {
    int width = player->frame.width, height = player->frame.height;
    size_t row = 3 * (size_t)width;
    const fernc_bytes bytes = {rgb, row * (size_t)height, FERNC_RGB, width, height, row};
    return run_bytes(player, bytes, true, error);
}

// Results

static bool check_capacity(size_t capacity, size_t needed, fernc_error *error) {
    if (capacity >= needed) return true;
    return FAIL(error, ARGUMENT, "the buffer holds %zu bytes, and needs %zu", capacity, needed);
}

static size_t pixels_of(const fernc_player *player, uint32_t texture) {
    return pixels_in(fernc_renderer_drawn(player->renderer, texture));
}

bool fernc_read_to_scratch(fernc_player *player, uint32_t texture, fernc_error *error) {
    return fernc_reserve_scratch(player, 4 * pixels_of(player, texture), error) &&
           fernc_renderer_read(player->renderer, texture, player->scratch, error);
}

bool fernc_read(fernc_player *player, uint8_t *rgba, size_t capacity, fernc_error *error) {
    return fernc_complete_frame(player, error) &&
           check_capacity(capacity, 4 * pixels_in(result_size(player)), error) &&
           fernc_renderer_read(player->renderer, player->pack.result, rgba, error);
}

static bool read_first_channel(fernc_player *player, uint32_t texture, uint8_t *into,
                               size_t capacity, fernc_error *error) {
    size_t count = pixels_of(player, texture);
    if (!check_capacity(capacity, count, error)) return false;
    if (!fernc_read_to_scratch(player, texture, error)) return false;
    copy_first_channel(player->scratch, (int)count, into);
    return true;
}

bool fernc_read_labels(fernc_player *player, uint8_t *labels, size_t capacity, fernc_error *error) {
    if (!fernc_complete_frame(player, error)) return false;
    return read_first_channel(player, player->pack.result, labels, capacity, error);
}

bool fernc_read_matte(fernc_player *player, uint8_t *matte, size_t capacity, fernc_error *error) {
    if (!fernc_check_matte(player, error)) return false;
    return read_first_channel(player, (uint32_t)fernc_last_matte(player), matte, capacity, error);
}

bool fernc_play_overlay(fernc_player *player, fernc_error *error) {
    const pack_output *overlay = fernc_pack_output(&player->pack, "overlay");
    if (!overlay) return FAIL(error, PACK, "the pack has no output 'overlay'");
    return fernc_play(player, player->pack.routines[overlay->routine].name.text, error) &&
           fernc_play(player, "present", error);
}
