"""Draw docs/samples.png with default settings. The words are chosen, as the bundled lists are unscreened."""

import tempfile
from pathlib import Path

import simplejpeg

import lipisynth
from lipisynth.report.sheet import contact_sheet

WORDS = {
    "hi": "बाज़ार दवाखाना प्रवेश मिठाई विद्यालय ₹250",
    "bn": "দোকান মিষ্টি রাস্তা বিদ্যালয় প্রবেশ",
    "gu": "દુકાન બજાર પ્રવેશ સ્ટેશન મીઠાઈ",
    "ta": "கடை நூலகம் சாலை உணவகம்",
    "te": "దుకాణం పాఠశాల స్వాగతం వీధి",
    "ml": "കട സ്വാഗതം വഴി ആശുപത്രി",
    "en": "BAKERY open 24/7 EXIT",
}

pictures = []
for lang, words in WORDS.items():
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "words.txt")
        corpus.write_text("\n".join(words.split()), "utf-8")
        dataset = lipisynth.generate_images(
            lang=lang, corpus=corpus, count=len(words.split()), splits="1,0,0", out=Path(scratch, "out")
        )
        pictures += [(simplejpeg.decode_jpeg(row["image"]["bytes"]), row["text"]) for row in dataset.rows()]
(Path(__file__).parents[1] / "docs/samples.png").write_bytes(contact_sheet(pictures))
