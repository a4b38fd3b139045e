"""The language of a text that declares none, from its letters or its commonest words.

trafilatura's own detector needs NumPy, which would add 75 MB to every install for this one field.
"""

import re

# Japanese comes before Chinese, whose letters it uses too.
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]", "th": "[ก-๛]", "el": "[α-ω]"}
_COMMON_WORDS = {
    "de": "der die und das ist nicht mit den ein eine auf für sich wir",
    "en": "the and of to is that it for with you this are have we",
    "es": "el la de que y los las en del por una con para es",
    "fr": "le la les de des et est une que pour dans du pas nous",
    "id": "yang dan di dengan untuk ini itu dari tidak akan pada adalah",
    "it": "il la di che e per non una del della sono con è gli",
    "nl": "de het een en van dat niet op zijn voor met ook",
    "pt": "o de que e do da em um uma para com não os é",
    "ru": "и в не на что с это как по для но он",
    "uk": "і в не на що з це як до для але та",
    "vi": "và của là có không được trong một cho người các những",
}
_SMALLEST_SHARE = 0.1
_FEWEST_WORDS = 3


def detect_language(text: str) -> str | None:
    words = re.findall(r"[^\W\d_]+", text.lower())
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > _SMALLEST_SHARE * sum(map(len, words)):
            return language
    hits, language = max(
        (sum(map(words.count, common.split())), code) for code, common in _COMMON_WORDS.items()
    )
    return language if hits >= max(_FEWEST_WORDS, _SMALLEST_SHARE * len(words)) else None
