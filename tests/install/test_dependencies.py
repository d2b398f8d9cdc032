import ast
import re
import sys
import tomllib
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[2]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
DECLARED = [Requirement(line) for line in PROJECT["dependencies"]]
# Modules that come as part of a declared package, or that only one system installs.
PROVIDED_BY = {
    "AppKit": "pystray",
    "PyObjCTools": "pystray",
    "pydantic_core": "pydantic",
    "dbus_fast": "dbus-fast",
}


def imported_modules():
    for source in CHECKOUT.glob("*/assetkeep_*/**/*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def installed_for(requirements, extras=()):
    for wanted in requirements:
        if not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield (package := distribution(wanted.name))
            yield from installed_for(map(Requirement, package.requires or ()), wanted.extras)


def licences_of(package):
    """Those on offer. The old free-text field may hold pages, with the terms of bundled parts too."""
    classifiers = [
        line for line in package.metadata.get_all("Classifier", ()) if line.startswith("License ::")
    ]
    stated = package.metadata.get("License-Expression") or package.metadata.get("License", "").split("\n")[0]
    return stated.split(" OR ") if stated else classifiers


def test_what_is_declared_is_what_is_imported():
    providers = packages_distributions() | {module: [name] for module, name in PROVIDED_BY.items()}
    outside = {name for name in imported_modules() if not name.startswith("assetkeep_")}
    imported = {providers.get(module, [module])[0] for module in outside - sys.stdlib_module_names}
    assert set(map(canonicalize_name, imported)) == {canonicalize_name(each.name) for each in DECLARED}


def test_nothing_is_offered_under_the_gpl_alone():
    gpl = re.compile(r"\bA?GPL|GNU (Affero )?General")
    offers = {package.name: licences_of(package) for package in installed_for(DECLARED)}
    assert not [name for name, licences in offers.items() if licences and all(map(gpl.search, licences))]
