package fernc.player;

/** What changes from frame to frame. A pass takes those values that its shaders declare. */
final class Uniforms {
    int frameWidth;
    int frameHeight;
    int quarterTurns;
    boolean mirror;
    final float[] transform = new float[16];
}
