package fernc.player;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** Gathers the rows of a describer's batches in one buffer, which is reused. */
abstract class Rows<B extends Buffer> {
    final int length;
    B buffer;

    Rows(int length) {
        this.length = length;
    }

    /** Rows of bits, which are the result's own bytes. */
    static final class Bytes extends Rows<ByteBuffer> {
        Bytes(int length) {
            super(length);
        }

        @Override
        ByteBuffer allocate(int capacity) {
            return ByteBuffer.allocate(capacity);
        }

        @Override
        void put(byte[] result, int first, int count) {
            System.arraycopy(result, 0, buffer.array(), first * length, count * length);
        }
    }

    /** Rows of the floats that the result's bytes stand for. */
    static final class Floats extends Rows<FloatBuffer> {
        Floats(int length) {
            super(length);
        }

        @Override
        FloatBuffer allocate(int capacity) {
            return FloatBuffer.allocate(capacity);
        }

        @Override
        void put(byte[] result, int first, int count) {
            Description.decodeFloats(result, count * length, buffer.array(), first * length);
        }
    }

    /** The buffer, with {@code count} rows from index 0 to its limit. */
    final B resize(int count) {
        long capacity = (long) Description.reservedRows(count) * length;
        if (capacity > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "found " + count + " keypoints, whose rows do not fit in one buffer");
        }
        if (buffer == null || buffer.capacity() < capacity) {
            buffer = allocate((int) capacity);
        }
        buffer.clear().limit(count * length);
        return buffer;
    }

    abstract B allocate(int capacity);

    /** Takes the result's first {@code count} rows as those from {@code first} on. */
    abstract void put(byte[] result, int first, int count);
}
