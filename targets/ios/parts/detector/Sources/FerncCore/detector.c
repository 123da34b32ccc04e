#include <stdlib.h>
#include <string.h>

#include "extension.h"
#include "failure.h"
#include "fernc.h"
#include "fit.h"

// The outputs, and their routines, by half of the stride.
static const char *const GLANCE_NAMES[] = {"glance1", "glance2", "glance4"};

struct fernc_detector {
    fernc_player *player;
    Session session;
    uint8_t *store;
    int32_t *index;
    uint64_t tracked_frame;  // the one that the tracks come from, or 0
    bool outdated;           // whether a setting has changed since then
    bool tracking;
    bool video;  // whether the app has turned tracking on itself, and so gives no unrelated photos
    fernc_detection detections[MAX_TRACKS];
    fernc_loss losses[MAX_TRACKS];
    size_t loss_count;
    float keypoints[KEYPOINTS_SIZE];
};

static bool check_catalogue(const model_info *model, fernc_error *error) {
    if (!model->view_count) return FAIL(error, PACK, "the pack is damaged: it has no views");
    fernc_text data = model->catalogue;
    bool sound = data.length <= INT32_MAX &&
                 catalogue_is_sound((const uint8_t *)data.text, (int)data.length,
                                    (int)model->class_count, (int)model->view_count);
    return sound ||
           FAIL(error, PACK, "the pack is damaged: the catalogue of its targets is not sound");
}

static bool take_catalogue(fernc_detector *detector, fernc_text catalogue) {
    const uint8_t *data = (const uint8_t *)catalogue.text;
    int length = (int)catalogue.length;
    detector->store = calloc((size_t)store_size(data, length), 1);
    // The index may be empty, for which calloc may give NULL.
    detector->index = calloc((size_t)index_size(data) + 1, sizeof *detector->index);
    if (!detector->store || !detector->index) return false;
    open_catalogue(&detector->session.catalogue, data, length, detector->store, detector->index);
    return true;
}

fernc_detector *fernc_detector_open(fernc_player *player, fernc_error *error) {
    const model_info *model = fernc_model_info(player);
    if (!check_catalogue(model, error)) return NULL;
    fernc_detector *detector = calloc(1, sizeof *detector);
    if (!detector || !take_catalogue(detector, model->catalogue)) {
        fernc_report(error, FERNC_ERROR_MEMORY, "out of memory");
        fernc_detector_release(detector);
        return NULL;
    }
    detector->player = player;
    detector->tracking = true;
    return detector;
}

void fernc_detector_release(fernc_detector *detector) {
    if (!detector) return;
    free(detector->store);
    free(detector->index);
    free(detector);
}

// Settings

bool fernc_set_intrinsics(fernc_detector *detector, double fx, double fy, double cx, double cy,
                          fernc_error *error) {
    if (!set_camera(&detector->session.camera, fx, fy, cx, cy)) {
        return FAIL(error, ARGUMENT,
                    "found intrinsics of %g, %g, %g and %g, expected fx and fy above 0, cx and cy",
                    fx, fy, cx, cy);
    }
    detector->outdated = true;
    return true;
}

void fernc_set_tracking(fernc_detector *detector, bool tracking) {
    if (tracking != detector->tracking) detector->outdated = true;
    detector->tracking = detector->video = tracking;
}

bool fernc_tracking(const fernc_detector *detector) { return detector->tracking; }

void fernc_restart(fernc_detector *detector) { detector->tracked_frame = 0; }

// A frame's steps

static bool follow_by_glance(fernc_detector *detector, fernc_error *error) {
    fernc_player *player = detector->player;
    int width = fernc_width(player), height = fernc_height(player);
    int stride = glance_stride(width, height);
    int columns = (width - 1) / (LUMAS_PER_TEXEL * stride) + 1, rows = (height - 1) / stride + 1;
    const char *name = GLANCE_NAMES[stride / 2];
    if (!fernc_run_routine(player, name, error)) return false;
    const uint8_t *texels = fernc_read_texture(player, name, 4 * (size_t)(columns * rows), error);
    if (texels) follow_targets(&detector->session, detector->store, texels);
    return texels != NULL;
}

static bool search_result(fernc_detector *detector, fernc_error *error) {
    Session *session = &detector->session;
    size_t size = SLOTS * (session->catalogue.ferns.count ? CODED_BYTES : RECORD_BYTES);
    if (!fernc_complete_frame(detector->player, error)) return false;
    const uint8_t *result = fernc_read_texture(detector->player, "result", size, error);
    if (result) search_targets(session, detector->store, detector->index, result);
    return result != NULL;
}

static void list_losses(fernc_detector *detector) {
    detector->loss_count = (size_t)detector->session.loss_count;
    for (size_t i = 0; i < detector->loss_count; i++) {
        const Loss *loss = &detector->session.losses[i];
        fernc_text target = fernc_class_name(detector->player, (size_t)loss->target);
        detector->losses[i] = (fernc_loss){target, loss->target, loss->id};
    }
}

// Brings the tracks to the last frame, unless they are there.
static bool advance_tracks(fernc_detector *detector, fernc_error *error) {
    fernc_player *player = detector->player;
    Session *session = &detector->session;
    if (!fernc_check_frame(player, error)) return false;
    if (!detector->outdated && detector->tracked_frame == fernc_last_frame(player)) return true;
    bool continues = detector->tracked_frame >= fernc_first_frame(player);
    session->may_be_photo = !detector->video && !fernc_is_from_camera(player);
    begin_targets(session, fernc_width(player), fernc_height(player), continues, detector->tracking,
                  fernc_smoothing(player));
    if (needs_glance(session) && !follow_by_glance(detector, error)) return false;
    if (needs_search(session) && !search_result(detector, error)) return false;
    end_targets(session);
    list_losses(detector);
    detector->tracked_frame = fernc_last_frame(player);
    detector->outdated = false;
    fernc_put_off_frame(player, !expects_search(session));
    return true;
}

// Results

static void narrow_matrix(const double *matrix, float *into) {
    for (int i = 0; i < 16; i++) into[i] = (float)matrix[i];
}

static void fill_detection(const fernc_detector *detector, const Placement *placement,
                           fernc_detection *detection) {
    const model_info *model = fernc_model_info(detector->player);
    *detection = (fernc_detection){
        .target = model->classes[placement->target],
        .view = model->views[placement->view_number].name,
        .index = placement->target,
        .inliers = placement->inliers,
        .matches = detector->session.tracks.pairs + placement->pairs_start,
        .pose = placement->pose,
        .id = placement->id,
        .is_new = placement->is_new,
        .printed_width = detector->session.catalogue.views[placement->view_number].metres,
    };
    memcpy(detection->homography, placement->homography, sizeof detection->homography);
    memcpy(detection->corners, placement->corners, sizeof detection->corners);
    narrow_matrix(placement->model_view, detection->model_view);
}

static bool is_oldest_copy(const Session *session, int place) {
    return place == 0 || session->placements[place].target != session->placements[place - 1].target;
}

static bool list_detections(fernc_detector *detector, bool all, size_t *count, fernc_error *error) {
    *count = 0;
    if (!advance_tracks(detector, error)) return false;
    const Session *session = &detector->session;
    for (int i = 0; i < session->placement_count; i++) {
        if (!all && !is_oldest_copy(session, i)) continue;
        fill_detection(detector, &session->placements[i], &detector->detections[(*count)++]);
    }
    return true;
}

bool fernc_detect_all(fernc_detector *detector, const fernc_detection **detections, size_t *count,
                      fernc_error *error) {
    *detections = detector->detections;
    return list_detections(detector, true, count, error);
}

bool fernc_detect(fernc_detector *detector, const fernc_detection **detections, size_t *count,
                  fernc_error *error) {
    *detections = detector->detections;
    return list_detections(detector, false, count, error);
}

const fernc_loss *fernc_lost(const fernc_detector *detector, size_t *count) {
    *count = detector->loss_count;
    return detector->losses;
}

bool fernc_projection(fernc_detector *detector, double nearest, double furthest, float matrix[16],
                      fernc_error *error) {
    if (!fernc_check_frame(detector->player, error)) return false;
    Camera *camera = &detector->session.camera;
    double exact[16];
    size_camera(camera, fernc_width(detector->player), fernc_height(detector->player));
    if (!write_projection(camera, nearest, furthest, exact)) {
        return FAIL(error, ARGUMENT, "found near and far of %g and %g, expected 0 < near < far",
                    nearest, furthest);
    }
    narrow_matrix(exact, matrix);
    return true;
}

bool fernc_keypoints(fernc_detector *detector, const float **keypoints, size_t *count,
                     fernc_error *error) {
    *keypoints = detector->keypoints;
    *count = 0;
    if (!fernc_complete_frame(detector->player, error)) return false;
    if (!fernc_run_routine(detector->player, "keypoints", error)) return false;
    const uint8_t *records =
        fernc_read_texture(detector->player, "keypoints", KEYPOINT_BYTES * SLOTS, error);
    if (!records) return false;
    int width = fernc_width(detector->player), height = fernc_height(detector->player);
    Session *session = &detector->session;
    *count = (size_t)list_keypoints(session, records, width, height, detector->keypoints);
    return true;
}
