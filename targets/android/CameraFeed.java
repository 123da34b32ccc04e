package fernc.player;

import android.graphics.SurfaceTexture;
import android.hardware.camera2.CameraAccessException;
import android.hardware.camera2.CameraCaptureSession;
import android.hardware.camera2.CameraDevice;
import android.hardware.camera2.CameraManager;
import android.hardware.camera2.CaptureRequest;
import android.view.Surface;
import java.util.Collections;

/** Streams a camera to a texture. It lives on the UI thread, apart from {@link #latch}. */
final class CameraFeed extends CameraDevice.StateCallback {
    final CameraChoice choice;
    final int[] textureName;

    private final CameraView view;
    // Each feed has its own SurfaceTexture, so it never shows a picture from an earlier feed.
    private final SurfaceTexture texture;
    private final Surface surface;
    private CameraDevice camera;
    private boolean isClosed;

    @SuppressWarnings("MissingPermission")  // CameraView has checked it.
    CameraFeed(CameraManager manager, CameraChoice choice, int[] textureName, CameraView view)
            throws CameraAccessException {
        this.choice = choice;
        this.textureName = textureName;
        this.view = view;
        // The callbacks come later, on this thread.
        manager.openCamera(choice.id, this, null);
        texture = new SurfaceTexture(textureName[0]);
        texture.setDefaultBufferSize(choice.bufferSize.getWidth(), choice.bufferSize.getHeight());
        texture.setOnFrameAvailableListener(source -> view.requestRender());
        surface = new Surface(texture);
    }

    @Override
    public void onOpened(CameraDevice opened) {
        if (isClosed) {
            opened.close();
            return;
        }
        camera = opened;
        try {
            camera.createCaptureSession(Collections.singletonList(surface), new Preview(), null);
        } catch (CameraAccessException | IllegalStateException error) {
            fail("the camera could not start a session", error);
        }
    }

    @Override
    public void onDisconnected(CameraDevice lost) {
        lost.close();
        fail("the camera was disconnected", null);
    }

    @Override
    public void onError(CameraDevice failed, int code) {
        failed.close();
        fail("the camera failed with error " + code, null);
    }

    /** On the GL thread, takes the newest picture and its matrix. False if there is none. */
    synchronized boolean latch(float[] transform) {
        if (isClosed) {
            return false;
        }
        texture.updateTexImage();
        texture.getTransformMatrix(transform);
        return texture.getTimestamp() != 0;
    }

    boolean isClosed() {
        return isClosed;
    }

    void close() {
        synchronized (this) {
            isClosed = true;
        }
        if (camera != null) {
            camera.close();
            camera = null;
        }
        surface.release();
        texture.release();
    }

    private void fail(String message, Throwable cause) {
        if (!isClosed) {
            close();
            view.report(new FerncException(message, cause));
        }
    }

    private final class Preview extends CameraCaptureSession.StateCallback {
        @Override
        public void onConfigured(CameraCaptureSession session) {
            if (isClosed) {
                return;
            }
            try {
                CaptureRequest.Builder request =
                        camera.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW);
                request.addTarget(surface);
                session.setRepeatingRequest(request.build(), null, null);
            } catch (CameraAccessException | IllegalStateException error) {
                fail("the camera could not start its preview", error);
            }
        }

        @Override
        public void onConfigureFailed(CameraCaptureSession session) {
            fail("the camera refused the preview's size", null);
        }
    }
}
