package fernc.player;

import android.opengl.GLES20;
import java.util.List;

/** One draw of a pack, with its linked program. */
final class Pass {
    private final Pack.Draw draw;
    private final Texture destination;
    private final Texture[] inputs;
    private final int program;
    private final int[] texelSizes;
    private final int destinationSize;
    private final int orientation;
    private final int transform;
    private final int[] parameterLocations;

    Pass(Pack.Draw draw, List<Pack.Parameter> parameters, Texture[] textures, int cornerAttribute) {
        this.draw = draw;
        destination = textures[draw.destination];
        program = link(cornerAttribute);
        inputs = new Texture[draw.inputs.size()];
        texelSizes = new int[inputs.length];
        GLES20.glUseProgram(program);
        for (int unit = 0; unit < inputs.length; unit++) {
            Pack.Input input = draw.inputs.get(unit);
            inputs[unit] = textures[input.texture];
            texelSizes[unit] = location(input.sampler + "_texel");
            GLES20.glUniform1i(location(input.sampler), unit);
        }
        destinationSize = location("u_target_size");
        orientation = location("u_orientation");
        transform = location("u_transform");
        parameterLocations = new int[parameters.size()];
        for (int place = 0; place < parameterLocations.length; place++) {
            parameterLocations[place] = location("u_" + parameters.get(place).name);
        }
    }

    /** Sizes its textures and checks its destination. May change the active unit's texture. */
    void prepare(Uniforms uniforms) {
        for (Texture input : inputs) {
            if (!input.isPlaceholder()) {
                input.fit(uniforms.frameWidth, uniforms.frameHeight);
            }
        }
        if (!destination.isPlaceholder()) {
            destination.fit(uniforms.frameWidth, uniforms.frameHeight);
            destination.checkAsDestination(draw.name);
        }
    }

    /** The caller has bound whatever the placeholders stand for. Leaves unit 0 active. */
    void draw(Uniforms uniforms, int[] parameterValues) {
        GLES20.glUseProgram(program);
        if (!destination.isPlaceholder()) {
            int height = destination.height() / destination.grid.layers();
            destination.bindFramebuffer();
            GLES20.glViewport(0, draw.layer * height, destination.width(), draw.layers * height);
            GLES20.glUniform2f(destinationSize, destination.width(), height);
        }
        for (int unit = inputs.length - 1; unit >= 0; unit--) {
            Texture input = inputs[unit];
            GLES20.glActiveTexture(GLES20.GL_TEXTURE0 + unit);
            if (!input.isPlaceholder()) {
                input.bind();
                GLES20.glUniform2f(texelSizes[unit], 1f / input.width(), 1f / input.height());
            }
        }
        for (int place = 0; place < parameterLocations.length; place++) {
            if (parameterLocations[place] >= 0) {
                GLES20.glUniform1f(parameterLocations[place], parameterValues[place]);
            }
        }
        // GL ignores the location -1, which stands for a uniform that the program lacks.
        GLES20.glUniform2f(orientation, uniforms.quarterTurns, uniforms.mirror ? 1 : 0);
        GLES20.glUniformMatrix4fv(transform, 1, false, uniforms.transform, 0);
        GLES20.glDrawArrays(GLES20.GL_TRIANGLES, 0, 3);
    }

    void delete() {
        GLES20.glDeleteProgram(program);
    }

    private int location(String uniform) {
        return GLES20.glGetUniformLocation(program, uniform);
    }

    private int link(int cornerAttribute) {
        int linked = GLES20.glCreateProgram();
        int vertex = attach(linked, GLES20.GL_VERTEX_SHADER, draw.vertex);
        int fragment = attach(linked, GLES20.GL_FRAGMENT_SHADER, draw.fragment);
        GLES20.glBindAttribLocation(linked, cornerAttribute, "a_corner");
        GLES20.glLinkProgram(linked);
        // The program keeps them alive. Android's emulator can lose a shader deleted before this.
        GLES20.glDeleteShader(vertex);
        GLES20.glDeleteShader(fragment);
        int[] status = new int[1];
        GLES20.glGetProgramiv(linked, GLES20.GL_LINK_STATUS, status, 0);
        if (status[0] == 0) {
            String log = GLES20.glGetShaderInfoLog(vertex) + GLES20.glGetShaderInfoLog(fragment)
                    + GLES20.glGetProgramInfoLog(linked);
            GLES20.glDeleteProgram(linked);
            throw new FerncException(GLES20.glGetString(GLES20.GL_RENDERER) + " refuses pass \""
                    + draw.name + "\"\n" + log);
        }
        return linked;
    }

    private static int attach(int program, int type, String source) {
        int shader = GLES20.glCreateShader(type);
        GLES20.glShaderSource(shader, source);
        GLES20.glCompileShader(shader);
        GLES20.glAttachShader(program, shader);
        return shader;
    }
}
