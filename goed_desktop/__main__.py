import sys

from goed_desktop.cli import main

if __name__ == "__main__":
    sys.exit(main())
