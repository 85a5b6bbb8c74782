import os

from tests.support import ROOT

RUSH_HOUR = ROOT / "examples" / "rush_hour.py"
BOARDS = ROOT / "examples" / "boards"


def install_plugin(site, target, files):
    """Lay a package out as pip would, in a folder to put on the import path."""
    files = files | {
        "mine-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: mine\nVersion: 1\n",
        "mine-1.dist-info/entry_points.txt": f"[pipeline.puzzles]\nmine = {target}\n",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    return site


def importing(folder):
    """The environment of a process that finds this folder's modules first."""
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
