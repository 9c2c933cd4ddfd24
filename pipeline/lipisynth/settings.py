"""What every part's settings model has in common."""

from pydantic import BaseModel, ConfigDict


class Settings(BaseModel):
    """Frozen, and a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
