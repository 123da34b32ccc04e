// in_hosts.py fills in the names that start with a dollar sign.
package $package;

import android.app.Activity;
import android.opengl.GLES20;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Paths;

public final class Frames {
    private static final int KEYPOINTS = 2000;

    /** Gives each frame's milliseconds. */
    public static String measure(String inputs, int width, int height, int least, int durationMs)
            throws IOException {
        byte[] bytes = Files.readAllBytes(Paths.get(inputs));
        float[] keypoints = new float[4 * KEYPOINTS];
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asFloatBuffer().get(keypoints);
        int first = Float.BYTES * keypoints.length;
        ByteBuffer[] frames = new ByteBuffer[(bytes.length - first) / (4 * width * height)];
        for (int number = 0; number < frames.length; number++) {
            ByteBuffer frame = frames[number] = ByteBuffer.allocateDirect(4 * width * height);
            frame.put(bytes, first + number * frame.capacity(), frame.capacity()).rewind();
        }

        GLES20.glViewport(0, 0, width, height);
        StringBuilder times = new StringBuilder();
        try ($model model = new $model(new Activity())) {
            long deadline = 0;
            for (int done = 0; done < least || System.nanoTime() < deadline; done++) {
                ByteBuffer pixels = frames[done % frames.length];
                long start = System.nanoTime();
                $frame
                times.append((System.nanoTime() - start) / 1e6).append(' ');
                if (done == 0) {
                    deadline = System.nanoTime() + 1_000_000L * durationMs;
                }
            }
        }
        return times.toString();
    }
}
