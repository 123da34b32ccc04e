package fernc.player;

import android.Manifest;
import android.content.Context;
import android.content.pm.PackageManager;
import android.hardware.camera2.CameraAccessException;
import android.hardware.camera2.CameraManager;
import android.opengl.GLSurfaceView;
import android.util.Log;
import android.util.Size;

/**
 * Runs a model on the camera's pictures, and shows them. Its activity passes on onResume and
 * onPause, or calls them as it starts and stops. Use its setters on the UI thread.
 *
 * <p>The camera opens as soon as the view is on screen and the app holds the CAMERA permission.
 */
public final class CameraView extends GLSurfaceView {
    private final CameraRenderer renderer;
    private ErrorListener errorListener = error -> Log.e("fernc", error.getMessage(), error);
    private boolean prefersFront;
    private boolean awaitsPermission;
    // A view that is added to a running activity gets no call of onResume.
    private boolean isResumed = true;

    /** What the view draws before it calls the frame listener. */
    public enum Picture {
        /** The camera's picture under the model's overlay. */
        OVERLAY,
        /** The camera's picture alone. */
        CAMERA,
        /** Nothing, for a listener that draws everything. */
        NONE
    }

    /** Opens a model, on the GL thread. */
    public interface Opener {
        Player open(Context context);
    }

    /** Called on the GL thread after each frame, with the viewport set to the picture. */
    public interface FrameListener {
        void onFrame(Player player);
    }

    /** Called on the UI thread when the model or the camera cannot run. */
    public interface ErrorListener {
        void onError(FerncException error);
    }

    public CameraView(Context context, Opener opener) {
        super(context);
        renderer = new CameraRenderer(this, opener);
        setEGLContextClientVersion(2);
        setPreserveEGLContextOnPause(true);
        setRenderer(renderer);
        setRenderMode(RENDERMODE_WHEN_DIRTY);
    }

    public void setFrameListener(FrameListener listener) {
        renderer.listener = listener;
    }

    /** Replaces the default, which writes errors to the log. */
    public void setErrorListener(ErrorListener listener) {
        errorListener = listener;
    }

    /** Replaces the default, which is the overlay. */
    public void setPicture(Picture picture) {
        renderer.picture = picture;
    }

    /** Chooses the front camera or the back one. A device that lacks it uses the one it has. */
    public void setFrontCamera(boolean isFront) {
        if (isFront != prefersFront) {
            prefersFront = isFront;
            tryAgain();
        }
    }

    /** Chooses the camera's size that is nearest to this, either way up. It starts as 640x480. */
    public void setPreferredSize(int width, int height) {
        Player.checkSize(width, height);
        Size old = renderer.preferredSize;
        if (width != old.getWidth() || height != old.getHeight()) {
            renderer.preferredSize = new Size(width, height);
            tryAgain();
        }
    }

    /** In the frame listener, the camera's {@code GL_TEXTURE_EXTERNAL_OES}. */
    public int getCameraTexture() {
        int[] name = renderer.textureName;
        return name == null ? 0 : name[0];
    }

    /** In the frame listener, that texture's SurfaceTexture matrix. A frame overwrites it. */
    public float[] getCameraTransform() {
        return renderer.transform;
    }

    /**
     * In the frame listener, fx, fy, cx and cy in pixels of the frame, or null if the camera does
     * not state its lens. A frame overwrites them.
     */
    public double[] getIntrinsics() {
        return renderer.intrinsics[0] > 0 ? renderer.intrinsics : null;
    }

    @Override
    public void onResume() {
        super.onResume();
        isResumed = true;
        renderer.hasFailed = false;
        connect();
    }

    @Override
    public void onPause() {
        isResumed = false;
        disconnect();
        super.onPause();
    }

    /** The permission dialog takes the focus, but it does not stop the activity. */
    @Override
    public void onWindowFocusChanged(boolean hasFocus) {
        super.onWindowFocusChanged(hasFocus);
        // Other failures wait for a resume, or else an app's error dialog would come back forever.
        if (hasFocus && awaitsPermission) {
            connect();
        }
    }

    @Override
    protected void onDetachedFromWindow() {
        super.onDetachedFromWindow();
        // The GL thread has ended, and its context with it.
        renderer.textureName = null;
        disconnect();
    }

    void reconnect() {
        disconnect();
        connect();
    }

    /** Any thread may call it. */
    void report(FerncException error) {
        post(() -> {
            if (renderer.hasFailed) {
                disconnect();
            }
            errorListener.onError(error);
        });
    }

    private void tryAgain() {
        renderer.hasFailed = false;
        reconnect();
    }

    private void connect() {
        int[] textureName = renderer.textureName;
        boolean isStreaming = renderer.feed != null && !renderer.feed.isClosed();
        if (isStreaming || !isResumed || textureName == null) {
            return;
        }
        awaitsPermission = getContext().checkSelfPermission(Manifest.permission.CAMERA)
                != PackageManager.PERMISSION_GRANTED;
        if (!awaitsPermission) {
            openFeed(textureName);
        }
    }

    private void openFeed(int[] textureName) {
        try {
            CameraManager manager = getContext().getSystemService(CameraManager.class);
            CameraChoice choice = new CameraChoice(manager, prefersFront, renderer.preferredSize);
            renderer.feed = new CameraFeed(manager, choice, textureName, this);
        } catch (CameraAccessException | SecurityException | IllegalArgumentException error) {
            report(new FerncException("the camera could not be opened", error));
        } catch (FerncException error) {
            report(error);
        }
    }

    private void disconnect() {
        if (renderer.feed != null) {
            renderer.feed.close();
            renderer.feed = null;
        }
    }
}
