import pytest

from tests.harness.library import write
from tests.harness.models import fbx, obj, png
from tests.harness.packages import zip_of


@pytest.fixture
def kit(library, tmp_path):
    """An imported pack, with a rock in two formats and a package. Assistants may write."""
    files = {
        "fbx/rock.fbx": fbx("../moss.png"),
        "obj/rock.obj": obj("rock.mtl"),
        "obj/rock.mtl": "newmtl stone\nmap_Kd ../moss.png\nmap_bump gone.png\n",
        "moss.png": png("green"),
        "notes.txt": "Mind the gap.",
        "License.txt": "License: (Creative Commons Zero, CC0)",
        "town.zip": zip_of({"wells/well.png": png("blue")}),
    }
    folder = write(tmp_path / "kit", files)
    library.add(folder)
    library.set("mcp.allow_writes", True)
    return folder
