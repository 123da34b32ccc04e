// Which of a routine's draws are made, and at what size.
#include <string.h>

#include "failure.h"
#include "player.h"

typedef bool draw_action(fernc_renderer *, const pack_draw *, uint32_t, fernc_error *);

// Skips the draws whose conditions do not hold.
static bool for_each_draw(fernc_player *player, const char *name, draw_action *act,
                          fernc_error *error) {
    const pack_routine *routine = fernc_pack_routine(&player->pack, name);
    if (!routine) return FAIL(error, PACK, "the pack has no routine '%s'", name);
    const int32_t *values = player->frame.parameters.values;
    for (uint32_t i = 0; i < routine->draw_count; i++) {
        const pack_draw *draw = &routine->draws[i];
        if (!conditions_hold(draw->conditions, (int)draw->condition_count, values)) continue;
        if (!act(player->renderer, draw, routine->first_draw + i, error)) return false;
    }
    return true;
}

bool fernc_play(fernc_player *player, const char *routine, fernc_error *error) {
    parameter_state *parameters = &player->frame.parameters;
    if (!strcmp(routine, "frame")) {
        begin_frame(parameters->values, parameters->last_frame, player->pack.continues,
                    player->pack.long_side, player->frame.width, player->frame.height);
    }
    bool done = for_each_draw(player, routine, fernc_renderer_prepare, error) &&
                for_each_draw(player, routine, fernc_renderer_draw, error);
    if (!done) restart_frames(parameters->last_frame);  // the next frame cannot continue this one
    return done;
}

bool fernc_resize(fernc_player *player, int width, int height, fernc_error *error) {
    if (width < 1 || height < 1 || width > PACK_MAX_SIDE || height > PACK_MAX_SIDE) {
        return FAIL(error, ARGUMENT, "found a frame of %dx%d, expected 1 to %d a side", width,
                    height, PACK_MAX_SIDE);
    }
    int needed = 0, allowed = fernc_renderer_largest_side(player->renderer);
    for (uint32_t i = 0; i < player->pack.texture_count; i++) {
        needed = max_int(needed, longest_side(player->pack.textures[i].layout, width, height));
    }
    if (needed > allowed) {
        return FAIL(error, DEVICE,
                    "a frame of %dx%d needs textures of %d pixels a side, and the device allows %d",
                    width, height, needed, allowed);
    }
    player->frame.width = width;
    player->frame.height = height;
    return true;
}

bool fernc_start(fernc_player *player, fernc_error *error) {
    if (!fernc_renderer_start(player->renderer, error)) return false;
    if (!fernc_resize(player, 1, 1, error)) return false;
    fernc_renderer_begin(player->renderer);
    bool ready = for_each_draw(player, "frame", fernc_renderer_prepare, error);
    fernc_renderer_end(player->renderer);
    return ready;
}
