package fernc.player;

import android.content.Context;
import android.graphics.Bitmap;
import android.graphics.Rect;
import android.media.Image;
import android.opengl.GLES11Ext;
import android.opengl.GLES20;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * Plays a pack in the app's OpenGL ES context, which must be current on the calling thread.
 *
 * <p>Row 0 of every picture is its top. Each {@code process} takes a picture's size before it is
 * turned, a clockwise {@code rotation} of 0, 90, 180 or 270, and whether to {@code mirror} left and
 * right after that. It returns false, and does nothing, while the player is paused.
 */
public class Player implements AutoCloseable {
    /** The matte class with which frames make no matte. */
    public static final int NO_MATTE = -1;

    private static final String MATTE = "matte";
    private static final String OVERLAY = "overlay";

    private final Pack pack;
    private final Parameters parameters;
    private final int smoothingParameter;
    private final int matteParameter;
    private final Staging staging = new Staging();
    private final Planes planes = new Planes();
    private Pipeline pipeline;
    private ByteBuffer readback = ByteBuffer.allocate(0);
    private ByteBuffer textureReadback = ByteBuffer.allocate(0);
    private byte[] labels = {};
    private byte[] matte = {};
    private long lastFrame;
    private long firstFrame = 1;
    private boolean hasFrame;
    private boolean hasResult;
    /** A describer runs the routine "frame" itself. */
    private boolean defersFrame;
    /** A detector wants that routine run only if its result is needed. */
    private boolean putsOffFrame;
    /** The last frame has not run that routine yet. */
    private boolean owesFrame;
    /** The app has asked for the result's texture. */
    private boolean sharesResult;
    private boolean isFromCamera;
    private boolean isReleased;
    private volatile boolean isPaused;
    private volatile float smoothing;
    private volatile int matteClass = NO_MATTE;
    private volatile YuvEncoding yuvEncoding = YuvEncoding.BT601_FULL;

    /** Throws {@link FerncException} if the pack is wrong or the device falls short. */
    public Player(byte[] packBytes) {
        this(new Pack(packBytes));
    }

    /** Opens a pack among the app's assets. */
    public Player(Context context, String asset) {
        this(readAsset(context, asset));
    }

    Player(byte[] packBytes, Stub stub) {
        this(stub.check(new Pack(packBytes)));
    }

    private Player(Pack pack) {
        this.pack = pack;
        parameters = new Parameters(pack);
        smoothingParameter = pack.parameter("smoothing");
        matteParameter = pack.parameter(MATTE);
        pipeline = new Pipeline(pack, parameters);
    }

    /** The model's name. */
    public final String getName() {
        return pack.name;
    }

    /** The classes' names, by label. */
    public final List<String> getClasses() {
        return pack.classes;
    }

    /** The last frame after it was turned, as a {@code GL_TEXTURE_2D}, or 0 while there is none. */
    public final int getFrameTexture() {
        return hasFrame ? pipeline.image.name() : 0;
    }

    /** The RGBA result as a {@code GL_TEXTURE_2D}, or 0 while there is none. */
    public final int getResultTexture() {
        // The app may keep the texture and sample it at any time, so later frames run in full.
        sharesResult = true;
        if (!isPaused) {
            completeFrame();
        }
        return hasResult && !owesFrame ? pipeline.result.name() : 0;
    }

    /** The result's width, or 0 while there is none. */
    public final int getResultWidth() {
        return hasResult ? pipeline.result.width() : 0;
    }

    /** The result's height, or 0 while there is none. */
    public final int getResultHeight() {
        return hasResult ? pipeline.result.height() : 0;
    }

    /** The last frame's width after it was turned, or 0 while there is none. */
    public final int getWidth() {
        return hasFrame ? pipeline.uniforms.frameWidth : 0;
    }

    /** The last frame's height after it was turned, or 0 while there is none. */
    public final int getHeight() {
        return hasFrame ? pipeline.uniforms.frameHeight : 0;
    }

    public final float getSmoothing() {
        return smoothing;
    }

    /** Sets the weight of earlier frames, from 0 to 1. Any thread may call it. */
    public final void setSmoothing(float amount) {
        if (!(amount >= 0 && amount <= 1)) {
            throw new IllegalArgumentException("found smoothing " + amount + ", expected 0 to 1");
        }
        smoothing = amount;
    }

    public final int getMatteClass() {
        return matteClass;
    }

    /** Sets the label whose matte the next frames make, or NO_MATTE. Any thread may call it. */
    public final void setMatteClass(int label) {
        int count = matteParameter == Playback.NO_PARAMETER ? 0 : pack.classes.size();
        if (label < NO_MATTE || label >= count) {
            throw new IllegalArgumentException("found a matte class of " + label + ", expected "
                    + (count > 0 ? "a label from 0 to " + (count - 1) + ", or NO_MATTE"
                            : "NO_MATTE: the model has no matte"));
        }
        matteClass = label;
    }

    /**
     * The class's coverage in all four channels of a {@code GL_TEXTURE_2D} of the frame's size, or
     * 0 unless the last frame made a matte.
     */
    public final int getMatteTexture() {
        return hasResult && parameters.get(matteParameter) > 0 ? pipeline.output(MATTE).name() : 0;
    }

    public final YuvEncoding getYuvEncoding() {
        return yuvEncoding;
    }

    /** Says what images hold, if not what a camera gives. Any thread may call it. */
    public final void setYuvEncoding(YuvEncoding encoding) {
        yuvEncoding = Objects.requireNonNull(encoding, "encoding");
    }

    /** Processes what lies in a YUV_420_888 image's crop rectangle. It may then be closed. */
    public final boolean process(Image image, int rotation, boolean mirror) {
        return process(image, image.getCropRect(), rotation, mirror);
    }

    /** Processes a part of a YUV_420_888 image, such as the crop rectangle that CameraX gives. */
    public final boolean process(Image image, Rect crop, int rotation, boolean mirror) {
        planes.take(image, crop);
        if (!beginFrame(crop.width(), crop.height(), rotation, mirror)) {
            return false;
        }
        try {
            pipeline.importPlanes(yuvEncoding.routine, planes.luma, planes.chroma);
            isFromCamera = true;
            return finishFrame();
        } finally {
            pipeline.leave();
        }
    }

    /** Processes a SurfaceTexture's external texture, whose size is that after the transform. */
    public final boolean process(
            int texture, float[] transform, int width, int height, int rotation, boolean mirror) {
        if (transform.length != 16) {
            throw new IllegalArgumentException(
                    "found a transform of " + transform.length + " numbers, expected 16");
        }
        if (!beginFrame(width, height, rotation, mirror)) {
            return false;
        }
        try {
            System.arraycopy(transform, 0, pipeline.uniforms.transform, 0, transform.length);
            pipeline.importFrom("import_external", GLES11Ext.GL_TEXTURE_EXTERNAL_OES, texture);
            isFromCamera = true;
            return finishFrame();
        } finally {
            pipeline.leave();
        }
    }

    /** Processes a {@code GL_TEXTURE_2D}. */
    public final boolean process(int texture, int width, int height, int rotation, boolean mirror) {
        if (!beginFrame(width, height, rotation, mirror)) {
            return false;
        }
        try {
            pipeline.importFrom("import_rgb", GLES20.GL_TEXTURE_2D, texture);
            return finishFrame();
        } finally {
            pipeline.leave();
        }
    }

    /** Processes a bitmap's colours, not premultiplied. A hardware bitmap is copied first. */
    public final boolean process(Bitmap bitmap, int rotation, boolean mirror) {
        int width = bitmap.getWidth();
        int height = bitmap.getHeight();
        if (!beginFrame(width, height, rotation, mirror)) {
            return false;
        }
        try {
            pipeline.importBytes("import_bgr", GLES20.GL_RGBA, width, height, staging.bgra(bitmap));
            return finishFrame();
        } finally {
            pipeline.leave();
        }
    }

    /** Processes rows that start {@code rowStride} bytes apart, from the buffer's position on. */
    public final boolean process(ByteBuffer pixels, PixelLayout layout, int width, int height,
            int rowStride, int rotation, boolean mirror) {
        long rowBytes = (long) width * layout.bytes;
        checkRoom("a row stride", rowStride, rowBytes);
        checkRoom("a buffer", pixels.remaining(), (height - 1L) * rowStride + rowBytes);
        if (!beginFrame(width, height, rotation, mirror)) {
            return false;
        }
        try {
            ByteBuffer rows = staging.unpadded(pixels, (int) rowBytes, height, rowStride);
            pipeline.importBytes("import_rgb", layout.glFormat, width, height, rows);
            return finishFrame();
        } finally {
            pipeline.leave();
        }
    }

    /** Draws the last frame's overlay over the bound framebuffer's viewport, unless paused. */
    public final void drawOverlay() {
        draw(true);
    }

    /** The same as {@link #drawOverlay}, but it draws the frame alone. */
    public final void drawFrame() {
        draw(false);
    }

    /** Waits for the RGBA result, in a buffer that the next read overwrites. */
    public final ByteBuffer read() {
        if (readback.capacity() != 4 * resultPixels()) {
            readback = ByteBuffer.allocate(4 * resultPixels());
        }
        readback.clear();
        return read(readback);
    }

    /** Writes the RGBA result at the position of {@code into}, which does not move. */
    public final ByteBuffer read(ByteBuffer into) {
        checkRoom("a buffer", into.remaining(), 4L * resultPixels());
        if (into.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        completeFrame();
        pipeline.enter();
        try {
            pipeline.result.read(into);
            return into;
        } finally {
            pipeline.leave();
        }
    }

    /** Waits for each pixel's label, in an array that the next call overwrites. */
    public final byte[] readLabels() {
        if (labels.length != resultPixels()) {
            labels = new byte[resultPixels()];
        }
        return readLabels(labels);
    }

    /** Writes each pixel's label to the start of {@code into}. */
    public final byte[] readLabels(byte[] into) {
        int pixels = resultPixels();
        checkRoom("an array", into.length, pixels);
        Playback.copyFirstChannel(read().array(), pixels, into);
        return into;
    }

    /** Waits for each pixel's coverage, 0 to 255, in an array that the next call overwrites. */
    public final byte[] readMatte() {
        if (matte.length != resultPixels()) {
            matte = new byte[resultPixels()];
        }
        return readMatte(matte);
    }

    /** Writes each pixel's coverage to the start of {@code into}. */
    public final byte[] readMatte(byte[] into) {
        int pixels = resultPixels();
        if (getMatteTexture() == 0) {
            throw new IllegalStateException("there is no matte; call setMatteClass, then process");
        }
        checkRoom("an array", into.length, pixels);
        Playback.copyFirstChannel(readTexture(MATTE), pixels, into);
        return into;
    }

    /** Whether this device gives the goldens' exact bytes. Discards the last result. */
    public final boolean selfTest() {
        int[] ownValues = beginTrial();
        try {
            return Diagnostics.isExact(pipeline, pack.goldens);
        } finally {
            endTrial(ownValues);
        }
    }

    /** The median milliseconds of a frame whose input is on the GPU. Discards the last result. */
    public final double timeFrame(int width, int height) {
        checkRunning();
        checkSize(width, height);
        pipeline.checkFits(width, height);
        int[] ownValues = beginTrial();
        try {
            return Diagnostics.timeFrame(pipeline, pack.goldens.get(0), width, height);
        } finally {
            endTrial(ownValues);
        }
    }

    /** Drops frames until {@link #resume}. Makes no GL call, so any thread may call it. */
    public final void pause() {
        isPaused = true;
    }

    /** Ends a pause, and rebuilds if the context is a new one. Call it in onSurfaceCreated. */
    public final void resume() {
        checkOpen();
        if (!pipeline.device.isCurrent()) {
            // It stays paused if the new context falls short.
            isPaused = true;
            discardResult();
            pipeline = new Pipeline(pack, parameters);
        }
        isPaused = false;
    }

    /** Deletes the GL objects if their context is current; otherwise they go when it does. */
    public final void release() {
        if (!isReleased && pipeline.device.isCurrent()) {
            pipeline.delete();
        }
        isReleased = true;
        discardResult();
    }

    /** The same as {@link #release}. */
    @Override
    public final void close() {
        release();
    }

    /** Links one program that a camera's frames will need, and returns false if there was none. */
    final boolean linkNext(int longSide, boolean hasOverlay) {
        Parameters coming = new Parameters(pack);
        applySettings(coming);
        pipeline.enter();
        try {
            // A first frame, then one that continues it.
            for (int frame = 0; frame < 2; frame++) {
                coming.beginFrame(longSide, longSide);
                if (pipeline.linkNext(coming, "import_external", Pipeline.FRAME)) {
                    return true;
                }
            }
            return hasOverlay && pipeline.linkNext(coming, pack.output(OVERLAY).routine, "present");
        } finally {
            pipeline.leave();
        }
    }

    /** Gives a detector the camera's fx, fy, cx and cy. The first two are 0 if unknown. */
    void suggestIntrinsics(double[] intrinsics) {
    }

    /** The pictures of its targets. Empty unless it finds targets. */
    final List<Pack.View> views() {
        return pack.views;
    }

    /** What a detector knows of its targets, not yet checked. Empty unless it finds targets. */
    final byte[] catalogue() {
        return pack.catalogue;
    }

    /** The shape of a keypoint's row, whose length is 0 unless it describes keypoints. */
    final Pack.Descriptor descriptor() {
        return pack.descriptor;
    }

    /** The number of the last frame processed, counted from 1. */
    final long lastFrame() {
        return lastFrame;
    }

    /** The number of the first frame since a resize, a trial or a new context. */
    final long firstFrame() {
        return firstFrame;
    }

    /** Whether the last frame came in a form that only cameras and videos have. */
    final boolean isFromCamera() {
        return isFromCamera;
    }

    /** From now on {@code process} only imports, and leaves the routine "frame" to a subclass. */
    final void deferFrame() {
        defersFrame = true;
    }

    /** Whether {@code process} puts off the routine "frame" until its result is needed. */
    final void putOffFrame(boolean putsOff) {
        putsOffFrame = putsOff;
    }

    /** Runs the routine "frame" if it was put off. */
    final void completeFrame() {
        if (owesFrame) {
            runRoutine(Pipeline.FRAME);
            owesFrame = false;
        }
    }

    /** Replaces all of a table's texels, until a trial or a new context. */
    final void writeTable(String name, ByteBuffer texels) {
        checkRunning();
        pipeline.enter();
        try {
            pipeline.texture(name).overwrite(texels);
        } finally {
            pipeline.leave();
        }
    }

    /** Runs a routine on the last frame. */
    final void runRoutine(String routine) {
        checkFrame();
        pipeline.enter();
        try {
            pipeline.run(routine);
            hasResult |= routine.equals(Pipeline.FRAME);
        } finally {
            pipeline.leave();
        }
    }

    /** Waits for an output that a routine has drawn, in an array that the next call overwrites. */
    final byte[] readTexture(String name) {
        checkFrame();
        Texture texture = pipeline.output(name);
        if (textureReadback.capacity() < texture.bytes()) {
            textureReadback = ByteBuffer.allocate(texture.bytes());
        }
        pipeline.enter();
        try {
            texture.read(textureReadback);
            return textureReadback.array();
        } finally {
            pipeline.leave();
        }
    }

    final void checkFrame() {
        checkRunning();
        if (!hasFrame) {
            throw new IllegalStateException("there is no result; call process first");
        }
    }

    final void discardResult() {
        hasFrame = false;
        hasResult = false;
        putsOffFrame = false;
        owesFrame = false;
        parameters.restart();
        firstFrame = lastFrame + 1;
    }

    private void draw(boolean hasOverlay) {
        checkOpen();
        if (isPaused || !hasFrame) {
            return;
        }
        pipeline.enter();
        try {
            if (hasOverlay) {
                pipeline.run(pack.output(OVERLAY).routine);
                pipeline.present("present", pipeline.output(OVERLAY));
            } else {
                pipeline.present("present_image", pipeline.image);
            }
        } finally {
            pipeline.leave();
        }
    }

    private void applySettings(Parameters to) {
        to.set(smoothingParameter, Playback.smoothingWeight(smoothing));
        to.set(matteParameter, matteClass + 1);
    }

    /** Enters the pipeline if it returns true. */
    private boolean beginFrame(int width, int height, int rotation, boolean mirror) {
        checkOpen();
        checkSize(width, height);
        int turns = Playback.quarterTurns(rotation);
        if (turns < 0) {
            throw new IllegalArgumentException(
                    "found a rotation of " + rotation + ", expected 0, 90, 180 or 270");
        }
        if (isPaused) {
            return false;
        }
        int uprightWidth = Playback.turnedSide(width, height, turns);
        if (pipeline.resize(uprightWidth, Playback.turnedSide(height, width, turns))) {
            discardResult();
        }
        pipeline.uniforms.quarterTurns = turns;
        pipeline.uniforms.mirror = mirror;
        isFromCamera = false;
        pipeline.enter();
        return true;
    }

    private boolean finishFrame() {
        hasResult = false;
        if (!defersFrame) {
            applySettings(parameters);
            owesFrame = putsOffFrame && !sharesResult;
            if (!owesFrame) {
                pipeline.run(Pipeline.FRAME);
            }
            hasResult = true;
        }
        hasFrame = true;
        lastFrame++;
        return true;
    }

    /** Starts a self-test or a timing, and returns the parameters' values to restore later. */
    private int[] beginTrial() {
        checkRunning();
        discardResult();
        pipeline.uniforms.quarterTurns = 0;
        pipeline.uniforms.mirror = false;
        pipeline.enter();
        pipeline.restoreTables();
        return parameters.values.clone();
    }

    private void endTrial(int[] ownValues) {
        parameters.setAll(ownValues);
        pipeline.leave();
    }

    private int resultPixels() {
        checkFrame();
        if (!hasResult) {
            throw new IllegalStateException("the last frame has no result yet");
        }
        return getResultWidth() * getResultHeight();
    }

    private void checkOpen() {
        if (isReleased) {
            throw new IllegalStateException("the player has been released");
        }
    }

    private void checkRunning() {
        checkOpen();
        if (isPaused) {
            throw new IllegalStateException("the player is paused; call resume first");
        }
    }

    static void checkSize(int width, int height) {
        if (width < 1 || height < 1) {
            throw new IllegalArgumentException(
                    "found a size of " + width + "x" + height + ", expected at least 1x1");
        }
    }

    private static void checkRoom(String what, int bytes, long needed) {
        if (bytes < needed) {
            throw new IllegalArgumentException(
                    "found " + what + " of " + bytes + " bytes, expected at least " + needed);
        }
    }

    static byte[] readAsset(Context context, String asset) {
        try (InputStream stream = context.getAssets().open(asset)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] chunk = new byte[16384];
            for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
                bytes.write(chunk, 0, count);
            }
            return bytes.toByteArray();
        } catch (IOException error) {
            throw new FerncException("the asset " + asset + " could not be read", error);
        }
    }
}
