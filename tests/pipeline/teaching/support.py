from pipeline.inputs.plugins import load_rulebook
from pipeline.teaching.marker import Marker
from pipeline.workers.runner import Runner
from solver import Limits
from solver.puzzles import BUILT_IN
from solver.reading import Context


def mark_class(submissions, handouts=None):
    with Runner(load_rulebook(), Context(BUILT_IN), Limits()) as runner:
        return Marker(runner).mark_class(submissions, handouts)
