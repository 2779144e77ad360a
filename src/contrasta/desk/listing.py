"""What the lists of items, narratives and fact-checks share: their pages, and days to filter by."""

import math
import re
from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field
from pydantic_core import PydanticKnownError


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(25, ge=1, le=200, description="Rows in a page.")


class Listing(BaseModel):
    total: int = Field(description="Rows in all pages.")
    page: int
    size: int

    @property
    def last_page(self) -> int:
        return max(1, math.ceil(self.total / self.size))


def _no_timestamp(value: object) -> object:
    """Pydantic would take a bare number for seconds since 1970."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
        raise PydanticKnownError("date_type")
    return value


Day = Annotated[date, BeforeValidator(_no_timestamp)]
