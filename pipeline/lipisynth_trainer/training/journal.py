"""What the leading rank does between steps: it logs, validates, and writes the checkpoints."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import torch
from torch.utils.tensorboard import SummaryWriter

from lipisynth.run.options import Progress
from lipisynth_trainer.checkpoints import BEST, LAST, MODEL, Standing, write_checkpoint
from lipisynth_trainer.training.folder import LOGS
from lipisynth_trainer.training.learner import Learner, Outcome
from lipisynth_trainer.training.plan import Plan

LOGGED_EVERY = 20  # steps
SAVED_EVERY = 60  # seconds, unless saving would then take more than this share of the time:
SAVING_SHARE = 0.02


class Journal:
    def __init__(
        self,
        folder: Path,
        plan: Plan,
        learner: Learner,
        standing: Standing,
        progress: Progress | None,
        say: Callable[[str], None] | None,
    ) -> None:
        self._folder, self._plan, self._learner, self._standing = folder, plan, learner, standing
        self._progress, self._say = progress or (lambda *_: None), say or (lambda _: None)
        self._board = SummaryWriter(folder / LOGS, purge_step=standing.step + 1)
        self._recent: list[Outcome] = []
        self._step_began = time.monotonic()
        self._save_due = self._step_began + SAVED_EVERY

    def begin(self, device: str, dtype: torch.dtype) -> None:
        plan, done = self._plan, self._standing.step
        parameters = sum(parameter.numel() for parameter in plan.model.parameters())
        self._say(
            f"{plan.recipe.model.architecture.title} ({parameters / 1e6:.1f}M parameters) on "
            f"{plan.batches.order.rows:,} images: {plan.steps:,} steps of {plan.recipe.batch_size} "
            f"({plan.steps / len(plan.batches):.3g} epochs) at rate {plan.rate:.2g}, "
            f"on {device} in {str(dtype).removeprefix('torch.')}."
        )
        for note in plan.notes + [f"Resuming after step {done:,}."] * (0 < done < plan.steps):
            self._say(note)
        self._progress(done, plan.steps)

    def record(self, outcome: Outcome) -> None:
        was, steps, validations = self._standing, self._plan.steps, self._plan.recipe.validations
        self._note(
            step=was.step + 1,
            seconds=was.seconds + time.monotonic() - self._step_began,
            left_out=was.left_out + outcome.left_out,
        )
        self._recent.append(outcome)
        validating = (was.step + 1) * validations // steps > was.step * validations // steps
        if validating or len(self._recent) == LOGGED_EVERY:
            losses = self._log()
            if validating:
                self._validate(losses)
        if validating or time.monotonic() > self._save_due:
            self._save_last()
        self._progress(was.step + 1, steps)
        self._step_began = time.monotonic()

    def close(self) -> None:
        self._board.close()

    def _note(self, **changes: float | None) -> None:
        self._standing = self._standing.model_copy(update=changes)

    def _log(self) -> str:
        text, audio, _, rate = map(fmean, zip(*self._recent, strict=True))
        losses = {"text": text} | ({"audio": audio} if self._plan.audio_decoder else {})
        for name, loss in losses.items():
            self._board.add_scalar(f"loss/{name}", loss, self._standing.step)
        self._board.add_scalar("rate", rate, self._standing.step)
        self._recent.clear()
        return ", ".join(f"{name} loss {loss:.3f}" for name, loss in losses.items())

    def _validate(self, losses: str) -> None:
        """The best is written before the last, which vouches for it."""
        model, step, line = self._plan.model, self._standing.step, losses
        with self._learner.autocast():
            score = self._plan.validation.score(model.eval())
        model.train()
        if score:
            self._board.add_scalar("validation/WRR", score.wrr.percent, step)
            self._board.add_scalar("validation/CRR", score.crr.percent, step)
            line += f"; validation WRR {score.wrr.percent:.1f}%, CRR {score.crr.percent:.1f}%"
        if not score or score.wrr.percent >= (self._standing.best_wrr or 0):
            self._note(best_step=step, best_wrr=score.wrr.percent if score else None)
            self._save(BEST, model.state_dict(prefix=MODEL))
        self._say(f"Step {step:,}: {line}")

    def _save_last(self) -> None:
        began = time.monotonic()
        self._board.flush()
        self._save(LAST, self._learner.state())
        self._save_due = began + max(SAVED_EVERY, (time.monotonic() - began) / SAVING_SHARE)

    def _save(self, name: str, tensors: dict[str, torch.Tensor]) -> None:
        card = self._plan.card.model_copy(update={"standing": self._standing})
        write_checkpoint(self._folder / name, card, tensors)
