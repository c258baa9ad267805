"""Make the recordings again, and count the rows that differ from the stored ones."""

import argparse
import sys
from pathlib import Path
from subprocess import CalledProcessError

from . import sources, store


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.recorder", description=__doc__)
    parser.add_argument(
        "sources", nargs="+", choices=sources.SOURCES, metavar="SOURCE", help="%(choices)s"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="also write the new recordings under DIR"
    )
    parser.add_argument("--add", default="", metavar="OPS", help="new ops: a comma list, or all")
    parser.add_argument("--release", metavar="VERSION", help="make the recordings of NAME@VERSION")
    parser.add_argument("--backend", metavar="NAME", help="only this one of a source's backends")
    return parser.parse_args()


def report(source, backend, arguments):
    """Record one backend, print what changed, and return the exit status."""
    name = f"{backend}@{arguments.release}" if arguments.release else backend
    try:
        version, recorded = sources.record(source, backend, name, arguments.add.split(","))
    except (ImportError, OSError, CalledProcessError) as error:
        print(f"{name}: cannot record here: {error}", file=sys.stderr)
        return 2
    print(f"{name} ({version})")
    rows = differing = 0
    for recording, results in recorded:
        if recording.results is None:
            count = results.size
            print(f"  {recording.path}: all {count} rows are new")
        elif count := store.differing_rows(recording.results, results).sum():
            print(f"  {recording.path}: {count} of {results.size} rows differ")
        if arguments.out:
            store.save(arguments.out, recording.path, name, results)
        rows += results.size
        differing += count
    print(f"  {differing} of {rows} rows differ in {len(recorded)} files", flush=True)
    return 1 if differing else 0


def main():
    arguments = parse_arguments()
    return max(
        report(source, backend, arguments)
        for source in arguments.sources
        for backend in sources.SOURCES[source].backends
        if arguments.backend in (None, backend)
    )


if __name__ == "__main__":
    sys.exit(main())
