"""`python -m contrasta`."""

import sys

from contrasta.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
