from typing import Literal

from fastapi import FastAPI
from pydantic import BaseModel

from scripts.page_types import Writer, type_name


class Order(BaseModel):
    type: Literal["order"] = "order"
    count: int = 1


class Answer(BaseModel):
    again: Order
    size: tuple[int, float] | None = None
    words: list[Literal["a", "b"]]
    by_name: dict[str, bool]


def test_the_page_may_leave_out_defaults_and_is_sent_every_field():
    app = FastAPI()

    @app.post("/")
    def order(order: Order) -> Answer: ...

    types = " ".join(Writer(app.openapi()).declarations().split())
    assert 'interface Order { type: "order"; count?: number; }' in types
    assert (
        "interface Answer { again: Required<Order>; size: [number, number] | null; "
        'words: ("a" | "b")[]; by_name: Record<string, boolean>; }'
    ) in types


def test_classes_of_one_name_are_told_apart_by_their_packages():
    assert type_name("table__games__liars_dice__forms__Open") == "LiarsDiceOpen"
