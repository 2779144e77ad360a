"""The settings that every system has, and their reading from what a user types."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from contrasta.errors import ContrastaError

Count = Annotated[int, Field(ge=1)]
Rate = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, lt=1)]


@dataclass(frozen=True)
class Common:
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    language: Annotated[str, Field(pattern="^[a-z]{2,3}$")] = "es"
    """The ISO 639 code of the only language that the model will assess."""


SettingsT = TypeVar("SettingsT", bound=Common)


def configure(kind: type[SettingsT], values: Mapping[str, object]) -> SettingsT:
    defaults = {field.name: field.default for field in fields(kind)}
    if unknown := values.keys() - defaults:
        known = ", ".join(f"{name}={default}" for name, default in defaults.items())
        raise ContrastaError(f"this system has no setting '{min(unknown)}'. It has: {known}")
    try:
        return TypeAdapter(kind).validate_python(dict(values))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ContrastaError(f"{fault['loc'][0]}={fault['input']}: {fault['msg']}") from error
