#include <stdlib.h>
#include <string.h>

#include "extension.h"
#include "failure.h"
#include "fernc.h"
#include "fit.h"

struct fernc_detector {
    fernc_player *player;
    Session session;
    fernc_detection detections[MAX_TARGETS];
    float keypoints[KEYPOINTS_SIZE];
};

static bool take_views(Finder *finder, const model_info *model) {
    for (uint32_t i = 0; i < model->view_count; i++) {
        const model_view *view = &model->views[i];
        if (!add_view(finder, view->target, view->width, view->height)) return false;
    }
    return model->view_count > 0;
}

fernc_detector *fernc_detector_open(fernc_player *player, fernc_error *error) {
    const model_info *model = fernc_model_info(player);
    const fernc_text name = {FERNC_NAME, sizeof FERNC_NAME - 1};
    if (!fernc_check_model(player, name, error)) return NULL;
    fernc_detector *detector = calloc(1, sizeof *detector);
    if (!detector) {
        fernc_report(error, FERNC_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    if (!take_views(&detector->session.finder, model)) {
        fernc_report(error, FERNC_ERROR_PACK, "the pack is of another model, with no usable views");
        free(detector);
        return NULL;
    }
    detector->player = player;
    return detector;
}

void fernc_detector_release(fernc_detector *detector) { free(detector); }

bool fernc_set_intrinsics(fernc_detector *detector, double fx, double fy, double cx, double cy,
                          fernc_error *error) {
    return set_camera(&detector->session.camera, fx, fy, cx, cy) ||
           FAIL(error, ARGUMENT,
                "found intrinsics of %g, %g, %g and %g, expected fx and fy above 0, cx and cy",
                fx, fy, cx, cy);
}

static void fill(const fernc_detector *detector, int target, fernc_detection *detection) {
    const model_info *model = fernc_model_info(detector->player);
    const Finder *finder = &detector->session.finder;
    const Sighting *sighting = &finder->sightings[target];
    const Placement *placement = &detector->session.placements[target];
    *detection = (fernc_detection){
        .target = model->classes[target],
        .view = model->views[sighting->view_number].name,
        .index = target,
        .inliers = sighting->inliers,
        .matches = &finder->pairs.numbers[sighting->pairs_start],
        .pose = placement->has_pose ? placement->pose : NULL,
    };
    memcpy(detection->homography, placement->homography, sizeof detection->homography);
    memcpy(detection->corners, placement->corners, sizeof detection->corners);
}

bool fernc_detect(fernc_detector *detector, const fernc_detection **detections, size_t *count,
                  fernc_error *error) {
    *detections = detector->detections;
    *count = 0;
    fernc_player *player = detector->player;
    const uint8_t *result = fernc_read_texture(player, "result", RECORD_BYTES * SLOTS, error);
    if (!result) return false;
    *count = (size_t)detect(&detector->session, result, (double)fernc_last_frame(player),
                            (double)fernc_first_frame(player), fernc_smoothing(player));
    for (size_t i = 0; i < *count; i++) {
        fill(detector, detector->session.present[i], &detector->detections[i]);
    }
    return true;
}

bool fernc_keypoints(fernc_detector *detector, const float **keypoints, size_t *count,
                     fernc_error *error) {
    *keypoints = detector->keypoints;
    *count = 0;
    if (!fernc_run_routine(detector->player, "keypoints", error)) return false;
    const uint8_t *records =
        fernc_read_texture(detector->player, "keypoints", KEYPOINT_BYTES * SLOTS, error);
    if (!records) return false;
    *count = (size_t)decode_keypoints(records, detector->keypoints);
    return true;
}
