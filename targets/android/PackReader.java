package fernc.player;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.Adler32;

/** Checks a pack's header, then reads its numbers, texts and lists in turn. */
final class PackReader {
    private static final byte[] MAGIC = "FERNPACK".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION = 2;
    private static final int HEADER_BYTES = 20;
    private static final int NUMBER_BYTES = 4;
    private static final int MAX_SIDE = 16384;

    private final ByteBuffer rest;

    PackReader(byte[] file) {
        int shared = Math.min(file.length, MAGIC.length);
        if (!Arrays.equals(Arrays.copyOf(file, shared), Arrays.copyOf(MAGIC, shared))) {
            throw new FerncException("this is not a fernc pack: it does not start with FERNPACK");
        }
        checkLength(file, HEADER_BYTES);
        rest = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        rest.position(MAGIC.length);
        checkVersion(word() & 0xFFFFFFFFL);
        checkLength(file, HEADER_BYTES + (word() & 0xFFFFFFFFL));
        int checksum = word();
        check(checksum == adler32(file, HEADER_BYTES, rest.remaining()), "its checksum is wrong");
    }

    /** Reads one item of a list. */
    interface Item<T> {
        T read();
    }

    static FerncException damaged(String cause) {
        return new FerncException("the pack is damaged: " + cause);
    }

    static void check(boolean holds, String cause) {
        if (!holds) {
            throw damaged(cause);
        }
    }

    static int adler32(byte[] bytes, int offset, int length) {
        Adler32 sum = new Adler32();
        sum.update(bytes, offset, length);
        return (int) sum.getValue();
    }

    boolean isAtEnd() {
        return !rest.hasRemaining();
    }

    /** Any 32 bits. */
    int word() {
        check(rest.remaining() >= NUMBER_BYTES, "a record runs past its end");
        return rest.getInt();
    }

    int index(int limit) {
        int value = word();
        check(value >= 0 && value < limit, "a number is out of range");
        return value;
    }

    int number() {
        return index(Integer.MAX_VALUE);
    }

    /** A number that is no larger than a texture's side may be. */
    int small() {
        return index(MAX_SIDE + 1);
    }

    /** How many items follow, each of which takes at least a number's bytes. */
    int count() {
        int count = number();
        check(count <= rest.remaining() / NUMBER_BYTES, "a list is too long");
        return count;
    }

    byte[] bytes() {
        int length = number();
        check(length < rest.remaining(), "a record runs past its end");
        byte[] bytes = new byte[length];
        rest.get(bytes);
        check(rest.get() == 0, "a record lacks its closing zero");
        return bytes;
    }

    String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    <T> List<T> list(Item<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.read());
        }
        return Collections.unmodifiableList(items);
    }

    <T> T oneOf(List<T> items) {
        return items.get(index(items.size()));
    }

    private static void checkVersion(long version) {
        if (version != VERSION) {
            String remedy = version < VERSION
                    ? "`fernc compile` takes the old bundle and brings it forward"
                    : "use the player that came with it";
            throw new FerncException("the pack has version " + version
                    + ", and this player reads version " + VERSION + "; " + remedy);
        }
    }

    private static void checkLength(byte[] file, long needed) {
        if (file.length < needed) {
            throw new FerncException(
                    "the pack is truncated: found " + file.length + " bytes, expected " + needed);
        }
    }
}
