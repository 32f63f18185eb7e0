"""`hoptick` and `python -m hoptick`."""

import sys


def main() -> None:
    try:
        from hoptick import cli
    except KeyboardInterrupt:  # the imports take long enough for a Ctrl-C to land in them
        sys.exit(130)
    cli.main()


if __name__ == "__main__":
    main()
