"""`python -m graphengine`."""

import sys

from graphengine.interfaces.cli import main

sys.exit(main())
