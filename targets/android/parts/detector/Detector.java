package fernc.player;

import android.content.Context;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A player whose result is a list of matches, from which it works out where each target is. */
public class Detector extends Player {
    private final String[] viewNames;
    private final int[] views;
    private final Detection[] targets;
    private final double[] found;
    private final double[] work = new double[Fit.WORK_SIZE];
    private final int[] counts = new int[Fit.COUNTS_SIZE];
    private final double[] pairs = new double[Fit.PAIRS_SIZE];
    private final List<Detection> present = new ArrayList<>();
    private final List<Detection> readOnlyPresent = Collections.unmodifiableList(present);
    private final FloatBuffer keypoints =
            FloatBuffer.allocate(KeypointLists.KEYPOINT_FIELDS * KeypointLists.DETECTOR_SLOTS);
    private double[] intrinsics;
    private long fittedFrame;

    /** {@code views} holds each view's target, width and height. */
    Detector(Context context, String asset, String[] viewNames, int[] views) {
        super(context, asset);
        this.viewNames = viewNames;
        this.views = views;
        targets = new Detection[getClasses().size()];
        for (int index = 0; index < targets.length; index++) {
            targets[index] = new Detection(getClasses().get(index), index);
        }
        found = new double[Fit.FOUND_FIELDS * targets.length];
    }

    /** Gives detections a pose. The numbers are in pixels of the frame after it is turned. */
    public final void setIntrinsics(double fx, double fy, double cx, double cy) {
        double sum = fx + fy + cx + cy;
        if (Double.isNaN(sum) || Double.isInfinite(sum) || Math.min(fx, fy) <= 0) {
            throw new IllegalArgumentException("found intrinsics " + fx + ", " + fy + ", " + cx
                    + ", " + cy + ", expected fx and fy above 0, cx and cy");
        }
        if (intrinsics == null) {
            intrinsics = new double[4];
        }
        intrinsics[0] = fx;
        intrinsics[1] = fy;
        intrinsics[2] = cx;
        intrinsics[3] = cy;
    }

    /** Waits for the last frame's targets, in a list and objects that the next call overwrites. */
    public final List<Detection> detect() {
        fit(read().array());
        present.clear();
        for (int index = 0; index < targets.length; index++) {
            int record = Fit.FOUND_FIELDS * index;
            if (found[record + Fit.FOUND_INLIERS] > 0) {
                fill(targets[index], record);
                present.add(targets[index]);
            }
        }
        return readOnlyPresent;
    }

    /**
     * Waits for the last frame's keypoints, in a buffer that the next call overwrites. Its array
     * holds each one's x, y, size and angle, from index 0 to the limit.
     */
    public final FloatBuffer keypoints() {
        runRoutine("keypoints");
        int count = KeypointLists.decodeKeypoints(readTexture("keypoints"), keypoints.array());
        keypoints.clear().limit(KeypointLists.KEYPOINT_FIELDS * count);
        return keypoints;
    }

    /** Fits each frame once, since a second fit would smooth it again. */
    private void fit(byte[] result) {
        if (fittedFrame == lastFrame()) {
            return;
        }
        if (fittedFrame < firstFrame()) {
            Arrays.fill(found, 0);
        }
        Fit.detect(result, views, viewNames.length, targets.length, getSmoothing(), work, counts,
                found, pairs);
        fittedFrame = lastFrame();
    }

    private void fill(Detection detection, int record) {
        int view = (int) found[record + Fit.FOUND_VIEW];
        int size = Fit.VIEW_FIELDS * view + 1;
        detection.setView(viewNames[view]);
        detection.place(found, record + Fit.FOUND_HOMOGRAPHY, views[size], views[size + 1]);
        detection.setMatches(pairs, (int) found[record + Fit.FOUND_FIRST_PAIR],
                (int) found[record + Fit.FOUND_INLIERS]);
        if (intrinsics != null) {
            detection.solvePose(intrinsics[0], intrinsics[1], intrinsics[2], intrinsics[3]);
        }
    }
}
