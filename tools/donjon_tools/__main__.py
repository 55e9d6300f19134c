"""`python -m donjon_tools` is the `donjon` command."""

import sys

from donjon_tools.commands import main

if __name__ == "__main__":
    sys.exit(main())
