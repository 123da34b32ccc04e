// Finds a keypoint model's targets in the last frame that its player processed.
#ifndef FERNC_DETECTOR_H
#define FERNC_DETECTOR_H

#include "fernc_player.h"

typedef struct fernc_detector fernc_detector;

// Positions are in pixels of the turned frame, with (0, 0) at the centre of the top left one.
typedef struct {
    fernc_text target, view;  // their names
    int index;                // the target's, among the player's classes
    int inliers;
    double homography[9];   // row by row, from the view's pixels to the frame's
    double corners[8];      // x and y of the view's, clockwise from its top left
    const double *matches;  // for each inlier, x and y on the view, then in the frame
    const double *pose;     // [R | t] row by row, in the view's pixels; NULL without intrinsics
} fernc_detection;

// Borrows the player, whose pack must be this model's. Neither call uses GL.
fernc_detector *fernc_detector_open(fernc_player *player, fernc_error *error);
void fernc_detector_release(fernc_detector *detector);

// The camera's focal lengths and principal point, in pixels of the turned frame.
bool fernc_set_intrinsics(fernc_detector *detector, double fx, double fy, double cx, double cy,
                          fernc_error *error);

// Waits for the GPU, and lists the targets that are present, in order of index. The list lasts
// until the next call, which the player's smoothing steadies by this one.
bool fernc_detect(fernc_detector *detector, const fernc_detection **detections, size_t *count,
                  fernc_error *error);

// Waits for the GPU, and lists the last frame's keypoints as x, y, size and angle in degrees, which
// is what a describer takes. The list lasts until the next call.
bool fernc_keypoints(fernc_detector *detector, const float **keypoints, size_t *count,
                     fernc_error *error);

#endif
