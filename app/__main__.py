import sys

from biodraft.cli import main

sys.exit(main())
