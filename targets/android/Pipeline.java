package fernc.player;

import android.opengl.GLES11Ext;
import android.opengl.GLES20;
import java.nio.Buffer;
import java.util.HashMap;
import java.util.Map;

/** A pack's GL objects in one context. Work goes between {@link #enter} and {@link #leave}. */
final class Pipeline {
    static final String FRAME = "frame";
    /** Set on a GL thread that must not block for long. It links through {@link #linkNext}. */
    static final ThreadLocal<Boolean> LINKS_LATER = new ThreadLocal<>();

    final Device device;
    final Parameters parameters;
    final Uniforms uniforms = new Uniforms();
    /** Holds a picture that came from the CPU. */
    final Texture source;
    final Texture image;
    final Texture result;

    private final Pack pack;
    private final Texture[] textures;
    private final Map<String, Routine> routines = new HashMap<>();
    private final int[] appSampling = new int[Texture.SAMPLING.length];
    private final GlState state;
    private final Triangle triangle;

    /** Prepares a frame, so that a device that cannot draw one fails at start-up. */
    Pipeline(Pack pack, Parameters parameters) {
        this.pack = pack;
        this.parameters = parameters;
        for (Pack.Routine routine : pack.routines) {
            routines.put(routine.name, new Routine(pack, routine.draws, parameters));
        }
        textures = new Texture[pack.grids.size()];
        for (int i = 0; i < textures.length; i++) {
            textures[i] = new Texture(pack.grids.get(i));
        }
        source = texture("source");
        image = texture("image");
        result = output("result");
        device = new Device(pack);
        state = new GlState(device, pack.mostInputs());
        state.enter();
        triangle = new Triangle(device);
        try {
            resize(1, 1);
            if (LINKS_LATER.get() == null) {
                prepare(FRAME);
            }
        } catch (FerncException error) {
            delete();
            throw error;
        } finally {
            state.leave();
        }
    }

    void enter() {
        state.enter();
        triangle.bind();
    }

    void leave() {
        triangle.unbind();
        state.leave();
    }

    /** Sets the upright frame's size, and returns whether that changed it. */
    boolean resize(int width, int height) {
        if (width == uniforms.frameWidth && height == uniforms.frameHeight) {
            return false;
        }
        checkFits(width, height);
        uniforms.frameWidth = width;
        uniforms.frameHeight = height;
        return true;
    }

    void checkFits(int width, int height) {
        int needed = Math.max(width, height);
        // For a larger frame than this, the textures' sides could overflow an int.
        if (needed <= device.maxSide) {
            for (Pack.Grid grid : pack.grids) {
                needed = Math.max(needed, Playback.longestSide(grid.layout, width, height));
            }
        }
        if (needed > device.maxSide) {
            throw new FerncException("a frame of " + width + "x" + height + " needs textures of "
                    + needed + " pixels a side, and " + device.renderer + " allows "
                    + device.maxSide);
        }
    }

    /** Links one program that these routines still need, and returns false if there was none. */
    boolean linkNext(Parameters coming, String... names) {
        for (String name : names) {
            if (routine(name).linkNext(coming, textures, triangle.attribute)) {
                return true;
            }
        }
        return false;
    }

    void run(String routine) {
        if (routine.equals(FRAME)) {
            parameters.beginFrame(uniforms.frameWidth, uniforms.frameHeight);
        }
        try {
            prepare(routine).draw(uniforms);
        } catch (FerncException error) {
            // Nothing was drawn that the next frame could continue.
            parameters.restart();
            throw error;
        }
    }

    void importBytes(String routine, int format, int width, int height, Buffer pixels) {
        source.store(format, width, height, pixels);
        importFrom(routine, GLES20.GL_TEXTURE_2D, source.name());
    }

    void importPlanes(String routine, Planes.Samples luma, Planes.Samples chroma) {
        GLES20.glActiveTexture(GLES20.GL_TEXTURE0 + 1);
        texture("chroma")
                .store(GLES20.GL_LUMINANCE_ALPHA, chroma.width, chroma.height, chroma.texels);
        GLES20.glActiveTexture(GLES20.GL_TEXTURE0);
        importBytes(routine, GLES20.GL_LUMINANCE, luma.width, luma.height, luma.texels);
    }

    /** Runs an import routine on a texture, which gets its own sampling back afterwards. */
    void importFrom(String routine, int type, int texture) {
        Routine prepared = prepare(routine);
        // GlState does not save the external binding, because a device may lack the extension.
        boolean isExternal = type == GLES11Ext.GL_TEXTURE_EXTERNAL_OES;
        int bound = isExternal ? device.integer(GLES11Ext.GL_TEXTURE_BINDING_EXTERNAL_OES) : 0;
        GLES20.glBindTexture(type, texture);
        for (int i = 0; i < appSampling.length; i++) {
            GLES20.glGetTexParameteriv(type, Texture.SAMPLING[i], appSampling, i);
        }
        Texture.setSampling(type, Texture.EXACT);
        prepared.draw(uniforms);
        Texture.setSampling(type, appSampling);
        GLES20.glBindTexture(type, bound);
    }

    /** Shows what a routine reads in the app's viewport, filtered if their sizes differ. */
    void present(String routine, Texture picture) {
        Routine prepared = prepare(routine);
        boolean fits = state.appViewportIs(picture.width(), picture.height());
        picture.bind();
        Texture.setSampling(GLES20.GL_TEXTURE_2D, fits ? Texture.EXACT : Texture.SMOOTH);
        state.drawToApp();
        prepared.draw(uniforms);
        Texture.setSampling(GLES20.GL_TEXTURE_2D, Texture.EXACT);
    }

    Texture texture(String name) {
        for (Texture texture : textures) {
            if (texture.grid.name.equals(name)) {
                return texture;
            }
        }
        throw PackReader.damaged("it has no texture \"" + name + "\"");
    }

    Texture output(String name) {
        return textures[pack.output(name).texture];
    }

    void restoreTables() {
        for (Texture texture : textures) {
            texture.restore();
        }
    }

    void delete() {
        for (Routine routine : routines.values()) {
            routine.delete();
        }
        for (Texture texture : textures) {
            texture.delete();
        }
        triangle.delete();
        device.delete();
    }

    private Routine prepare(String name) {
        Routine routine = routine(name);
        routine.prepare(textures, triangle.attribute, uniforms);
        return routine;
    }

    private Routine routine(String name) {
        Routine routine = routines.get(name);
        if (routine == null) {
            throw PackReader.damaged("it has no routine \"" + name + "\"");
        }
        return routine;
    }
}
