package fernc.player;

import android.content.Context;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A player whose result is a list of matches, from which it works out where each target is. */
public class Detector extends Player {
    private final Fit.Session session = new Fit.Session();
    private final Detection[] detections;
    private final List<Detection> present = new ArrayList<>();
    private final List<Detection> readOnlyPresent = Collections.unmodifiableList(present);
    private final FloatBuffer keypoints = FloatBuffer.allocate(Fit.KEYPOINTS_SIZE);

    Detector(Context context, String asset) {
        super(context, asset);
        if (!takeViews()) {
            release();
            throw new FerncException("the pack is of another model, " + getName());
        }
        detections = new Detection[session.finder.targetCount];
        for (int index = 0; index < detections.length; index++) {
            String target = getClasses().get(index);
            detections[index] = new Detection(target, index, session.placements[index]);
        }
    }

    /** Gives detections a pose. The numbers are in pixels of the frame after it is turned. */
    public final void setIntrinsics(double fx, double fy, double cx, double cy) {
        if (!Fit.setCamera(session.camera, fx, fy, cx, cy)) {
            throw new IllegalArgumentException("found intrinsics " + fx + ", " + fy + ", " + cx
                    + ", " + cy + ", expected fx and fy above 0, cx and cy");
        }
    }

    /** Waits for the last frame's targets, in a list and objects that the next call overwrites. */
    public final List<Detection> detect() {
        int count = Fit.detect(session, read().array(), lastFrame(), firstFrame(), getSmoothing());
        present.clear();
        for (int at = 0; at < count; at++) {
            int index = session.present[at];
            Fit.Sighting sighting = session.finder.sightings[index];
            String view = views().get(sighting.viewNumber).name;
            detections[index].take(sighting, view, session.finder.pairs);
            present.add(detections[index]);
        }
        return readOnlyPresent;
    }

    /**
     * Waits for the last frame's keypoints, in a buffer that the next call overwrites. Its array
     * holds each one's x, y, size and angle, from index 0 to the limit.
     */
    public final FloatBuffer keypoints() {
        runRoutine("keypoints");
        int count = Fit.decodeKeypoints(readTexture("keypoints"), keypoints.array());
        keypoints.clear().limit(Fit.KEYPOINT_FIELDS * count);
        return keypoints;
    }

    private boolean takeViews() {
        for (Pack.View view : views()) {
            if (!Fit.addView(session.finder, view.target, view.width, view.height)) {
                return false;
            }
        }
        return !views().isEmpty();
    }
}
