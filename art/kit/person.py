"""What a person looks like, apart from pose and mood."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Person:
    skin: str
    hair_style: str
    hair: str
    top: str
    trousers: str
    cut: str = "sweater"  # Or tee, stripes, jacket, collar, apron, dress.
    build: float = 1
    head_size: float = 1.18
    older: bool = False
    glasses: bool = False
    beard: bool = False
    earrings: bool = False

    def wearing(self, top: str, cut: str = "", trousers: str = "") -> "Person":
        return replace(self, top=top, cut=cut or self.cut, trousers=trousers or self.trousers)
