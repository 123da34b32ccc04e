"""The studio's pictures and bundles, and the checks on every request."""

import io
import mimetypes
from functools import partial
from http import HTTPStatus

import flask
from flask import Response, request
from werkzeug.exceptions import HTTPException

from fernc.base.errors import FerncError
from fernc.photos.images import shrunk, upright_size
from fernc.studio import exports, pictures
from fernc.studio.changes import add_changes, as_json
from fernc.studio.crops import artwork
from fernc.studio.photos import MAX_UPLOAD_BYTES
from fernc.studio.project import OutdatedError, Project
from fernc.studio.state import state_of
from fernc.studio.store import UnsavedError
from fernc.studio.texture_trainer import predict

_POLICY = "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'self'; base-uri 'none'"
# A bundle's camera page has one inline script, and colours its legend inline.
_BUNDLE_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
_STATUSES: dict[type[Exception], HTTPStatus] = {
    OutdatedError: HTTPStatus.GONE,
    UnsavedError: HTTPStatus.INSUFFICIENT_STORAGE,
}


def create_app(project: Project) -> flask.Flask:
    app = flask.Flask(__name__, static_folder="page", static_url_path="")
    # Refusing other Host names stops DNS rebinding.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES)
    # Windows' registry may call it text/plain, which browsers will not run.
    mimetypes.add_type("text/javascript", ".js")
    app.before_request(_refuse_other_origins)
    app.before_request(partial(_refuse_other_projects, project))
    app.after_request(_with_policies)
    for kind in (FerncError, OSError, HTTPException):
        app.register_error_handler(kind, _error)
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    add_changes(app, project)
    _add_photos(app, project)
    _add_targets(app, project)
    _add_bundles(app, project)
    _add_phones(app, project)
    return app


def _add_photos(app: flask.Flask, project: Project) -> None:
    """Each picture's address names a version, so a browser may keep what it gets."""

    @app.get("/pictures/<any(thumbnail, photo):size>")
    def photo(size: str) -> Response:
        path = project.album.named(request.args["name"])
        if size == "thumbnail":
            return _picture(pictures.preview(path, pictures.THUMBNAIL_SIDE), "jpeg")
        response = _picture(pictures.preview(path, pictures.PREVIEW_SIDE), "jpeg")
        response.headers["Full-Side"] = str(max(upright_size(path)))
        return response

    @app.get("/pictures/scribbles")
    def scribbles() -> Response:
        mask = project.labels.read(project.album.named(request.args["name"]))
        return _picture(pictures.coloured(mask), "png")

    @app.get("/pictures/prediction")
    def prediction() -> Response:
        trainer, learned = project.learned(request.args["model"])
        if trainer is not project.texture:
            flask.abort(HTTPStatus.NOT_FOUND)
        labels, _ = predict(learned, project.album.named(request.args["name"]))
        return _picture(pictures.tinted(labels, learned.model.classes), "png")


def _add_targets(app: flask.Flask, project: Project) -> None:
    @app.get("/pictures/<any(target, uncropped):kind>")
    def target(kind: str) -> Response:
        chosen = project.targets.named(request.args["id"])
        whole = artwork(project.targets.source(chosen), chosen.crop if kind == "target" else None)
        return _picture(pictures.as_jpeg(shrunk(whole, pictures.PREVIEW_SIDE)), "jpeg")

    @app.get("/pictures/keypoints")
    def keypoints() -> Response:
        judgement = project.target.judgements.get(request.args["look"])
        if not judgement or not judgement.verdict:
            flask.abort(HTTPStatus.NOT_FOUND)
        return _picture(pictures.as_jpeg(judgement.verdict.picture), "jpeg")


def _add_bundles(app: flask.Flask, project: Project) -> None:
    @app.get("/live/<model>/<path:file>")
    def live(model: str, file: str) -> Response:
        trainer, learned = project.learned(model)
        if (data := exports.bundle_of(trainer.finished(learned), "web").get(f"web/{file}")) is None:
            flask.abort(HTTPStatus.NOT_FOUND)
        response = flask.send_file(io.BytesIO(data), download_name=file)
        response.headers["Content-Security-Policy"] = _BUNDLE_POLICY
        return response

    @app.get("/download/<model>/<platform>")
    def download(model: str, platform: str) -> Response:
        trainer, learned = project.learned(model)
        chosen = trainer.finished(learned)
        folder = exports.folder_name(chosen, platform, project.folder)
        archive = io.BytesIO(exports.archive(chosen, platform, folder))
        return flask.send_file(archive, as_attachment=True, download_name=f"{folder}.zip")


def _add_phones(app: flask.Flask, project: Project) -> None:
    @app.post("/api/phones/<model>")
    def serve(model: str) -> Response:
        trainer, learned = project.learned(model)
        project.phones.serve(trainer.finished(learned))
        return as_json(state_of(project))

    @app.delete("/api/phones")
    def stop_serving() -> Response:
        project.phones.stop()
        return as_json(state_of(project))

    @app.get("/pictures/qr")
    def code() -> Response:
        if not (run := project.phones.running):
            flask.abort(HTTPStatus.NOT_FOUND)
        return Response(run.serving.qr_svg, mimetype="image/svg+xml")

    @app.get("/download/devices.xml")
    def reports() -> Response:
        junit = io.BytesIO(project.phones.junit())
        return flask.send_file(junit, as_attachment=True, download_name="devices.xml")


def _refuse_other_origins() -> None:
    """Browsers send an Origin header with every write. Other local programs send none."""
    own = request.host_url.rstrip("/")
    if request.method not in ("GET", "HEAD") and request.headers.get("Origin", own) != own:
        flask.abort(HTTPStatus.FORBIDDEN, "only the studio's own page may change the folder")


def _refuse_other_projects(project: Project) -> None:
    """A page that is left open may find a studio for another folder on its port."""
    if request.args.get("project", project.key) != project.key:
        flask.abort(HTTPStatus.CONFLICT, "the studio has been started on another folder")


def _with_policies(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


def _error(error: Exception) -> tuple[Response, int]:
    if isinstance(error, HTTPException):
        return as_json({"error": error.description}), error.code or HTTPStatus.BAD_REQUEST
    status = _STATUSES.get(type(error), HTTPStatus.BAD_REQUEST)
    return as_json({"error": str(error).encode(errors="backslashreplace").decode()}), status


def _picture(data: bytes, kind: str) -> Response:
    return Response(
        data, mimetype=f"image/{kind}", headers={"Cache-Control": "private, max-age=3600"}
    )
