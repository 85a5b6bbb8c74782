from typing import Annotated

import typer

from pipeline.cli import options, verdicts
from pipeline.output.tabular import Format


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The baseline: a run's id or label.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The run to judge against it.")],
    fail_if_slower: verdicts.Gate = None,
    any_path: verdicts.AnyPath = False,
    format: options.OutputFormat = Format.TABLE,
    html: verdicts.Page = None,
    db: options.Db = options.DEFAULT_DB,
) -> None:
    """Say whether run B is still right, and whether it is faster than run A.

    The verdict is `faster`, `slower`, `no-change` or `disagree`. The last always exits with 1.
    It is `incomparable` if B crashed where A did not, if no search finished in both, or for a
    `solve` and a `bench`. A label means the latest run that has it.

    Example: `pipeline compare before after --fail-if-slower 10`
    """
    import gc

    from models.database import open_store
    from pipeline.benchmarking.comparing.comparison import Comparison
    from pipeline.benchmarking.comparing.samples import load_run

    gc.disable()  # All that is loaded stays in use, and collecting would double the time.
    with open_store(db) as store:
        verdicts.vet_page(html, store)
        comparison = Comparison(*(load_run(store, run, any_path=any_path) for run in (a, b)))
    verdicts.deliver([comparison], format, html, fail_if_slower)
