"""What `plot --x`, `--by` and `--y` ask for."""

from dataclasses import dataclass

from ..row import AMOUNT_AXES, NAME_AXES

GPU = "gpu"
FIGURE_AXES = (*NAME_AXES, *AMOUNT_AXES, GPU)
RATE, LATENCY = "rate", "latency"


@dataclass(frozen=True)
class Request:
    x: str
    by: tuple[str, ...]
    y: str

    @property
    def name(self) -> str:
        return "-".join([self.y, "against", self.x, *(["by", *self.by] if self.by else [])])
