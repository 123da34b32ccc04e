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
    private final Fit.Placement placement;
    private DoubleBuffer matches = DoubleBuffer.allocate(0);
    private String view;
    private int inliers;

    Detection(String target, int index, Fit.Placement placement) {
        this.target = target;
        this.index = index;
        this.placement = placement;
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
        return placement.homography;
    }

    /** The x and y in the frame of the view's corners, clockwise from its top left. */
    public double[] getCorners() {
        return placement.corners;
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
        return placement.hasPose ? placement.pose : null;
    }

    void take(Fit.Sighting sighting, String viewName, Fit.Pairs pairs) {
        view = viewName;
        inliers = sighting.inliers;
        int length = sighting.pairsEnd - sighting.pairsStart;
        if (matches.capacity() < length) {
            // With room to spare, since the count changes from frame to frame.
            matches = DoubleBuffer.allocate(2 * length);
        }
        matches.clear();
        matches.put(pairs.numbers, sighting.pairsStart, length);
        matches.flip();
    }
}
