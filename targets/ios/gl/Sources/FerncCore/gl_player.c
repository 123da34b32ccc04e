// The calls that only a player on OpenGL ES has.
#include "extension.h"
#include "failure.h"
#include "fernc_player.h"
#include "gl_renderer.h"
#include "player.h"

fernc_player *fernc_open(const void *pack, size_t length, fernc_error *error) {
    return fernc_open_on(NULL, pack, length, error);
}

bool fernc_resume(fernc_player *player, bool context_lost, fernc_error *error) {
    if (context_lost || player->lost) {
        discard_result(player);
        fernc_renderer_forget(player->renderer);
        player->lost = !fernc_start(player, error);
        if (player->lost) fernc_renderer_delete_objects(player->renderer);
    }
    player->paused = player->lost;
    return !player->lost;
}

// Runs a frame from the app's textures, which are the source and, for NV12, its chroma.
static bool process_planes(fernc_player *player, const gl_texture *planes, int count,
                           const char *routine, int rotation, bool mirror, fernc_error *error) {
    const uint32_t places[] = {player->pack.source, player->pack.chroma};
    GLint sampling[2][SAMPLING_COUNT];
    if (!fernc_check_running(player, error)) return false;
    for (int i = 0; i < count; i++) {
        if (glIsTexture(planes[i].name)) continue;
        return FAIL(error, ARGUMENT, "%u is not a texture of this context", planes[i].name);
    }
    int width = planes->width, height = planes->height;
    if (!fernc_start_frame(player, width, height, rotation, mirror, error)) return false;
    fernc_renderer_begin(player->renderer);
    for (int i = 0; i < count; i++) {
        fernc_sampling_take(planes[i].name, sampling[i]);
        player->renderer->textures[places[i]] = planes[i];
    }
    player->from_camera = count == 2;
    bool done = fernc_play_frame(player, routine, error);
    for (int i = count - 1; i >= 0; i--) fernc_sampling_restore(planes[i].name, sampling[i]);
    fernc_renderer_end(player->renderer);
    return done;
}

bool fernc_process_texture(fernc_player *player, uint32_t texture, int width, int height,
                           int rotation, bool mirror, fernc_error *error) {
    const gl_texture plane = {texture, 0, width, height};
    return process_planes(player, &plane, 1, "import_rgb", rotation, mirror, error);
}

bool fernc_process_nv12(fernc_player *player, const fernc_nv12 *nv12, int rotation, bool mirror,
                        fernc_error *error) {
    int width = nv12->width, height = nv12->height;
    if (width % 2 || height % 2) {
        return FAIL(error, ARGUMENT, "found NV12 of %dx%d, expected even sides", width, height);
    }
    const gl_texture planes[] = {{nv12->luma, 0, width, height},
                                 {nv12->chroma, 0, width / 2, height / 2}};
    const char *routine = fernc_nv12_import(nv12->bt709, nv12->full_range);
    return process_planes(player, planes, 2, routine, rotation, mirror, error);
}

static uint32_t name_of(const fernc_player *player, int texture) {
    return texture == NO_TEXTURE ? 0 : player->renderer->textures[texture].name;
}

uint32_t fernc_result_texture(const fernc_player *player) {
    // This may draw a result that was put off. The app sees no change, so the player is const.
    return name_of(player, fernc_share_result((fernc_player *)player));
}

uint32_t fernc_matte_texture(const fernc_player *player) {
    return name_of(player, fernc_last_matte(player));
}

bool fernc_draw_overlay(fernc_player *player, fernc_error *error) {
    if (!fernc_check_frame(player, error)) return false;
    fernc_renderer_begin(player->renderer);
    bool done = fernc_play_overlay(player, error);
    fernc_renderer_end(player->renderer);
    return done;
}
