"""Has mypy check the names and types of the fields in each call of `Model.but`."""

from collections.abc import Callable

from mypy.nodes import ARG_NAMED_OPT
from mypy.plugin import AttributeContext, Plugin
from mypy.subtypes import find_member
from mypy.types import CallableType, Instance, Type, TypeVarType, get_proper_type


class ButPlugin(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], Type] | None:
        return _with_fields if fullname == "table.model.Model.but" else None


def _with_fields(context: AttributeContext) -> Type:
    model, call = context.type, get_proper_type(context.default_attr_type)
    if isinstance(model, TypeVarType):
        model = get_proper_type(model.upper_bound)
    if not isinstance(model, Instance) or not isinstance(call, CallableType):
        return call
    # To mypy, a pydantic model is a dataclass.
    attributes = model.type.metadata["dataclass"]["attributes"]
    names = [one["name"] for one in attributes if one["is_in_init"]]
    fields = {name: found for name in names if (found := find_member(name, model, model))}
    return call.copy_modified(
        name=f"{model.type.name}.but",
        arg_names=list(fields),
        arg_types=list(fields.values()),
        arg_kinds=[ARG_NAMED_OPT] * len(fields),
        is_ellipsis_args=False,
    )


def plugin(version: str) -> type[Plugin]:
    return ButPlugin
