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
    return parser.parse_args()


def report(source, backend, out):
    """Record one backend, print what changed, and return the exit status."""
    try:
        version, recorded = sources.record(source, backend)
    except (ImportError, OSError, CalledProcessError) as error:
        print(f"{backend}: cannot record here: {error}", file=sys.stderr)
        return 2
    print(f"{backend} ({version})")
    rows = differing = 0
    for recording, results in recorded:
        if recording.results is None:
            count = results.size
            print(f"  {recording.path}: all {count} rows are new")
        elif count := store.differing_rows(recording.results, results).sum():
            print(f"  {recording.path}: {count} of {results.size} rows differ")
        if out:
            store.save(out, recording.path, backend, results)
        rows += results.size
        differing += count
    print(f"  {differing} of {rows} rows differ in {len(recorded)} files", flush=True)
    return 1 if differing else 0


def main():
    arguments = parse_arguments()
    return max(
        report(source, backend, arguments.out)
        for source in arguments.sources
        for backend in sources.SOURCES[source].backends
    )


if __name__ == "__main__":
    sys.exit(main())
