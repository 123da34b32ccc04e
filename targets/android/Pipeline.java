package fernc.player;

import android.opengl.GLES11Ext;
import android.opengl.GLES20;
import java.nio.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A pack's GL objects in one context. Work goes between {@link #enter} and {@link #leave}. */
final class Pipeline {
    final Device device;
    final Uniforms uniforms = new Uniforms();
    /** Holds a picture that came from the CPU. */
    final Texture source;
    final Texture result;

    private final Pack pack;
    private final Texture[] textures;
    private final Map<String, Pass[]> routines = new HashMap<>();
    private final int[] appSampling = new int[Texture.SAMPLING.length];
    private final GlState state;
    private final Triangle triangle;

    /** Links the frame's passes and tries their targets, so that a device fails at start-up. */
    Pipeline(Pack pack) {
        this.pack = pack;
        textures = new Texture[pack.grids.size()];
        for (int i = 0; i < textures.length; i++) {
            textures[i] = new Texture(pack.grids.get(i));
        }
        source = texture("source");
        result = texture("result");
        device = new Device(pack);
        state = new GlState(device, pack.mostInputs());
        state.enter();
        triangle = new Triangle(device);
        try {
            resize(1, 1);
            prepare("frame");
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
        long needed = Math.max(width, height);
        for (Pack.Grid grid : pack.grids) {
            long gridHeight = (long) grid.layerHeight(height) * grid.layers;
            needed = Math.max(needed, Math.max(grid.width(width), gridHeight));
        }
        if (needed > device.maxSide) {
            throw new FerncException("a frame of " + width + "x" + height + " needs textures of "
                    + needed + " pixels a side, and " + device.renderer + " allows "
                    + device.maxSide);
        }
        uniforms.frameWidth = width;
        uniforms.frameHeight = height;
        return true;
    }

    void run(String routine) {
        draw(prepare(routine));
    }

    void importBytes(String routine, int format, int width, int height, Buffer pixels) {
        source.store(format, width, height, pixels);
        importFrom(routine, GLES20.GL_TEXTURE_2D, source.name());
    }

    /** Runs an import routine on a texture, which gets its own sampling back afterwards. */
    void importFrom(String routine, int target, int texture) {
        Pass[] passes = prepare(routine);
        // The state keeps no external binding, since only a device with the extension has one.
        boolean isExternal = target == GLES11Ext.GL_TEXTURE_EXTERNAL_OES;
        int bound = isExternal ? device.integer(GLES11Ext.GL_TEXTURE_BINDING_EXTERNAL_OES) : 0;
        GLES20.glBindTexture(target, texture);
        for (int i = 0; i < appSampling.length; i++) {
            GLES20.glGetTexParameteriv(target, Texture.SAMPLING[i], appSampling, i);
        }
        Texture.setSampling(target, Texture.EXACT);
        draw(passes);
        Texture.setSampling(target, appSampling);
        GLES20.glBindTexture(target, bound);
    }

    /** Draws the overlay over the app's viewport, filtered if the two differ in size. */
    void present() {
        Pass[] passes = prepare("present");
        Texture overlay = texture("overlay");
        boolean fits = state.appViewportIs(overlay.width(), overlay.height());
        overlay.bind();
        Texture.setSampling(GLES20.GL_TEXTURE_2D, fits ? Texture.EXACT : Texture.SMOOTH);
        state.targetApp();
        draw(passes);
    }

    Texture texture(String name) {
        for (Texture texture : textures) {
            if (texture.grid.name.equals(name)) {
                return texture;
            }
        }
        throw Pack.damaged("it has no texture \"" + name + "\"");
    }

    void restoreTables() {
        for (Texture texture : textures) {
            texture.restore();
        }
    }

    void delete() {
        for (Pass[] passes : routines.values()) {
            for (Pass pass : passes) {
                if (pass != null) {
                    pass.delete();
                }
            }
        }
        for (Texture texture : textures) {
            texture.delete();
        }
        triangle.delete();
        device.delete();
    }

    /** Does all that can fail, before anything is drawn. */
    private Pass[] prepare(String routine) {
        List<Pack.Draw> draws = pack.routines.get(routine);
        if (draws == null) {
            throw Pack.damaged("it has no routine \"" + routine + "\"");
        }
        Pass[] passes = routines.get(routine);
        if (passes == null) {
            passes = new Pass[draws.size()];
            routines.put(routine, passes);
        }
        for (int i = 0; i < passes.length; i++) {
            if (passes[i] == null) {
                passes[i] = new Pass(draws.get(i), textures, triangle.attribute);
            }
            passes[i].prepare(uniforms);
        }
        return passes;
    }

    private void draw(Pass[] passes) {
        for (Pass pass : passes) {
            pass.draw(uniforms);
        }
    }
}
