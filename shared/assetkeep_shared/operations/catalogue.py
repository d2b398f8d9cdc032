"""Every operation by name."""

from typing import Any

from assetkeep_shared.operations import browsing, exporting, finding, importing, organising, running
from assetkeep_shared.operations.base import Operation

OPERATIONS: dict[str, type[Operation[Any]]] = {
    declared.operation_name(): declared
    for module in (finding, browsing, exporting, organising, importing, running)
    for declared in vars(module).values()
    if isinstance(declared, type)
    and issubclass(declared, Operation)
    and declared.__module__ == module.__name__
    and declared is not organising.Edit
    # Pydantic leaves each `Operation[Result]` in the module that names it.
    and declared.__name__.isidentifier()
}
