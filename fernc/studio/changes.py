"""The requests that change the folder. Each answers with the state that it leads to."""

from typing import Annotated, TypeVar

import flask
import msgspec
from flask import Response, request
from msgspec import UNSET, UnsetType

from fernc.base.errors import FerncError
from fernc.studio.crops import Crop
from fernc.studio.names import Mode, naming
from fernc.studio.photos import shown_name
from fernc.studio.project import Project
from fernc.studio.state import state_of
from fernc.studio.strokes import Stroke

Body = TypeVar("Body")


class _Named(msgspec.Struct):
    name: str


class _Placed(msgspec.Struct):
    place: Annotated[int, msgspec.Meta(ge=0, le=255)]


class _TargetChange(msgspec.Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET
    width: str | UnsetType = UNSET
    crop: Crop | UnsetType | None = UNSET


def add_changes(app: flask.Flask, project: Project) -> None:
    @app.get("/api/state")
    def state() -> Response:
        return as_json(state_of(project))

    @app.put("/api/names/<any(texture, target):mode>")
    def name_model(mode: Mode) -> Response:
        with project.store.settled():
            project.store.commit([naming(project.store, mode, _body(_Named).name)])
        return _changed(project)

    _add_painting(app, project)
    _add_classes(app, project)
    _add_targets(app, project)


def _add_painting(app: flask.Flask, project: Project) -> None:
    @app.post("/api/photos")
    def add_photo() -> Response:
        photo, is_new = project.album.add(request.args["name"], request.get_data())
        return _changed(project, added=shown_name(photo), isNew=is_new)

    @app.delete("/api/photos")
    def remove_photo() -> Response:
        project.labels.paintable()
        project.album.remove(request.args["name"])
        return _changed(project)

    @app.post("/api/photos/restore")
    def restore_photo() -> Response:
        project.album.restore(request.args["name"])
        return _changed(project)

    @app.post("/api/strokes")
    def paint() -> Response:
        project.labels.paint(_body(Stroke))
        return _changed(project)

    @app.delete("/api/strokes/<stroke>")
    def undo(stroke: str) -> Response:
        project.labels.undo(stroke)
        return _changed(project)


def _add_classes(app: flask.Flask, project: Project) -> None:
    @app.post("/api/classes")
    def add_class() -> Response:
        return _changed(project, added=project.classes.add())

    @app.put("/api/classes/<wanted>/name")
    def rename_class(wanted: str) -> Response:
        project.classes.rename(wanted, _body(_Named).name)
        return _changed(project)

    @app.put("/api/classes/<wanted>/place")
    def move_class(wanted: str) -> Response:
        project.classes.move(wanted, _body(_Placed).place)
        return _changed(project)

    @app.delete("/api/classes/<wanted>")
    def remove_class(wanted: str) -> Response:
        project.classes.remove(wanted)
        return _changed(project)

    @app.post("/api/classes/<wanted>/restore")
    def restore_class(wanted: str) -> Response:
        project.classes.restore(wanted)
        return _changed(project)


def _add_targets(app: flask.Flask, project: Project) -> None:
    @app.post("/api/targets")
    def add_target() -> Response:
        added, is_new = project.targets.add(request.args["name"], request.get_data())
        return _changed(project, added=added, isNew=is_new)

    @app.post("/api/targets/<wanted>/picture")
    def replace_picture(wanted: str) -> Response:
        project.targets.replace_picture(wanted, request.args["name"], request.get_data())
        return _changed(project, added=wanted, isNew=True)

    @app.patch("/api/targets/<wanted>")
    def change_target(wanted: str) -> Response:
        fields = msgspec.structs.asdict(_body(_TargetChange)).items()
        project.targets.change(wanted, **{key: new for key, new in fields if new is not UNSET})
        return _changed(project)

    @app.delete("/api/targets/<wanted>")
    @app.post("/api/targets/<wanted>/restore")
    def remove_or_restore_target(wanted: str) -> Response:
        project.targets.change(wanted, is_removed=request.method == "DELETE")
        return _changed(project)


def as_json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _changed(project: Project, **more: object) -> Response:
    project.texture.look()
    project.target.look()
    return as_json(state_of(project) | more)


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise FerncError(f"the request is not valid: {error}") from None
