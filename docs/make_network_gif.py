"""Draw the README's animation again: python docs/make_network_gif.py"""

from pathlib import Path

from eps_core.base.jobs import finish
from eps_core.equivalence.replay.playback import participant_playback
from eps_core.equivalence.results.notable import notable_participants
from eps_core.equivalence.results.simulation import simulate
from eps_core.export.animation import storyboard, write_gif
from eps_core.files.experiment.examples import load_example

experiment = load_example("fig2a")
typical = notable_participants(finish(simulate(experiment)).groups[0])["typical"]
playback = participant_playback(experiment, typical)
path = Path(__file__).parent / "images" / "network.gif"
finish(write_gif(playback, path, shots=storyboard(playback.timeline, most=60)))
print(f"Saved {path}: {path.stat().st_size / 1e6:.2f} MB")
