#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "extension.h"
#include "failure.h"
#include "fernc_detector.h"
#include "fit.h"
#include "keypoint_lists.h"
#include "views.h"

enum { POSE_FIELDS = 12 };

struct fernc_detector {
    fernc_player *player;
    double fx, fy, cx, cy;  // fx is 0 until they are set
    uint64_t fitted_frame;
    double work[WORK_SIZE];
    int32_t counts[COUNTS_SIZE];
    double found[TARGET_COUNT * FOUND_FIELDS], pairs[PAIRS_SIZE], poses[TARGET_COUNT][POSE_FIELDS];
    fernc_detection detections[TARGET_COUNT];
    float keypoints[KEYPOINT_FIELDS * DETECTOR_SLOTS];
};

fernc_detector *fernc_detector_open(fernc_player *player, fernc_error *error) {
    // The views are compiled in, so another model's matches would mean nothing.
    const fernc_text name = {FERNC_NAME, sizeof FERNC_NAME - 1};
    if (!fernc_check_model(player, name, TARGET_COUNT, error)) return NULL;
    fernc_detector *detector = calloc(1, sizeof *detector);
    if (detector) detector->player = player;
    else fernc_report(error, FERNC_ERROR_MEMORY, "out of memory");
    return detector;
}

void fernc_detector_release(fernc_detector *detector) { free(detector); }

bool fernc_set_intrinsics(fernc_detector *detector, double fx, double fy, double cx, double cy,
                          fernc_error *error) {
    if (!(fx > 0 && fy > 0 && isfinite(fx + fy + cx + cy))) {
        return FAIL(error, ARGUMENT,
                    "found intrinsics of %g, %g, %g and %g, expected fx and fy above 0, cx and cy",
                    fx, fy, cx, cy);
    }
    detector->fx = fx;
    detector->fy = fy;
    detector->cx = cx;
    detector->cy = cy;
    return true;
}

static void fill(fernc_detector *detector, int target, fernc_detection *detection) {
    const double *record = &detector->found[FOUND_FIELDS * target];
    int view = (int)record[FOUND_VIEW];
    *detection = (fernc_detection){
        .target = fernc_class_name(detector->player, (size_t)target),
        .view = VIEW_NAMES[view],
        .index = target,
        .inliers = (int)record[FOUND_INLIERS],
        .matches = &detector->pairs[PAIR_FIELDS * (int)record[FOUND_FIRST_PAIR]],
    };
    memcpy(detection->homography, &record[FOUND_HOMOGRAPHY], sizeof detection->homography);
    const int32_t *size = &VIEWS[VIEW_FIELDS * view + 1];
    project_corners(detection->homography, size[0], size[1], detection->corners);
    if (detector->fx > 0) {
        solve_pose(detection->homography, detector->fx, detector->fy, detector->cx, detector->cy,
                   detector->poses[target]);
        detection->pose = detector->poses[target];
    }
}

// Fitting a frame again would smooth it twice.
static void fit_once(fernc_detector *detector, const uint8_t *result) {
    const fernc_player *player = detector->player;
    if (detector->fitted_frame == fernc_last_frame(player)) return;
    if (detector->fitted_frame < fernc_first_frame(player)) {
        memset(detector->found, 0, sizeof detector->found);
    }
    detector->fitted_frame = fernc_last_frame(player);
    detect(result, VIEWS, VIEW_COUNT, TARGET_COUNT, fernc_smoothing(player),
           detector->work, detector->counts, detector->found, detector->pairs);
}

bool fernc_detect(fernc_detector *detector, const fernc_detection **detections, size_t *count,
                  fernc_error *error) {
    *detections = detector->detections;
    *count = 0;
    const uint8_t *result =
        fernc_read_texture(detector->player, "result", RECORD_BYTES * DETECTOR_SLOTS, error);
    if (!result) return false;
    fit_once(detector, result);
    for (int target = 0; target < TARGET_COUNT; target++) {
        if (detector->found[FOUND_FIELDS * target + FOUND_INLIERS] > 0) {
            fill(detector, target, &detector->detections[(*count)++]);
        }
    }
    return true;
}

bool fernc_keypoints(fernc_detector *detector, const float **keypoints, size_t *count,
                     fernc_error *error) {
    *keypoints = detector->keypoints;
    *count = 0;
    if (!fernc_run_routine(detector->player, "keypoints", error)) return false;
    const uint8_t *records =
        fernc_read_texture(detector->player, "keypoints", KEYPOINT_BYTES * DETECTOR_SLOTS, error);
    if (!records) return false;
    *count = (size_t)decode_keypoints(records, detector->keypoints);
    return true;
}
