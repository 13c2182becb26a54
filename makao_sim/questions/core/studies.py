"""A study's file as a request: its keys are the options of its kind."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from makao_sim.common.errors import InputError, suggest
from makao_sim.common.tomlfiles import TomlFile, standard_key
from makao_sim.game.rules.presets import RULES_FORMAT
from makao_sim.players.labels import checked_label
from makao_sim.questions import kinds, spec_type
from makao_sim.questions.core.options import Origin
from makao_sim.questions.core.reading import Request, StudyKeys

STUDY_FORMAT = RULES_FORMAT  # The formats differ only in the presets that they mean.
OWN_KEYS = ("format", "kind", "title")


def _kind(file: TomlFile) -> str:
    if "kind" not in file.settings:
        every_key = {each.key for kind in kinds() for each in spec_type(kind).options()}
        file.refuse_unknown_keys([*OWN_KEYS, *sorted(every_key)])
        raise file.error("kind", f"It is missing. Choose from: {', '.join(kinds())}.")
    typed = file.settings["kind"]
    if (kind := standard_key(str(typed)).replace("_", "-")) not in kinds():
        raise file.error("kind", f"There is no kind of study {typed!r}. {suggest(kind, kinds())}")
    return kind


def read_study(path: Path, given: Mapping[str, Any], origin: Origin) -> Request:
    """What is `given`, from that `origin`, takes the place of the file's own keys."""
    file = TomlFile(path)
    own_origin = Origin(file, file.format(STUDY_FORMAT, origin.rules_format), is_stored=True)
    kind = _kind(file)
    fields = {each.key: each.name for each in spec_type(kind).options()}
    if "base" in file.settings:
        raise file.error("base", "In a study it is called 'strategy'.")
    file.refuse_unknown_keys([*OWN_KEYS, *fields])
    for name in ("games", "precision", "rules"):
        if given.get(name) is not None and name not in fields:
            raise InputError(f"A {kind} study takes no --{name}.")
    with file.checking("title"):
        title = checked_label(file.settings["title"]) if "title" in file.settings else None
    keys = {fields[key]: value for key, value in file.settings.items() if key in fields}
    return Request(kind, given, origin, StudyKeys(own_origin, title, keys))
