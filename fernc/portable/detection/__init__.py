"""From a keypoint model's result to homographies and poses.

A match knows how its patch lies on the target and in the frame, so one match is a whole affine
hypothesis. Each of the best is grown into a homography by robust Gauss-Newton steps, with a
tolerance that starts wide far from it and then tightens. Nothing is random.

A host keeps one `Session`, gives it the pack's views with `add_view`, and calls `detect` for each
frame. That runs `find_targets`, which is the place to start reading.
"""
