"""Running some of one group's participants through the kernel."""

from dataclasses import dataclass, field

import numpy as np

from eps_core.base import limits
from eps_core.equivalence.design.experiment import Experiment
from eps_core.equivalence.engine import buffers
from eps_core.equivalence.engine.kernels import layout
from eps_core.equivalence.engine.kernels.layout import Array, Log, Tally, Trials
from eps_core.equivalence.engine.kernels.phases import simulate_chunk
from eps_core.equivalence.engine.protocol import Protocol, compile_protocol
from eps_core.equivalence.engine.rows import draw_ranges, model_rows, stream_key

_CHUNK_SECONDS = 0.05
_CHUNK_BYTES = 8_000_000
_USUAL_BLOCKS = 5
_DIRECT_SECONDS, _LINK_SECONDS = 2e-8, 2e-10  # for a trial, and for each possible link to derive it


@dataclass(frozen=True, eq=False)
class Cohort:
    """One group of a valid experiment, ready to run. Participants count from 0."""

    experiment: Experiment
    group: int
    protocol: Protocol
    stop: Array = field(default_factory=buffers.new_flag)

    @classmethod
    def of(cls, experiment: Experiment, group: int) -> "Cohort":
        return cls(experiment, group, compile_protocol(experiment, group))

    def abort(self) -> None:
        """Make running chunks return at once, unfinished."""
        self.stop[0] = 1

    def drawn(self, participants: range) -> dict[str, Array]:
        settings = self.experiment.settings(self.group)
        return draw_ranges(settings, self.experiment.seed, self.group, participants)

    def chunks(self, threads: int = 1, bytes_each: int = 0) -> list[range]:
        """The participants in runs of about equal work, enough to keep every thread busy."""
        protocol, total = self.protocol, self.experiment.participants
        fitting = _CHUNK_BYTES // (8 * protocol.columns + bytes_each)
        size = max(1, min(int(_CHUNK_SECONDS / self._seconds_each(_USUAL_BLOCKS)), fitting))
        count = min(total, -(-total // (size * threads)) * threads)
        return [range(total * at // count, total * (at + 1) // count) for at in range(count)]

    def is_brief(self, participants: range) -> bool:
        """Whether these take only a moment, even if every phase runs to its cap."""
        visits = max(self.protocol.visits)
        return len(participants) * visits * self._seconds_each(limits.BLOCKS) < _CHUNK_SECONDS

    def _seconds_each(self, blocks_to_mastery: int) -> float:
        """A rough cost of one participant. It only sizes chunks, so results never depend on it."""
        derived = _DIRECT_SECONDS + _LINK_SECONDS * len(self.protocol.clips) ** 2
        seconds = derived * (1 + len(self.protocol.probes.rows))
        for phase in self.protocol.phases:
            fixed = phase.type != "train" or phase.rule == "blocks"
            blocks = phase.blocks if fixed else min(phase.max_blocks, blocks_to_mastery)
            taught = phase.type == "train" and phase.feedback == 1
            seconds += blocks * phase.block_size * (_DIRECT_SECONDS if taught else derived)
        return seconds

    def run(
        self,
        participants: range,
        log: Log | None = None,
        photo_phase: int = -1,
        more_probes: Trials | None = None,
    ) -> Tally:
        """`more_probes`, which must begin with the protocol's own, are summed in `probe_sums`."""
        protocol, count = self.protocol, len(participants)
        plan, clips = protocol.plan, protocol.clips
        probes = protocol.probes if more_probes is None else more_probes
        photos = count if photo_phase >= 0 else 0
        tally = Tally(
            people=np.zeros(count, layout.PERSON),
            measures=np.full((count, protocol.columns), np.nan),
            curves=np.zeros((plan.phases["end_curve"][-1], 3), np.int64),
            choices=np.zeros((len(plan.cells), clips.classes), np.int64),
            networks=np.full((photos, len(clips), len(clips)), np.nan),
            probe_sums=np.zeros(0 if more_probes is None else len(probes.rows)),
            rows=np.empty(len(plan.row_types), layout.ROW),
            visits=np.empty(len(plan.phases), layout.VISITS),
            order=np.zeros(protocol.block_room + clips.classes, np.uint32),
        )
        settings = {**self.experiment.settings(self.group), **self.drawn(participants)}
        simulate_chunk(
            plan,
            model_rows(settings, count),
            stream_key(self.experiment.seed, self.group),
            participants.start,
            buffers.new_memory(clips, self.stop),
            buffers.new_work(clips),
            buffers.new_trials(protocol.block_room, protocol.width),
            Trials(probes.rows.copy(), probes.shown, np.empty_like(probes.chances)),
            tally,
            log or buffers.new_log(0, protocol.width),
            photo_phase,
        )
        return tally
