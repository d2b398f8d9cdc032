"""`python -m assetkeep_daemon` runs the daemon; `python -m assetkeep_daemon restore [FILE]` restores."""

import gc
import os
import sys

# Nothing here multiplies large matrices, and each BLAS thread costs memory and start-up time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Starting makes many objects and no garbage. The daemon turns collection on once it runs.
gc.disable()

from assetkeep_daemon.process import main  # noqa: E402

sys.exit(main(sys.argv[1:]))
