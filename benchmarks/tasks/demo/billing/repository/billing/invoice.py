"""An invoice and its lines. Amounts are in cents."""


class Invoice:
    def __init__(self, vat: int) -> None:
        self.vat = vat
        self.lines: dict[str, int] = {}
        self.net = 0

    def add(self, item: str, cents: int) -> None:
        if cents:
            self.lines[item] = cents
            self.net += cents

    def total(self) -> int:
        return self.net + self.net * self.vat // 100
