"""Programs give their directions, and say "no solution", in Portuguese.

For another language, change the table.
"""

from __future__ import annotations

import re
import unicodedata

# Each pattern is written without accents, and matches whole words.
WORDS = {
    "(para )?(a )?esquerda": "left",
    "(para )?(a )?direita": "right",
    "(para )?a?cima": "up",
    "(para )?a?baixo": "down",
    "(sem|nenhuma|nao (ha|tem|existe|possui)) solucao": "no solution",
    "solucao nao (foi )?encontrada|insoluvel|impossivel de resolver": "no solution",
    # A program that failed or gave up must not earn the point for "no solution".
    "erro": "error",
    "tempo esgotado": "timeout",
    "limite (\\w+ ){0,3}(atingido|excedido)": "limit reached",
}


def translate(output: str) -> str:
    letters = unicodedata.normalize("NFD", output)
    text = "".join(it for it in letters if not unicodedata.combining(it))
    for words, english in WORDS.items():
        text = re.sub(rf"(?i)(?<![a-z])({words})(?![a-z])", english, text)
    return text
