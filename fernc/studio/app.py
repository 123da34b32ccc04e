"""The studio's routes, and the guards round them."""

import io
import mimetypes
from http import HTTPStatus
from typing import TypeVar

import flask
import msgspec
from flask import Response, request
from werkzeug.exceptions import HTTPException

from fernc.base.errors import FerncError
from fernc.studio import exports, pictures
from fernc.studio.labels import UnsavedError
from fernc.studio.photos import MAX_UPLOAD_BYTES, shown_name
from fernc.studio.project import OutdatedError, Project
from fernc.studio.strokes import Stroke
from fernc.studio.texture_trainer import predict

Body = TypeVar("Body")

_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'self'; base-uri 'none'"
# A bundle's camera page has one inline script, and colours its legend inline.
_BUNDLE_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_STATUSES: dict[type[Exception], HTTPStatus] = {
    OutdatedError: HTTPStatus.GONE,
    UnsavedError: HTTPStatus.INSUFFICIENT_STORAGE,
}


class _Named(msgspec.Struct):
    name: str


def create_app(project: Project) -> flask.Flask:
    app = flask.Flask(__name__, static_folder="page", static_url_path="")
    # Another Host name would be a page that has pointed its own name at this machine.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES)
    # Windows' registry may call it text/plain, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.before_request(_refuse_other_origins)
    app.after_request(_with_policies)
    for kind in (FerncError, OSError, HTTPException):
        app.register_error_handler(kind, _error)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    _add_changes(app, project)
    _add_pictures(app, project)
    _add_bundles(app, project)
    return app


def _add_changes(app: flask.Flask, project: Project) -> None:
    """Each answers with the state that it leads to."""

    @app.get("/api/state")
    def state() -> Response:
        return _json(project.state())

    def changed(**more: str) -> Response:
        project.texture.look()
        project.target.look()
        return _json(project.state() | more)

    @app.post("/api/<any(photos, targets):place>")
    def add_photo(place: str) -> Response:
        photos = project.photos if place == "photos" else project.target_pictures
        return changed(added=shown_name(photos.add(request.args["name"], request.get_data())))

    @app.post("/api/strokes")
    def paint() -> Response:
        project.labels.paint(_body(Stroke))
        return changed()

    @app.delete("/api/strokes/<stroke>")
    def undo(stroke: str) -> Response:
        project.labels.undo(stroke)
        return changed()

    @app.post("/api/classes")
    @app.put("/api/classes/<int:index>")
    def set_class(index: int | None = None) -> Response:
        project.labels.set_class(index, _body(_Named).name)
        return changed()

    @app.delete("/api/classes/<int:index>")
    def remove_class(index: int) -> Response:
        project.labels.remove_class(index)
        return changed()


def _add_pictures(app: flask.Flask, project: Project) -> None:
    """Each address names a version, so a browser may keep what it gets."""

    @app.get("/pictures/<any(thumbnail, photo):size>")
    def photo(size: str) -> Response:
        side = pictures.THUMBNAIL_SIDE if size == "thumbnail" else pictures.PREVIEW_SIDE
        return _picture(pictures.preview(project.photos.named(request.args["name"]), side), "jpeg")

    @app.get("/pictures/scribbles")
    def scribbles() -> Response:
        mask = project.labels.read(project.photos.named(request.args["name"]))
        return _picture(pictures.coloured(mask), "png")

    @app.get("/pictures/prediction")
    def prediction() -> Response:
        learned = project.learned(request.args["model"])
        if not learned.labels:
            flask.abort(HTTPStatus.NOT_FOUND)
        labels, _ = predict(learned, project.photos.named(request.args["name"]))
        return _picture(pictures.coloured(labels), "png")

    @app.get("/pictures/target")
    def target() -> Response:
        picture = project.target_pictures.named(request.args["name"])
        return _picture(pictures.preview(picture, pictures.PREVIEW_SIDE), "jpeg")

    @app.get("/pictures/keypoints")
    def keypoints() -> Response:
        if not (verdict := project.learned(request.args["model"]).verdict):
            flask.abort(HTTPStatus.NOT_FOUND)
        return _picture(pictures.as_jpeg(verdict.picture), "jpeg")


def _add_bundles(app: flask.Flask, project: Project) -> None:
    @app.get("/live/<model>/<path:file>")
    def live(model: str, file: str) -> Response:
        files = exports.bundle_of(project.learned(model).model, "web")
        if (data := files.get(f"web/{file}")) is None:
            flask.abort(HTTPStatus.NOT_FOUND)
        response = flask.send_file(io.BytesIO(data), download_name=file)
        response.headers["Content-Security-Policy"] = _BUNDLE_POLICY
        return response

    @app.get("/download/<model>/<platform>")
    def download(model: str, platform: str) -> Response:
        chosen = project.learned(model).model
        name = f"{exports.folder_name(chosen)}-{platform}.zip"
        archive = io.BytesIO(exports.archive(chosen, platform))
        return flask.send_file(archive, as_attachment=True, download_name=name)


def _refuse_other_origins() -> None:
    """A browser names the page behind every write. Other programs on this machine name none."""
    own = request.host_url.rstrip("/")
    if request.method not in ("GET", "HEAD") and request.headers.get("Origin", own) != own:
        flask.abort(HTTPStatus.FORBIDDEN, "only the studio's own page may change the folder")


def _with_policies(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _error(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return _json({"error": error.description}), error.code or HTTPStatus.BAD_REQUEST
    status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
    return _json({"error": str(error).encode(errors="backslashreplace").decode()}), status


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise FerncError(f"the request is wrong: {error}") from None


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), mimetype="application/json")


def _picture(data: bytes, kind: str) -> Response:
    return Response(
        data, mimetype=f"image/{kind}", headers={"Cache-Control": "private, max-age=3600"}
    )
