package fernc.player;

import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A player that finds targets, and follows them from frame to frame. */
public class Detector extends Player {
    /** The outputs, and their routines, by half of the stride. */
    private static final String[] GLANCES = {"glance1", "glance2", "glance4"};

    private final Fit.Session session = new Fit.Session();
    private final byte[] store;
    private final int[] index;
    private final List<TargetView> targetViews;
    private final Detection[] detections = new Detection[Fit.MAX_TRACKS];
    private final Loss[] losses = new Loss[Fit.MAX_TRACKS];
    private final List<Detection> present = new ArrayList<>(Fit.MAX_TRACKS);
    private final List<Detection> readOnlyPresent = Collections.unmodifiableList(present);
    private final List<Loss> lost = new ArrayList<>(Fit.MAX_TRACKS);
    private final List<Loss> readOnlyLost = Collections.unmodifiableList(lost);
    private final FloatBuffer keypoints = FloatBuffer.allocate(Fit.KEYPOINTS_SIZE);
    private final double[] exactProjection = new double[16];
    private final float[] projection = new float[16];
    private boolean hasOwnIntrinsics;
    /** The frame that the tracks come from, or 0. */
    private long trackedFrame;
    /** Whether a setting has changed since then. */
    private boolean isOutdated;
    private boolean isTracking = true;
    /** Whether the app has turned tracking on itself, and so gives no unrelated photos. */
    private boolean isVideo;

    Detector(byte[] packBytes, Stub stub) {
        super(packBytes, stub);
        byte[] data = catalogue();
        if (!Fit.catalogueIsSound(data, data.length, getClasses().size(), views().size())) {
            release();
            throw PackReader.damaged("the catalogue of its targets is not sound");
        }
        store = new byte[Fit.storeSize(data, data.length)];
        index = new int[Fit.indexSize(data)];
        Fit.openCatalogue(session.catalogue, data, data.length, store, index);
        List<TargetView> listed = new ArrayList<>();
        for (Pack.View view : views()) {
            listed.add(new TargetView(view, session.catalogue.views[listed.size()].metres));
        }
        targetViews = Collections.unmodifiableList(listed);
        for (int at = 0; at < Fit.MAX_TRACKS; at++) {
            detections[at] = new Detection(session.placements[at]);
            losses[at] = new Loss(session.losses[at], getClasses());
        }
    }

    /** The pictures that the pack's targets were trained on. */
    public final List<TargetView> getViews() {
        return targetViews;
    }

    /** Replaces a guess at the camera. The numbers are in pixels of the turned frame. */
    public final void setIntrinsics(double fx, double fy, double cx, double cy) {
        if (!Fit.setCamera(session.camera, fx, fy, cx, cy)) {
            throw new IllegalArgumentException("found intrinsics " + fx + ", " + fy + ", " + cx
                    + ", " + cy + ", expected fx and fy above 0, cx and cy");
        }
        hasOwnIntrinsics = true;
        isOutdated = true;
    }

    public final boolean isTracking() {
        return isTracking;
    }

    /**
     * True says that the frames are a video's, and false that each is a separate photo. Until it is
     * called, targets are tracked, but what may be a photo is also searched for any others.
     */
    public final void setTracking(boolean tracking) {
        isOutdated |= tracking != isTracking;
        isTracking = tracking;
        isVideo = tracking;
    }

    /** The next {@link #detect} loses every track, and searches afresh. */
    public final void restart() {
        trackedFrame = 0;
    }

    /** Waits for the last frame's targets, in a list and objects that the next call overwrites. */
    public final List<Detection> detect() {
        checkFrame();
        if (isOutdated || trackedFrame != lastFrame()) {
            advance();
            list();
            putOffFrame(!Fit.expectsSearch(session));
        }
        return readOnlyPresent;
    }

    /** What the last {@link #detect} lost, in a list and objects that the next overwrites. */
    public final List<Loss> getLost() {
        return readOnlyLost;
    }

    /**
     * The 4x4 matrix of GL, column by column, for a viewport that shows the whole of the last
     * frame. The distances are in metres. The next call overwrites it.
     */
    public final float[] projection(double near, double far) {
        checkFrame();
        Fit.sizeCamera(session.camera, getWidth(), getHeight());
        if (!Fit.writeProjection(session.camera, near, far, exactProjection)) {
            throw new IllegalArgumentException(
                    "found near and far of " + near + " and " + far + ", expected 0 < near < far");
        }
        return Detection.narrow(exactProjection, projection);
    }

    /**
     * Waits for the last frame's keypoints, in a buffer that the next call overwrites. Its array
     * holds each one's x, y, size and angle, from index 0 to the limit.
     */
    public final FloatBuffer keypoints() {
        completeFrame();
        runRoutine("keypoints");
        int count = Fit.listKeypoints(
                session, readTexture("keypoints"), getWidth(), getHeight(), keypoints.array());
        keypoints.clear().limit(Fit.KEYPOINT_FIELDS * count);
        return keypoints;
    }

    @Override
    final void suggestIntrinsics(double[] intrinsics) {
        if (!hasOwnIntrinsics) {
            session.camera.isGiven = Fit.setCamera(
                    session.camera, intrinsics[0], intrinsics[1], intrinsics[2], intrinsics[3]);
        }
    }

    /** Brings the tracks to the last frame. */
    private void advance() {
        boolean continues = trackedFrame >= firstFrame();
        session.mayBePhoto = !isVideo && !isFromCamera();
        Fit.beginTargets(session, getWidth(), getHeight(), continues, isTracking, getSmoothing());
        if (Fit.needsGlance(session)) {
            String glance = GLANCES[Fit.glanceStride(getWidth(), getHeight()) / 2];
            runRoutine(glance);
            Fit.followTargets(session, store, readTexture(glance));
        }
        if (Fit.needsSearch(session)) {
            completeFrame();
            Fit.searchTargets(session, store, index, readTexture("result"));
        }
        Fit.endTargets(session);
        trackedFrame = lastFrame();
        isOutdated = false;
    }

    private void list() {
        present.clear();
        for (int at = 0; at < session.placementCount; at++) {
            detections[at].update(getClasses(), targetViews, session.tracks.pairs);
            present.add(detections[at]);
        }
        lost.clear();
        for (int at = 0; at < session.lossCount; at++) {
            lost.add(losses[at]);
        }
    }
}
