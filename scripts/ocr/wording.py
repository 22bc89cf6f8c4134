"""Makes up lines such as receipts, invoices and tables have: words, names in no language, amounts, dates and codes."""

import random
import re
import string
from pathlib import Path

TEXTS = Path(__file__).parent.parent / "classifier"
TILL_WORDS = """total subtotal sub tax vat gst sales cash change card paid payment due amount amt qty price unit
item items
description discount disc rounding adjustment net gross incl excl inclusive balance tender receipt invoice bill order
table cashier counter date time tel fax no ref reg code rate summary member points service charge thank you please come
again goods sold are not returnable refund exchange within days customer copy terminal pcs each""".split()
SYLLABLES = [start + vowel for start in [*"bcdfghjklmnprstvwyz", "", "ch", "sh", "st", "qu"] for vowel in "aaeeiou"]
CURRENCIES = ["$", "$", "$", "€", "£", "¥", "EUR", "USD", "CHF", "RM", "Rp", "Rs", "R$", "kr", "@", "x"]


class Wording:
    def __init__(self, rng: random.Random):
        self.rng = rng
        text = " ".join(path.read_text() for path in sorted(TEXTS.glob("*/*.txt")))
        self.words = [word for word in re.findall(r"\b[^\W\d_]+\b", text) if word.isascii()]

    def line(self, length: int) -> str:
        rng = self.rng
        case = rng.choice([str.upper, str.upper, str.title, str.title, str, str.lower])
        figures = rng.choice([0.1, 0.3, 0.5, 0.9])
        line = ""
        while len(line) < length:
            token = self.figure() if rng.random() < figures else case(self.word())
            line += self.punctuated(token) + " "
        return line[: length + 3].strip()

    def word(self) -> str:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.35:
            return rng.choice(self.words)
        if kind < 0.62:
            return rng.choice(TILL_WORDS)
        if kind < 0.88:
            return "".join(rng.choices(SYLLABLES, k=rng.randint(1, 3))) + rng.choice(["", "", "ng", *"nnrstlkmhxd"])
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(1, 4)))

    def digits(self, least: int, most: int) -> str:
        return "".join(self.rng.choices("0001123456789", k=self.rng.randint(least, most)))

    def amount(self) -> str:
        rng = self.rng
        whole = rng.randrange(10 ** rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7]))
        cents = rng.choice(["00", self.digits(1, 1) + "0", *[self.digits(2, 2)] * 3, self.digits(1, 3)])
        text = f"{whole:,}.{cents}" if rng.random() < 0.7 else f"{whole}.{cents}"
        if rng.random() < 0.15:
            text = text.translate(str.maketrans(".,", ",."))
        if rng.random() < 0.2:
            text = rng.choice(CURRENCIES) + text
        return rng.choices(["{}", "-{}", "({})", "{}-", "{}%", "+{}"], [80, 11, 3, 1, 4, 1])[0].format(text)

    def figure(self) -> str:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.4:
            return self.amount()
        if kind < 0.6:
            return str(rng.randrange(10 ** rng.randint(1, 3))) + rng.choice(
                [""] * 12 + ["%", "%", "x", "g", "kg", "ML"]
            )
        if kind < 0.7:
            return self.digits(4, 13)
        if kind < 0.8:
            return rng.choice("//-.::").join(self.digits(2, rng.choice([2, 2, 2, 4])) for _ in range(rng.randint(2, 3)))
        letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 3)))
        parts = [self.digits(1, 7), rng.choice([letters, letters, self.digits(2, 7)])]
        rng.shuffle(parts)
        return rng.choice(["", "", "-", "-", "/"]).join(parts)

    def punctuated(self, token: str) -> str:
        rng = self.rng
        if rng.random() < 0.68:
            return token
        forms = [
            "{}:",
            "{} :",
            "{},",
            "{}.",
            "({})",
            "{}.:",
            "{} -",
            "{} &",
            "#{}",
            "*{}",
            "{}!",
            "{} =",
            "{} @",
            "{}'s",
        ]
        weights = [10, 10, 10, 9, 7, 1, 2, 1, 1.5, 1.5, 0.7, 1, 1, 0.5]
        if rng.random() < 0.15:
            return token + rng.choice("::/-.,(@_*#") + rng.choice([self.figure(), self.word().upper(), self.word()])
        if rng.random() < 0.06:
            return rng.choice(["[{}]", "<{}>", '"{}"', "{};", "{}?", "** {}", "{} +", "{} /", "{} %"]).format(token)
        return rng.choices(forms, weights)[0].format(token)
