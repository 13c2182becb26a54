"""Claim the folder, play, save."""

from typing import Any

from makao_sim.app.runner.feedback import Feedback, Files
from makao_sim.app.runner.options import RunOptions
from makao_sim.common.errors import OutsideError, StrategyError
from makao_sim.play.execution.checkpoint import Checkpoint
from makao_sim.play.execution.executor import Executor, workers_for
from makao_sim.players.compatibility import has_python_code
from makao_sim.report.files import drawings, file_names, other_files_in
from makao_sim.report.storage.folder import ResultFolder
from makao_sim.report.storage.resuming import (
    claim_progress,
    discard_progress,
    finished_result,
    has_progress,
)
from makao_sim.tasks.result import Result
from makao_sim.tasks.task import Task, answer, answer_so_far


def _play(
    task: Task[Any], options: RunOptions, feedback: Feedback, checkpoint: Checkpoint | None = None
) -> tuple[Result, Files]:
    feedback.warn(*task.header["warnings"])
    with workers_for(options.jobs, options.scheduler, has_python_code(task.entries)) as workers:
        executor = Executor(workers, checkpoint)
        try:
            with feedback.playing() as executor.on_progress:
                return answer(task, executor), task.files(executor.tallies)
        except KeyboardInterrupt:
            if so_far := answer_so_far(task, executor):
                feedback.salvage(so_far, {})
            raise
        finally:
            if checkpoint:
                checkpoint.save()


def _play_and_save(
    task: Task[Any], options: RunOptions, feedback: Feedback, folder: ResultFolder
) -> tuple[Result, Files]:
    out, resume = folder.path, bool(options.resume)
    if resume and (finished := finished_result(task, out, options.force)):
        feedback.note(f"{out} holds the finished result, so nothing is played.")
        return finished, other_files_in(out, finished)
    checkpoint, force = claim_progress(task, folder, options.force, resume, feedback.note)
    result, files = _play(task, options, feedback, None if options.resume is None else checkpoint)
    try:
        folder.save(result, {**files, **drawings(result)}, force)
        discard_progress(out)
    except BaseException:
        feedback.salvage(result, files)
        raise
    feedback.saved(out, files)
    return result, files


def carry_out(task: Task[Any], options: RunOptions, feedback: Feedback) -> tuple[Result, Files]:
    if not (out := options.out):
        return _play(task, options, feedback)
    folder = ResultFolder(out, file_names)
    with folder.locked(task.result_type):
        try:
            return _play_and_save(task, options, feedback, folder)
        except StrategyError:
            discard_progress(out)  # The same fault would stop it again.
            raise
        except (KeyboardInterrupt, OutsideError):
            if has_progress(out):
                feedback.note(
                    f"Progress is kept in {out}. To go on, repeat the command with --resume."
                )
            raise
