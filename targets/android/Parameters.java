package fernc.player;

/** The values of a pack's parameters, and whether a frame continues the one before it. */
final class Parameters {
    /** In the order of {@link Pack#parameters}. */
    final int[] values;

    private final int[] lastFrame = new int[Playback.LAST_FRAME_FIELDS];
    private final int continues;
    private final int longSide;

    Parameters(Pack pack) {
        values = new int[pack.parameters.size()];
        continues = pack.parameter("continues");
        longSide = pack.parameter("long_side");
    }

    /** 0 for {@link Playback#NO_PARAMETER}. */
    int get(int parameter) {
        return parameter == Playback.NO_PARAMETER ? 0 : values[parameter];
    }

    void set(int parameter, int value) {
        Playback.setParameter(values, lastFrame, parameter, value);
    }

    /** Sets every value, and starts afresh. */
    void setAll(int[] newValues) {
        System.arraycopy(newValues, 0, values, 0, values.length);
        restart();
    }

    /** The next frame does not continue the last one. */
    void restart() {
        Playback.restartFrames(lastFrame);
    }

    void beginFrame(int width, int height) {
        Playback.beginFrame(values, lastFrame, continues, longSide, width, height);
    }

    /** Whether the draw's conditions hold. */
    boolean allow(Pack.Draw draw) {
        return Playback.conditionsHold(draw.conditions, draw.conditionCount, values);
    }
}
