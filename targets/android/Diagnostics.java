package fernc.player;

import android.opengl.GLES20;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * What a device can find out for itself: whether it is exact, and how fast it is. Both leave a
 * golden's values in the parameters.
 */
final class Diagnostics {
    private static final int TIMED_FRAMES = 21;

    private Diagnostics() {
    }

    static boolean isExact(Pipeline pipeline, List<Pack.Golden> goldens) {
        for (Pack.Golden golden : goldens) {
            pipeline.parameters.setAll(golden.values);
            for (Pack.GoldenFrame frame : golden.frames) {
                pipeline.resize(frame.width, frame.height);
                play(pipeline, frame.image, frame.width, frame.height);
                byte[] result = new byte[pipeline.result.bytes()];
                pipeline.result.read(ByteBuffer.wrap(result));
                if (PackReader.adler32(result, 0, result.length) != frame.checksum) {
                    return false;
                }
            }
        }
        return true;
    }

    static double timeFrame(Pipeline pipeline, Pack.Golden golden, int width, int height) {
        pipeline.resize(width, height);
        pipeline.parameters.setAll(golden.values);
        Pack.GoldenFrame tile = golden.frames.get(0);
        byte[] image = new byte[3 * width * height];
        Playback.tileGolden(tile.image, tile.width, tile.height, image, width, height);
        play(pipeline, image, width, height);
        GLES20.glFinish();
        long[] nanoseconds = new long[TIMED_FRAMES];
        for (int i = 0; i < TIMED_FRAMES; i++) {
            long start = System.nanoTime();
            pipeline.run(Pipeline.FRAME);
            GLES20.glFinish();
            nanoseconds[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanoseconds);
        return nanoseconds[TIMED_FRAMES / 2] / 1e6;
    }

    private static void play(Pipeline pipeline, byte[] rgb, int width, int height) {
        pipeline.importBytes("import_rgb", GLES20.GL_RGB, width, height, ByteBuffer.wrap(rgb));
        pipeline.run(Pipeline.FRAME);
    }
}
