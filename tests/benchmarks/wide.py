"""Every feature at 10, 1,000 and 10,000 entities, then start-up, then the promised bounds.

Times are process CPU time. The exit status is 1 if a bound is missed or a cost outgrows its work.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import builds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        help="only the features whose names hold one of these, or: tools, start-up, bounds",
    )
    parser.add_argument("--compiled", action="store_true", help="use the compiled physics step")
    options = parser.parse_args()
    builds.use_kernel(builds.compiled_kernel() if options.compiled else None)
    from wide_table import print_tables  # it imports hoptick, which must come after that choice

    print(f"The physics step is {'compiled' if options.compiled else 'not compiled'}.")
    with tempfile.TemporaryDirectory() as folder:
        missed = print_tables(options.words, Path(folder))
    print(f"\nMissed: {'; '.join(missed)}" if missed else "\nNothing was missed.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
