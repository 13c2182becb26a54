"""A log as a Parquet file, written while its games are played."""

import json
import os
import tempfile
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from makao_sim.common.atomic import drafting
from makao_sim.common.errors import InputError, OutsideError
from makao_sim.simulation.lineup import LineUp
from makao_sim.simulation.logs import Rows
from makao_sim.storage.folder import cannot_write
from makao_sim.storage.logs import as_frame

SUFFIX = ".parquet"
GROUP_BYTES = 16_000_000  # Each group of rows adds to an index that is kept in memory.


def check_room_for_a_log(path: Path, force: bool) -> None:
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"A log is a Parquet file, so its name ends in {SUFFIX}, unlike {path}.")
    if path.is_dir() or (os.path.lexists(path) and not force):
        fix = "Choose another name" + ", or replace it with --force" * (not path.is_dir())
        raise InputError(f"{path} already exists. {fix}.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise cannot_write(path.parent, error) from None


def _groups(line_up: LineUp, chunks: Iterable[Rows]) -> Iterator[Any]:
    def as_table(group: list[Rows]) -> Any:
        return pa.Table.from_pandas(as_frame(line_up, group), preserve_index=False, nthreads=1)

    group, size = list[Rows](), 0
    for rows in chunks:
        group.append(rows)
        if (size := size + rows.bytes) >= GROUP_BYTES:
            yield as_table(group)
            group, size = [], 0
    if group:
        yield as_table(group)


def write_log(
    path: Path, line_up: LineUp, chunks: Iterable[Rows], attrs: dict[Hashable, Any]
) -> None:
    """The file appears once it is whole. pandas reads `attrs` back."""
    groups = _groups(line_up, chunks)
    first = next(groups)
    schema = first.schema.with_metadata(first.schema.metadata | {"PANDAS_ATTRS": json.dumps(attrs)})
    try:
        with drafting(path) as file, parquet.ParquetWriter(file, schema) as writer:
            writer.write_table(first)
            for group in groups:
                writer.write_table(group)
    except OutsideError:
        raise
    except OSError as error:
        raise cannot_write(path.parent, error) from None
