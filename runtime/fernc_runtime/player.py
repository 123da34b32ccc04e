"""Runs a bundle's draws with moderngl."""

import re
from contextlib import ExitStack
from typing import NamedTuple

import moderngl
import numpy as np

from fernc_runtime import llvmpipe
from fernc_runtime.bundle import Bundle, Pixels
from fernc_runtime.context import (
    check_driver_is_own,
    check_limits,
    create_context,
    driver_is_inherited,
)
from fernc_runtime.errors import DamagedBundleError, FerncError
from fernc_runtime.manifest import FRAME, IMAGE, RESULT, Draw, Size, holds
from fernc_runtime.parameters import Parameters

_GL_DITHER = 0x0BD0
_TRIANGLE = np.array([-1, -1, 3, -1, -1, 3], np.float32)


class _Bound(NamedTuple):
    """A draw's GL objects at one frame size."""

    mesh: moderngl.VertexArray
    framebuffer: moderngl.Framebuffer
    viewport: tuple[int, int, int, int]
    inputs: list[moderngl.Texture]
    parameters: dict[str, moderngl.Uniform]


class Player:
    """Plays one bundle in a context of its own. Images are RGB arrays with the top row first.

    Any thread may use it, but only one at a time.
    """

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._context = create_context()
        self._frame: Size = (0, 0)
        self._parameters = Parameters(bundle.manifest.parameters)
        self._tables: dict[str, moderngl.Texture] = {}
        self._textures: dict[str, moderngl.Texture] = {}
        self._framebuffers: dict[str, moderngl.Framebuffer] = {}
        self._unused_meshes: dict[str, moderngl.VertexArray] = {}
        self._meshes: dict[tuple[str, tuple[bool, ...]], moderngl.VertexArray] = {}
        self._bound: dict[str, _Bound] = {}
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            with self._current():
                self.renderer: str = self._context.info["GL_RENDERER"]
                self.max_texture_size: int = self._context.info["GL_MAX_TEXTURE_SIZE"]
                self._prepare()
            on_failure.pop_all()

    def expect_few_frames(self) -> None:
        """On llvmpipe, this nearly halves the first frame's time, and adds 3% to later ones."""
        if llvmpipe.is_llvmpipe(self.renderer):
            with self._current():
                llvmpipe.compile_shaders_once(self._context)

    def upload(self, image: Pixels) -> None:
        height, width = image.shape[:2]
        with self._current():
            if (width, height) != self._frame:
                self._resize((width, height))
            self._texture(IMAGE).write(np.ascontiguousarray(image), alignment=1)

    def write(self, table: str, texels: Pixels) -> None:
        with self._current():
            self._tables[table].write(texels)

    def set(self, parameter: str, value: int) -> None:
        self._parameters.set(parameter, value)

    def restart(self) -> None:
        self._parameters.restart()

    def run(self, routine: str = FRAME) -> None:
        """Draws a routine and waits for the GPU to finish it."""
        if routine == FRAME:
            self._parameters.begin_frame(self._frame)
        draws = self.bundle.manifest.routines[routine]
        self.draw(*(d for d in draws if not d.when or holds(d.when, self._parameters.values)))

    def draw(self, *draws: Draw) -> None:
        with self._current():
            for draw in draws:
                self._issue(draw)
            self._context.finish()

    def read(self, texture: str = RESULT) -> Pixels:
        with self._current():
            framebuffer = self._framebuffer(texture)
            pixels = np.empty((framebuffer.height, framebuffer.width, 4), np.uint8)
            framebuffer.read_into(pixels, (0, 0, *framebuffer.size), components=4)
        return pixels

    def close(self) -> None:
        # Destroying the context frees everything that was made in it.
        if not driver_is_inherited():
            self._context.release()

    def _current(self) -> moderngl.Context:
        """A context is current on one thread at most, so each use holds it in a `with` block."""
        check_driver_is_own()
        return self._context

    def _prepare(self) -> None:
        manifest = self.bundle.manifest
        check_limits(self._context, manifest.requires)
        self._context.disable_direct(_GL_DITHER)
        for name, table in manifest.tables.items():
            pixels = self.bundle.pixels(table.file, (table.height, table.width, 4))
            self._tables[name] = self._create_texture((table.width, table.height), 4)
            self._tables[name].write(pixels)
        self._triangle = self._context.buffer(_TRIANGLE)
        # A draw that has conditions may never be made, so it waits until it is.
        self._unused_meshes = {d.name: self._link(d) for d in manifest.draws if not d.when}

    def _mesh(self, draw: Draw, inputs: list[moderngl.Texture]) -> moderngl.VertexArray:
        key = draw.name, llvmpipe.variant_for(inputs) if llvmpipe.is_llvmpipe(self.renderer) else ()
        if key not in self._meshes:
            unused = self._unused_meshes.pop(draw.name, None)
            self._meshes[key] = unused or self._link(draw)
        return self._meshes[key]

    def _link(self, draw: Draw) -> moderngl.VertexArray:
        vertex, fragment = self.bundle.shader(draw.vertex), self.bundle.shader(draw.fragment)
        try:
            program = self._context.program(vertex_shader=vertex, fragment_shader=fragment)
            return self._context.vertex_array(program, [(self._triangle, "2f", "a_corner")])
        except (moderngl.Error, KeyError) as error:
            in_vertex = "vertex_shader" in str(error)
            path, source = (draw.vertex, vertex) if in_vertex else (draw.fragment, fragment)
            raise DamagedBundleError(
                f"{self.bundle.folder / path}: {self.renderer} refuses pass {draw.name!r}",
                _with_source_lines(str(error), source),
            ) from None

    def _resize(self, frame: Size) -> None:
        grids = self.bundle.manifest.textures.values()
        needed = max(side for grid in grids for side in grid.whole_size(frame))
        if needed > self.max_texture_size:
            raise FerncError(
                f"a frame of {frame[0]}x{frame[1]} needs textures of {needed} pixels a side, "
                f"and {self.renderer} allows {self.max_texture_size}"
            )
        for framebuffer in self._framebuffers.values():
            framebuffer.release()
        for texture in self._textures.values():
            texture.release()
        self._framebuffers.clear()
        self._textures.clear()
        self._bound.clear()
        self._frame = frame

    def _issue(self, draw: Draw) -> None:
        if draw.name not in self._bound:
            self._bound[draw.name] = self._bind(draw)
        mesh, framebuffer, viewport, inputs, parameters = self._bound[draw.name]
        for unit, texture in enumerate(inputs):
            texture.use(unit)
        for name, uniform in parameters.items():
            uniform.value = self._parameters.values[name]
        framebuffer.viewport = viewport
        framebuffer.use()
        mesh.render(vertices=3)

    def _bind(self, draw: Draw) -> _Bound:
        """Each draw has a program of its own, so its uniforms last while the frame's size does."""
        width, height = self.bundle.manifest.textures[draw.destination].size(self._frame)
        inputs = [self._texture(name) for name in draw.inputs.values()]
        mesh = self._mesh(draw, inputs)
        program = mesh.program
        _set_uniform(program, "u_target_size", (width, height))
        for unit, (sampler, texture) in enumerate(zip(draw.inputs, inputs, strict=True)):
            _set_uniform(program, sampler, unit)
            _set_uniform(program, f"{sampler}_texel", (1 / texture.width, 1 / texture.height))
        uniforms = {
            name: program.get(f"u_{name}", None) for name in self.bundle.manifest.parameters
        }
        used = {name: each for name, each in uniforms.items() if isinstance(each, moderngl.Uniform)}
        viewport = 0, draw.layer * height, width, draw.layers * height
        return _Bound(mesh, self._framebuffer(draw.destination), viewport, inputs, used)

    def _texture(self, name: str) -> moderngl.Texture:
        if name in self._tables:
            return self._tables[name]
        if name not in self._textures:
            size = self.bundle.manifest.textures[name].whole_size(self._frame)
            self._textures[name] = self._create_texture(size, 3 if name == IMAGE else 4)
        return self._textures[name]

    def _framebuffer(self, name: str) -> moderngl.Framebuffer:
        if name not in self._framebuffers:
            self._framebuffers[name] = self._context.framebuffer(self._texture(name))
        return self._framebuffers[name]

    def _create_texture(self, size: Size, channels: int) -> moderngl.Texture:
        texture = self._context.texture(size, channels)
        texture.filter = moderngl.NEAREST, moderngl.NEAREST
        texture.repeat_x = texture.repeat_y = False
        return texture


def _set_uniform(program: moderngl.Program, name: str, value: object) -> None:
    """A driver drops the uniforms that a shader does not use."""
    uniform = program.get(name, None)
    if isinstance(uniform, moderngl.Uniform):
        uniform.value = value


def _with_source_lines(log: str, source: str) -> str:
    """The driver's log, then the lines that it names as `0:12` or `0(12)`."""
    named = {int(number) for number in re.findall(r"\b0[:(](\d+)", log)}
    quoted = [f"{n:>5} | {line}" for n, line in enumerate(source.splitlines(), 1) if n in named]
    return "\n".join([*filter(None, log.splitlines()), *quoted[:10]])
