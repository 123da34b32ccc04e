package fernc.player;

import android.opengl.GLES20;
import java.nio.Buffer;
import java.nio.ByteBuffer;

/** One of a pack's textures. It gets its storage and its framebuffer when they are first needed. */
final class Texture {
    static final int[] SAMPLING = {
        GLES20.GL_TEXTURE_MIN_FILTER, GLES20.GL_TEXTURE_MAG_FILTER,
        GLES20.GL_TEXTURE_WRAP_S, GLES20.GL_TEXTURE_WRAP_T,
    };
    /** The values of {@link #SAMPLING} that read texels unchanged. */
    static final int[] EXACT = {
        GLES20.GL_NEAREST, GLES20.GL_NEAREST, GLES20.GL_CLAMP_TO_EDGE, GLES20.GL_CLAMP_TO_EDGE,
    };
    static final int[] SMOOTH = {
        GLES20.GL_LINEAR, GLES20.GL_LINEAR, GLES20.GL_CLAMP_TO_EDGE, GLES20.GL_CLAMP_TO_EDGE,
    };

    final Pack.Grid grid;

    private final int[] name = new int[1];
    private final int[] framebuffer = new int[1];
    private boolean isAttached;
    private boolean isOverwritten;
    private int format;
    private int width;
    private int height;

    Texture(Pack.Grid grid) {
        this.grid = grid;
    }

    /** Sets the sampling of the bound texture of this type. */
    static void setSampling(int type, int[] values) {
        for (int i = 0; i < SAMPLING.length; i++) {
            GLES20.glTexParameteri(type, SAMPLING[i], values[i]);
        }
    }

    /** Whether it only stands for a picture or a framebuffer of the app's. */
    boolean isPlaceholder() {
        return grid.layers() == 0;
    }

    int name() {
        return name[0];
    }

    int width() {
        return width;
    }

    int height() {
        return height;
    }

    int bytes() {
        return 4 * width * height;
    }

    void bind() {
        GLES20.glBindTexture(GLES20.GL_TEXTURE_2D, name[0]);
    }

    /** Gives it the size that goes with this frame. May bind it. */
    void fit(int frameWidth, int frameHeight) {
        int newWidth = Playback.layerWidth(grid.layout, frameWidth, frameHeight);
        int newHeight = Playback.wholeHeight(grid.layout, frameWidth, frameHeight);
        if (newWidth != width || newHeight != height) {
            Buffer texels = grid.texels.length == 0 ? null : ByteBuffer.wrap(grid.texels);
            store(GLES20.GL_RGBA, newWidth, newHeight, texels);
        }
    }

    /** Replaces all of a table's texels, until {@link #restore}. Binds it. */
    void overwrite(ByteBuffer texels) {
        // A table's size does not depend on the frame's.
        fit(1, 1);
        store(GLES20.GL_RGBA, width, height, texels);
        isOverwritten = true;
    }

    /** Gives an overwritten table the pack's texels again. May bind it. */
    void restore() {
        if (isOverwritten) {
            store(GLES20.GL_RGBA, width, height, ByteBuffer.wrap(grid.texels));
            isOverwritten = false;
        }
    }

    /** Binds it and fills it with unpadded rows, in the storage that it has if that fits. */
    void store(int newFormat, int newWidth, int newHeight, Buffer pixels) {
        if (name[0] == 0) {
            GLES20.glGenTextures(1, name, 0);
            bind();
            setSampling(GLES20.GL_TEXTURE_2D, EXACT);
        }
        bind();
        if (newFormat == format && newWidth == width && newHeight == height) {
            GLES20.glTexSubImage2D(GLES20.GL_TEXTURE_2D, 0, 0, 0, width, height, format,
                    GLES20.GL_UNSIGNED_BYTE, pixels);
            return;
        }
        format = newFormat;
        width = newWidth;
        height = newHeight;
        isAttached = false;
        GLES20.glTexImage2D(GLES20.GL_TEXTURE_2D, 0, format, width, height, 0, format,
                GLES20.GL_UNSIGNED_BYTE, pixels);
    }

    void bindFramebuffer() {
        GLES20.glBindFramebuffer(GLES20.GL_FRAMEBUFFER, framebuffer[0]);
    }

    /** Reads what a pass has drawn to it. Binds its framebuffer. */
    void read(ByteBuffer into) {
        PackReader.check(isAttached, "no draw writes an output");
        bindFramebuffer();
        GLES20.glReadPixels(0, 0, width, height, GLES20.GL_RGBA, GLES20.GL_UNSIGNED_BYTE, into);
    }

    /** Attaches new storage to its framebuffer, for the pass that an error will name. */
    void checkAsDestination(String pass) {
        if (isAttached) {
            return;
        }
        if (framebuffer[0] == 0) {
            GLES20.glGenFramebuffers(1, framebuffer, 0);
        }
        bindFramebuffer();
        GLES20.glFramebufferTexture2D(GLES20.GL_FRAMEBUFFER, GLES20.GL_COLOR_ATTACHMENT0,
                GLES20.GL_TEXTURE_2D, name[0], 0);
        int status = GLES20.glCheckFramebufferStatus(GLES20.GL_FRAMEBUFFER);
        if (status != GLES20.GL_FRAMEBUFFER_COMPLETE) {
            throw new FerncException("pass \"" + pass + "\" cannot draw to a " + width + "x"
                    + height + " RGBA texture: framebuffer status 0x"
                    + Integer.toHexString(status));
        }
        isAttached = true;
    }

    void delete() {
        GLES20.glDeleteFramebuffers(1, framebuffer, 0);
        GLES20.glDeleteTextures(1, name, 0);
    }
}
