from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import options, verdicts
from pipeline.errors import BadNews, CommandError
from pipeline.inputs.option_values import reading_context
from pipeline.output.tabular import Format
from pipeline.output.terminal import counted
from pipeline.workers.search_limits import DEFAULT_TIMEOUT, search_limits
from solver import Engine


def _keep_time(asked: bool) -> None:
    if asked:
        from pipeline.benchmarking.timekeeper import serve

        serve()
        raise typer.Exit


def bench(
    paths: options.Paths,
    against: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Take turns with this git revision, and compare."),
    ] = None,
    engines: Annotated[
        list[Engine] | None,
        typer.Option(
            "--engine",
            case_sensitive=False,
            help="Time only this engine. Repeat it to compare others with the first.",
        ),
    ] = None,
    repeat: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="How often to time each search.")
    ] = 5,
    label: options.Label = None,
    fail_if_slower: verdicts.Gate = None,
    any_path: verdicts.AnyPath = False,
    format: options.OutputFormat = Format.TABLE,
    html: verdicts.Page = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = None,
    puzzle: options.PuzzleHint = None,
    settings: options.Settings = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    plugins: options.Plugins = None,
    db: options.Db = options.DEFAULT_DB,
    timekeeper: Annotated[
        bool, typer.Option("--timekeeper", hidden=True, is_eager=True, callback=_keep_time)
    ] = False,
) -> None:
    """Time the solver afresh, one search at a time, and store the run.

    Each compiled engine is timed on the instances that it suits, and never gives way to another.
    With `--against`, or several engines, the runs are interleaved and end as `compare` does.

    Example: `pipeline bench benchmarks/suite --against main`
    """
    from models.database import Access, open_store
    from models.filters import Filters
    from pipeline.benchmarking import summary
    from pipeline.benchmarking.client import Parameters
    from pipeline.benchmarking.comparing.comparison import Comparison
    from pipeline.benchmarking.comparing.samples import load_run
    from pipeline.benchmarking.session import Session
    from pipeline.benchmarking.variants import assign_cases, choose_variants, worth_recording
    from pipeline.inputs.files import Finder
    from pipeline.inputs.plugins import load_rulebook
    from pipeline.run.parcels import Assignment
    from pipeline.run.reading import Reading

    if fail_if_slower is not None and against is None and len(engines or ()) < 2:
        raise CommandError(
            "--fail-if-slower needs a comparison: add --against or a second --engine"
        )
    rulebook = load_rulebook(plugins)
    reading = reading_context(rulebook.catalog, puzzle, settings)
    finder = Finder(paths, rulebook.catalog, include, exclude)
    verdicts.vet_page(html, inputs=chain((Path(file.path) for file in finder), plugins or ()))
    assignment = Assignment(finder, reading.puzzle, dict(reading.options))
    with closing(Reading(assignment, rulebook.files, timeout)) as reader:
        sources = worth_recording(reader.sources())
    instances = [source.instance for source in sources if source.instance]
    unread = len(sources) - len(instances)
    parameters = Parameters(search_limits(timeout, memory), plugins or ())
    variants = choose_variants(engines or (), against, label)
    assign_cases(variants, instances, parameters)

    with open_store(db, Access.CREATE) as store:
        verdicts.vet_page(html, store)
        run_ids = Session(store, variants, sources, parameters).run(repeat)
        first, *others = (load_run(store, id, any_path=any_path) for id in run_ids)
        if html and not others:
            verdicts.write_results_page(html, store, Filters(run=first.run.id))

    faults = [f"{counted(unread, 'source')} could not be read."] if unread else []
    if others:
        verdicts.deliver(
            [Comparison(first, other) for other in others], format, html, fail_if_slower
        )
        # An earlier revision's crash may be the very thing that was mended.
        faults += summary.faults(others if against else [first, *others], compared=True)
    else:
        if not verdicts.takes_standard_output(html):
            summary.print_summary(first, format)
        faults += summary.faults([first], compared=False)
    if faults:
        raise BadNews("\n".join(faults))
