package fernc.player;

import android.opengl.GLES20;
import android.opengl.GLES30;

/** Swaps the app's GL state for the player's, and back. */
final class GlState {
    // In both tables, the entries that ES 2.0 lacks come last.
    private static final int[] SWITCHES = {
        GLES20.GL_BLEND, GLES20.GL_CULL_FACE, GLES20.GL_DEPTH_TEST, GLES20.GL_DITHER,
        GLES20.GL_SAMPLE_ALPHA_TO_COVERAGE, GLES20.GL_SAMPLE_COVERAGE, GLES20.GL_SCISSOR_TEST,
        GLES20.GL_STENCIL_TEST, GLES30.GL_RASTERIZER_DISCARD,
    };
    private static final int[] PIXEL_STORE = {
        GLES20.GL_PACK_ALIGNMENT, GLES20.GL_UNPACK_ALIGNMENT,
        GLES30.GL_PACK_ROW_LENGTH, GLES30.GL_PACK_SKIP_PIXELS, GLES30.GL_PACK_SKIP_ROWS,
        GLES30.GL_UNPACK_ROW_LENGTH, GLES30.GL_UNPACK_SKIP_PIXELS, GLES30.GL_UNPACK_SKIP_ROWS,
    };
    private static final int ES2_SWITCHES = 8;
    private static final int ALIGNMENTS = 2;

    private final Device device;
    private final boolean[] switches;
    private final int[] pixelStore;
    private final int[] textures;
    private final int[] samplers;
    private final int[] viewport = new int[4];
    private final boolean[] colourMask = new boolean[4];
    private int program;
    private int activeTexture;
    private int arrayBuffer;
    private int drawFramebuffer;
    private int readFramebuffer;
    private int packBuffer;
    private int unpackBuffer;

    GlState(Device device, int units) {
        this.device = device;
        switches = new boolean[device.isEs3 ? SWITCHES.length : ES2_SWITCHES];
        pixelStore = new int[device.isEs3 ? PIXEL_STORE.length : ALIGNMENTS];
        textures = new int[units];
        samplers = new int[units];
    }

    /** Leaves texture unit 0 active. */
    void enter() {
        for (int i = 0; i < switches.length; i++) {
            switches[i] = GLES20.glIsEnabled(SWITCHES[i]);
            GLES20.glDisable(SWITCHES[i]);
        }
        for (int i = 0; i < pixelStore.length; i++) {
            pixelStore[i] = device.integer(PIXEL_STORE[i]);
            GLES20.glPixelStorei(PIXEL_STORE[i], i < ALIGNMENTS ? 1 : 0);
        }
        activeTexture = device.integer(GLES20.GL_ACTIVE_TEXTURE);
        for (int unit = textures.length - 1; unit >= 0; unit--) {
            GLES20.glActiveTexture(GLES20.GL_TEXTURE0 + unit);
            textures[unit] = device.integer(GLES20.GL_TEXTURE_BINDING_2D);
            if (device.isEs3) {
                samplers[unit] = device.integer(GLES30.GL_SAMPLER_BINDING);
                GLES30.glBindSampler(unit, 0);
            }
        }
        program = device.integer(GLES20.GL_CURRENT_PROGRAM);
        arrayBuffer = device.integer(GLES20.GL_ARRAY_BUFFER_BINDING);
        drawFramebuffer = device.integer(GLES20.GL_FRAMEBUFFER_BINDING);
        GLES20.glGetIntegerv(GLES20.GL_VIEWPORT, viewport, 0);
        GLES20.glGetBooleanv(GLES20.GL_COLOR_WRITEMASK, colourMask, 0);
        GLES20.glColorMask(true, true, true, true);
        if (device.isEs3) {
            readFramebuffer = device.integer(GLES30.GL_READ_FRAMEBUFFER_BINDING);
            packBuffer = device.integer(GLES30.GL_PIXEL_PACK_BUFFER_BINDING);
            unpackBuffer = device.integer(GLES30.GL_PIXEL_UNPACK_BUFFER_BINDING);
            GLES20.glBindBuffer(GLES30.GL_PIXEL_PACK_BUFFER, 0);
            GLES20.glBindBuffer(GLES30.GL_PIXEL_UNPACK_BUFFER, 0);
        }
    }

    void leave() {
        for (int i = 0; i < switches.length; i++) {
            if (switches[i]) {
                GLES20.glEnable(SWITCHES[i]);
            }
        }
        for (int i = 0; i < pixelStore.length; i++) {
            GLES20.glPixelStorei(PIXEL_STORE[i], pixelStore[i]);
        }
        for (int unit = 0; unit < textures.length; unit++) {
            GLES20.glActiveTexture(GLES20.GL_TEXTURE0 + unit);
            GLES20.glBindTexture(GLES20.GL_TEXTURE_2D, textures[unit]);
            if (device.isEs3) {
                GLES30.glBindSampler(unit, samplers[unit]);
            }
        }
        GLES20.glActiveTexture(activeTexture);
        GLES20.glUseProgram(program);
        GLES20.glBindBuffer(GLES20.GL_ARRAY_BUFFER, arrayBuffer);
        GLES20.glColorMask(colourMask[0], colourMask[1], colourMask[2], colourMask[3]);
        drawToApp();
        if (device.isEs3) {
            GLES20.glBindFramebuffer(GLES30.GL_READ_FRAMEBUFFER, readFramebuffer);
            GLES20.glBindBuffer(GLES30.GL_PIXEL_PACK_BUFFER, packBuffer);
            GLES20.glBindBuffer(GLES30.GL_PIXEL_UNPACK_BUFFER, unpackBuffer);
        }
    }

    /** Draws go to the app's framebuffer and viewport. */
    void drawToApp() {
        GLES20.glBindFramebuffer(GLES20.GL_FRAMEBUFFER, drawFramebuffer);
        GLES20.glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }

    boolean appViewportIs(int width, int height) {
        return viewport[2] == width && viewport[3] == height;
    }
}
