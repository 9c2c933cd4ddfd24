"""Numbers as signs have them."""

from random import Random

# `N` is a digit from 1 to 9 and `#` any digit; `A` is a capital letter.
PLAIN = ("#", "N#", "N#", "##", "N##", "N##", "N###", "19##", "20##", "N####", "N#####")
PHONES = ("N#########", "N####-#####", "0N##-#######", "+91-N#########", "N##-####", "N##.###.####")
PRICES = ("₹N#", "₹N##", "₹N##/-", "N##/-", "₹N,###", "N#.##", "N#%", "N#%")
OTHERS = ("N#/N#", "N:##", "##.##.##", "N-N#", "N.#", "N#x#")
IN_LATIN = ("$N#", "$N.##", "£N#", "Rs.N##", "AN", "AN#", "N#A", "A-N#", "AA##", "N#th", "N#km", "Nam", "Npm")


def number(digits: str, latin: bool, rng: Random) -> str:
    """`digits` are the script's ten; `latin` allows Latin letters and other currencies."""
    kinds = (PLAIN, PLAIN, PLAIN, PLAIN, PHONES, PRICES, OTHERS, *([IN_LATIN] * latin))
    pattern = rng.choice(rng.choice(kinds)).replace("x", "x" if latin else "×")
    choices = {"#": digits, "N": digits[1:], "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    return "".join(
        rng.choice(choices[c]) if c in choices else digits[int(c)] if c.isdigit() else c for c in pattern
    )
