"""The state of a project, as JSON for the page."""

import os
from dataclasses import replace
from typing import Any

from fernc.studio import exports
from fernc.studio.phones import Run
from fernc.studio.photos import MAX_UPLOAD_BYTES, shown_name, version_of
from fernc.studio.pictures import COLOURS
from fernc.studio.project import Project
from fernc.studio.targets import Target
from fernc.studio.trainer import Learned, Trainer
from fernc.train.labels.classes import background_of

State = dict[str, Any]


def state_of(project: Project) -> State:
    # A trainer's status is read first, so that "ready" never comes with older verdicts.
    trainers = {
        "texture": _trainer(project, project.texture),
        "target": _trainer(project, project.target),
    }
    with project.store.settled():
        targets = project.targets.every()
        return trainers | {
            "folder": shown_name(project.folder),
            "key": project.key,
            "uploadLimit": MAX_UPLOAD_BYTES,
            "classes": _classes(project),
            "photos": _photos(project),
            "targets": [_target(project, each) for each in targets if not each.is_removed],
            "phones": _phones(project),
            "removed": {
                "photos": [
                    {"name": shown_name(photo), "version": version_of(photo)}
                    for photo in project.album.removed()
                ],
                "classes": project.classes.removed(),
                "targets": [_target(project, each) for each in targets if each.is_removed],
            },
        }


def _classes(project: Project) -> list[State]:
    classes, painted = project.classes.listed(), project.texture.painted
    background = background_of([each.name for each in classes])
    return [
        {
            "id": each.id,
            "name": each.name,
            "colour": f"#{bytes(COLOURS[index]).hex()}",
            "isBackground": index == background,
            "isPainted": painted is None or any(each.id in ids for ids in painted.values()),
        }
        for index, each in enumerate(classes)
    ]


def _photos(project: Project) -> list[State]:
    painted = project.texture.painted or {}
    return [
        {
            "name": shown_name(photo),
            "version": version_of(photo),
            "bytes": photo.stat().st_size,
            "mask": version_of(mask),
            "isPainted": bool(painted.get(photo, mask.exists())),
            "doubt": project.texture.doubts.get(shown_name(photo)),
        }
        for photo, mask in project.album.masks().items()
    ]


def _target(project: Project, target: Target) -> State:
    look = project.targets.look_of(target)
    state = {key: getattr(target, key) for key in ("id", "name", "width", "crop")}
    if (judgement := project.target.judgements.get(look)) and (verdict := judgement.verdict):
        facts = {key: getattr(verdict, key) for key in ("grade", "keypoints", "coverage", "found")}
        state["verdict"] = facts | {"advice": project.target.with_names(verdict.advice)}
    return state | {"look": look, "refusal": judgement.refusal if judgement else ""}


def _phones(project: Project) -> State:
    trainers = {"texture": project.texture, "target": project.target}
    current = {
        mode: trainer.finished(learned)
        for mode, trainer in trainers.items()
        if (learned := trainer.learned)
    }

    def modes(run: Run) -> list[str]:
        """The modes whose current model is the one that this run served."""
        return [mode for mode, model in current.items() if model == run.model]

    running = project.phones.running
    return {
        "served": running and {"address": running.serving.address, "modes": modes(running)},
        "reports": [
            {"summary": report.summary(), "passed": report.passed, "modes": modes(run)}
            for run, report in project.phones.reports()
        ],
    }


def _trainer(project: Project, trainer: Trainer) -> State:
    # The status is read first, so that "ready" never comes with the quick model.
    status, learned = trainer.status, trainer.learned
    status = replace(status, message=status.message.replace(f"{project.folder}{os.sep}", ""))
    return {"status": status, "model": learned and _model(project, trainer, learned)}


def _model(project: Project, trainer: Trainer, learned: Learned) -> State:
    model, scores = trainer.finished(learned), learned.estimate
    return {
        "id": learned.id,
        "name": model.name,
        "classes": model.classes,
        "isQuick": learned.is_quick,
        "estimate": scores and {"accuracy": scores.accuracy, "meanIou": scores.mean_iou},
        "downloads": exports.downloads(model, project.folder, trainer.command(learned)),
    }
