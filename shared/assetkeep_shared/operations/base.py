"""What an operation is: a request model, the type of its result, and a docstring."""

import enum
import re
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

MAX_IDS = 20_000

_PLAINER = {
    "extra_forbidden": "there is no such argument",
    "missing": "this is required",
    "bool_parsing": "give true or false",
    "int_parsing": "give an integer",
    "too_short": "give at least one",
    "string_too_short": "this may not be empty",
    "string_unicode": "this is not UTF-8; for a file or folder, give the folder above it",
}

Id = Annotated[int, Field(ge=1, le=2**53)]
Ids = Annotated[list[Id], Field(max_length=MAX_IDS)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Prose = Annotated[str, StringConstraints(max_length=4000)]
Offset = Annotated[int, Field(ge=0, le=2**31, description="How many items to skip.")]
Limit = Annotated[int, Field(ge=1, le=200, description="Page size.")]


class Model(BaseModel):
    # Schemas are built on first use, so that a command pays only for the operations that it sends.
    model_config = ConfigDict(
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


def unless_empty(default: object = None) -> Any:
    """A result field that is left out of the JSON while it has nothing to say."""
    return Field(default, exclude_if=lambda value: not value)


class Access(enum.Enum):
    """Who may ask for an operation. The user may ask for any."""

    READ = "an assistant"
    ACT = "an assistant, though it has effects outside the library"
    WRITE = "an assistant while write tools are on"
    USER = "the user alone"


Result = TypeVar("Result", bound=Model, covariant=True)


class Operation(Model, Generic[Result]):
    """The docstring of a subclass that assistants may call is its MCP tool description."""

    # A filter that is silently ignored gives a wrong answer.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    access: ClassVar[Access] = Access.USER

    @classmethod
    def operation_name(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def result_type(cls) -> type[Result]:
        arguments = (vars(base).get("__pydantic_generic_metadata__", {}).get("args") for base in cls.__mro__)
        result: type[Result] = next(found[0] for found in arguments if found)
        return result


class Done(Model):
    """The result of an operation that has nothing to report."""


def remedy(mistake: ErrorDetails) -> str:
    return _PLAINER.get(mistake["type"]) or mistake["msg"].replace("Input should be", "it must be")


def explain(error: ValidationError) -> str:
    """The first few mistakes in a request, as one sentence."""
    mistakes = [
        f"{'.'.join(map(str, found['loc'])) or 'arguments'}: {remedy(found)}" for found in error.errors()[:4]
    ]
    return "; ".join(mistakes).rstrip(".") + "."
