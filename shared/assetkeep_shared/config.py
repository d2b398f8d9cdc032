"""The settings, with their defaults. config.example.toml explains each."""

from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field

from assetkeep_shared.operations.base import Model


class Section(Model):
    model_config = ConfigDict(extra="forbid", frozen=True)


class McpSettings(Section):
    enabled: bool = False
    # Through its spelling, or else `true` would be read as port 1.
    port: Annotated[int, BeforeValidator(str)] = Field(47823, ge=1, le=65535)
    allow_writes: bool = False
    import_without_asking: bool = False

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/mcp"


class SearchSettings(Section):
    semantic: bool = True
    semantic_model_folder: str = ""
    appearance: bool = False
    appearance_model_folder: str = ""


class Settings(Section):
    mcp: McpSettings = Field(default_factory=McpSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
