"""What `make bench` runs: every feature, through each interface, at two sizes. Linux only.

Give it a quiet machine. The peer for images is timed on the Hindi and Tamil fonts that fontconfig
knows, such as those of Debian's fonts-indic and fonts-noto-core.
"""

import argparse
import tempfile
from pathlib import Path

import images
import speech
import tools
import trainer
from bench import Bench

SECTIONS = {
    "instant": tools.instant,
    "peer": images.beside_the_peer,
    "images": images.on_other_input,
    "speech": speech.speaking,
    "tools": tools.on_datasets,
    "loaders": trainer.loaders,
    "trainer": trainer.commands,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; all if none"
    )
    parser.add_argument("--peer", type=Path, help="a Python that has doctr-synth-generator")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.peer and arguments.peer.absolute())
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
