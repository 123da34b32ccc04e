package fernc.player;

import java.nio.DoubleBuffer;

/**
 * A target in a frame. The next {@link Detector#detect} overwrites it and its arrays.
 *
 * <p>Places are in pixels, with x right, y down, and (0, 0) the centre of the top left pixel.
 */
public final class Detection {
    private final String target;
    private final int index;
    private final double[] homography = new double[9];
    private final double[] corners = new double[8];
    private DoubleBuffer matches = DoubleBuffer.allocate(0);
    private double[] pose;
    private String view;
    private int inliers;

    Detection(String target, int index) {
        this.target = target;
        this.index = index;
    }

    /** The target's name. */
    public String getTarget() {
        return target;
    }

    /** The target's place in {@link Player#getClasses}. */
    public int getIndex() {
        return index;
    }

    /** The name of the target's picture that fits best. */
    public String getView() {
        return view;
    }

    /** How many matches agree with the homography. */
    public int getInliers() {
        return inliers;
    }

    /** The 3x3 matrix, row by row, that takes the view's pixels to the frame's. */
    public double[] getHomography() {
        return homography;
    }

    /** The x and y in the frame of the view's corners, clockwise from its top left. */
    public double[] getCorners() {
        return corners;
    }

    /** Each inlier's x and y on the view, then in the frame, from index 0 to the limit. */
    public DoubleBuffer getMatches() {
        return matches;
    }

    /**
     * The 3x4 matrix [R | t], row by row, or null until {@link Detector#setIntrinsics}. It takes
     * the view's (x, y, 0, 1) to a camera that looks along z, and lengths are in the view's pixels.
     */
    public double[] getPose() {
        return pose;
    }

    void setView(String name) {
        view = name;
    }

    /** Takes the homography at {@code start}, for a view of this size. */
    void place(double[] numbers, int start, int width, int height) {
        System.arraycopy(numbers, start, homography, 0, homography.length);
        Fit.projectCorners(homography, width, height, corners);
    }

    void setMatches(double[] pairs, int first, int count) {
        inliers = count;
        int length = Fit.PAIR_FIELDS * count;
        if (matches.capacity() < length) {
            // With room to spare, since the count changes from frame to frame.
            matches = DoubleBuffer.allocate(2 * length);
        }
        matches.clear();
        matches.put(pairs, Fit.PAIR_FIELDS * first, length);
        matches.flip();
    }

    void solvePose(double fx, double fy, double cx, double cy) {
        if (pose == null) {
            pose = new double[12];
        }
        Fit.solvePose(homography, fx, fy, cx, cy, pose);
    }
}
