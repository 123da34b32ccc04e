"""An app's keypoints lie in one array, each as x, y, size and an angle in degrees."""

import math

KEYPOINT_FIELDS = 4
RADIANS_PER_DEGREE = math.pi / 180
