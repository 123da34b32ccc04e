package fernc.player;

import android.opengl.EGL14;
import android.opengl.EGLContext;
import android.opengl.GLES20;
import java.util.UUID;

/** One GL context: what it offers, and whether it is still there. */
final class Device {
    final String renderer;
    final boolean isEs3;
    final int maxSide;

    private final int[] answer = new int[2];
    private final EGLContext context = EGL14.eglGetCurrentContext();
    // A new context may reuse an old one's handle, so a shader with unique text marks this one.
    private final String signature = "// " + UUID.randomUUID();
    private final int marker;

    /** Checks the current context against the pack's needs. */
    Device(Pack pack) {
        if (context.equals(EGL14.EGL_NO_CONTEXT)) {
            throw new FerncException("no OpenGL ES context is current on this thread");
        }
        renderer = GLES20.glGetString(GLES20.GL_RENDERER);
        isEs3 = !GLES20.glGetString(GLES20.GL_VERSION).startsWith("OpenGL ES 2");
        int textureSize = integer(GLES20.GL_MAX_TEXTURE_SIZE);
        GLES20.glGetIntegerv(GLES20.GL_MAX_VIEWPORT_DIMS, answer, 0);
        maxSide = Math.min(textureSize, Math.min(answer[0], answer[1]));

        String lacking = shortfall("bits of highp float precision", pack.floatBits, floatBits())
                + shortfall("GL_MAX_TEXTURE_SIZE", pack.textureSize, textureSize)
                + shortfall("GL_MAX_TEXTURE_IMAGE_UNITS",
                        Math.max(pack.textureUnits, pack.mostInputs()),
                        integer(GLES20.GL_MAX_TEXTURE_IMAGE_UNITS))
                + shortfall("GL_MAX_VARYING_VECTORS", pack.varyings,
                        integer(GLES20.GL_MAX_VARYING_VECTORS))
                + shortfall("GL_MAX_FRAGMENT_UNIFORM_VECTORS", pack.uniformVectors,
                        integer(GLES20.GL_MAX_FRAGMENT_UNIFORM_VECTORS));
        if (!lacking.isEmpty()) {
            throw new FerncException(renderer + " cannot run this model" + lacking);
        }
        marker = GLES20.glCreateShader(GLES20.GL_VERTEX_SHADER);
        GLES20.glShaderSource(marker, signature);
    }

    int integer(int name) {
        GLES20.glGetIntegerv(name, answer, 0);
        return answer[0];
    }

    boolean isCurrent() {
        return context.equals(EGL14.eglGetCurrentContext())
                && GLES20.glIsShader(marker)
                && signature.equals(GLES20.glGetShaderSource(marker));
    }

    void delete() {
        GLES20.glDeleteShader(marker);
    }

    private int floatBits() {
        GLES20.glGetShaderPrecisionFormat(
                GLES20.GL_FRAGMENT_SHADER, GLES20.GL_HIGH_FLOAT, new int[2], 0, answer, 0);
        return answer[0];
    }

    private static String shortfall(String what, int needed, int available) {
        return available < needed ? "\n  " + what + ": needs " + needed + ", has " + available : "";
    }
}
