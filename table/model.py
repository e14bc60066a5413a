"""The base of every value that the table stores, takes or shows."""

from collections.abc import Callable, Iterable
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    StringConstraints,
)
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, core_schema

from rules.dice import one_line
from table.limits import MAX_ID_LENGTH, MAX_NAME_LENGTH, MAX_NUMBER, MAX_SERIAL


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @property
    def but(self) -> Callable[..., Self]:
        """Makes a copy with the given fields changed. scripts/mypy_plugin.py checks the call."""
        return self._changed

    def _changed(self, **changes: object) -> Self:
        if unknown := changes.keys() - self.__pydantic_fields__.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}")
        return self.model_copy(update=changes)


class Extensible(Model):
    """A base that games extend. In OpenAPI, and so on the page, it is any of its subclasses."""

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> JsonSchemaValue:
        if subclasses := cls.__subclasses__():
            schema = core_schema.union_schema([sub.__pydantic_core_schema__ for sub in subclasses])
        return handler(schema)


def _tidy(name: str) -> str:
    if tidy := one_line(name):
        return tidy
    raise ValueError("a name cannot be blank")


def distinct_name(name: str, others: Iterable[str]) -> str:
    """The name, numbered if one of the others is the same but for case."""
    taken = {other.casefold() for other in others}
    distinct, number = name, 1
    while distinct.casefold() in taken:
        number += 1
        mark = f" ({number})"
        distinct = name[: MAX_NAME_LENGTH - len(mark)].rstrip() + mark
    return distinct


Name = Annotated[
    str, StringConstraints(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_tidy)
]
Token = Annotated[str, StringConstraints(min_length=1, max_length=MAX_ID_LENGTH)]
DieId = Annotated[str, StringConstraints(min_length=1, max_length=2 * MAX_ID_LENGTH)]
Serial = Annotated[int, Field(ge=0, le=MAX_SERIAL)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
