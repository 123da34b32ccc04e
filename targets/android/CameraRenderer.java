package fernc.player;

import android.opengl.GLES20;
import android.opengl.GLSurfaceView;
import android.util.Size;
import javax.microedition.khronos.egl.EGLConfig;
import javax.microedition.khronos.opengles.GL10;

/**
 * All that a {@link CameraView} does on its GL thread.
 *
 * <p>GLSurfaceView makes the UI thread wait for the first draw on a surface, and at a pause for the
 * draw under way. So the first draw does nothing slow, and each later one links one program.
 */
final class CameraRenderer implements GLSurfaceView.Renderer {
    final float[] transform = new float[16];
    final double[] intrinsics = new double[4];
    volatile CameraView.FrameListener listener;
    volatile CameraView.Picture picture = CameraView.Picture.OVERLAY;
    volatile Size preferredSize = new Size(640, 480);
    volatile CameraFeed feed;
    /** A new array for each context, or null while there is none. */
    volatile int[] textureName;
    /** Whether the model has failed. Nothing is drawn until the view tries again. */
    volatile boolean hasFailed;

    private final CameraView view;
    private final CameraView.Opener opener;
    private Player player;
    /** The feed that the last frame came from. */
    private CameraFeed shown;
    /** Whether the UI thread is waiting for this draw. */
    private boolean isAwaited;
    private boolean isOpen;
    private boolean isLinked;
    private int viewWidth;
    private int viewHeight;

    CameraRenderer(CameraView view, CameraView.Opener opener) {
        this.view = view;
        this.opener = opener;
    }

    @Override
    public void onSurfaceCreated(GL10 unused, EGLConfig config) {
        Pipeline.LINKS_LATER.set(true);
        hasFailed = false;
        isOpen = false;
        isLinked = false;
        int[] name = new int[1];
        GLES20.glGenTextures(1, name, 0);
        textureName = name;
        view.post(view::reconnect);
    }

    @Override
    public void onSurfaceChanged(GL10 unused, int width, int height) {
        viewWidth = width;
        viewHeight = height;
        isAwaited = true;
    }

    @Override
    public void onDrawFrame(GL10 unused) {
        GLES20.glClear(GLES20.GL_COLOR_BUFFER_BIT);
        if (hasFailed) {
            return;
        }
        CameraFeed camera = feed;
        // Pictures are taken even while programs link, so that no stale ones queue up.
        boolean hasPicture =
                camera != null && camera.textureName == textureName && camera.latch(transform);
        try {
            if (!isLinked) {
                takeStep(camera == null ? preferredSize : camera.choice.bufferSize);
                view.requestRender();
            } else if (hasPicture) {
                show(camera);
            }
        } catch (FerncException error) {
            hasFailed = true;
            view.report(error);
        }
        isAwaited = false;
    }

    private void takeStep(Size size) {
        if (isAwaited) {
            return;
        }
        if (isOpen) {
            isLinked = !player.linkNext(
                    CameraChoice.longSide(size), picture == CameraView.Picture.OVERLAY);
            return;
        }
        if (player == null) {
            player = opener.open(view.getContext());
        }
        player.resume();
        isOpen = true;
    }

    private void show(CameraFeed source) {
        if (source != shown) {
            // Smoothing and tracks must not run on across a pause, or from another camera.
            player.discardResult();
            shown = source;
        }
        CameraChoice camera = source.choice;
        int rotation = (360 - 90 * view.getDisplay().getRotation()) % 360;
        if (!player.process(source.textureName[0], transform, camera.width, camera.height,
                rotation, camera.isMirrored)) {
            return;
        }
        intrinsics[0] = camera.focalLength;
        intrinsics[1] = camera.focalLength;
        intrinsics[2] = 0.5 * (player.getWidth() - 1);
        intrinsics[3] = 0.5 * (player.getHeight() - 1);
        player.suggestIntrinsics(intrinsics);
        letterbox(player.getWidth(), player.getHeight());
        CameraView.Picture wanted = picture;
        if (wanted == CameraView.Picture.OVERLAY) {
            player.drawOverlay();
        } else if (wanted == CameraView.Picture.CAMERA) {
            player.drawFrame();
        }
        CameraView.FrameListener current = listener;
        if (current != null) {
            current.onFrame(player);
        }
    }

    private void letterbox(int frameWidth, int frameHeight) {
        int width = Math.min(viewWidth, viewHeight * frameWidth / frameHeight);
        int height = Math.min(viewHeight, viewWidth * frameHeight / frameWidth);
        GLES20.glViewport((viewWidth - width) / 2, (viewHeight - height) / 2, width, height);
    }
}
