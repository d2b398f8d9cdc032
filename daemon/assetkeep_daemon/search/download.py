"""Fetches a model from the hub, in a process of its own that can be ended and leaves no memory behind.

Arguments: the repository, the folder, and the files. Each line of output is progress, or at last a failure.
"""

import os
import sys
from typing import Any


def main(repository: str, folder: str, *files: str) -> int:
    os.environ.update(
        HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1", HF_HOME=os.path.join(folder, ".cache")
    )
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Progress(tqdm):  # type: ignore[misc]
        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 5e6:
                print(f"{self.n / self.total:.0%} of {self.total / 1e6:.0f} MB", flush=True)

    try:
        # With no network this fails at once, where a download would keep trying for half a minute.
        get_hf_file_metadata(hf_hub_url(repository, files[0]), token=False)
        for name in files:
            hf_hub_download(repository, name, local_dir=folder, token=False, tqdm_class=Progress)
    except Exception as error:
        cause = error.__cause__ or error
        print(ascii(str(cause).partition("\n")[0] or type(cause).__name__)[1:-1])
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
