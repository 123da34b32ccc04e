package fernc.player;

import android.opengl.GLES20;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** What a device can find out for itself: whether it is exact, and how fast it is. */
final class Diagnostics {
    private static final int TIMED_FRAMES = 21;

    private Diagnostics() {
    }

    static boolean isExact(Pipeline pipeline, List<Pack.Golden> goldens) {
        for (Pack.Golden golden : goldens) {
            runGolden(pipeline, golden, golden.width, golden.height);
            byte[] result = new byte[pipeline.result.bytes()];
            pipeline.result.read(ByteBuffer.wrap(result));
            if (Pack.adler32(result, 0, result.length) != golden.checksum) {
                return false;
            }
        }
        return true;
    }

    static double timeFrame(Pipeline pipeline, Pack.Golden golden, int width, int height) {
        runGolden(pipeline, golden, width, height);
        GLES20.glFinish();
        long[] nanoseconds = new long[TIMED_FRAMES];
        for (int i = 0; i < TIMED_FRAMES; i++) {
            long start = System.nanoTime();
            pipeline.run("frame");
            GLES20.glFinish();
            nanoseconds[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanoseconds);
        return nanoseconds[TIMED_FRAMES / 2] / 1e6;
    }

    /** Runs a golden's image, stretched to this size. */
    private static void runGolden(Pipeline pipeline, Pack.Golden golden, int width, int height) {
        pipeline.resize(width, height);
        ByteBuffer image = ByteBuffer.wrap(golden.image);
        pipeline.importBytes("import_rgb", GLES20.GL_RGB, golden.width, golden.height, image);
        pipeline.run("frame");
    }
}
