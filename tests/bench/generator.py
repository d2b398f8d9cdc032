"""Folders that look like a game developer's library, and what people would search them for."""

import functools
import io
import itertools
import json
import os
import random
import re
import struct
import unicodedata
import wave
from pathlib import Path
from pydoc_data.topics import topics

from PIL import Image

THINGS = """
wall floor door rock tree window roof barrel crate sword grass table chair button stairs fence chest pillar
bush bridge road tile torch shield bottle box coin key house tower flower arrow lamp sign platform gate bed
shelf book cliff car gun axe bow helmet potion gem pipe ladder cart tent boat ship cloud water sand snow ice
lava mushroom log stump cactus bench candle banner skull bone statue well anvil hammer spear dagger staff
armor boots ring scroll map bag bucket plate bowl cup pot pan oven sink sofa desk monitor keyboard phone
radio clock mirror carpet curtain pillow truck bus train tank plane rocket engine wheel tire cone barrier
hydrant mailbox bin zombie skeleton knight wizard archer goblin orc dragon slime spider wolf bear horse cow
sheep pig chicken fish bird cat dog rat bat snake frog robot drone alien soldier pirate ninja farmer king
apple bread cheese meat carrot pumpkin corn wheat cake pizza burger pistol rifle shotgun grenade bullet
laser bomb cannon turret missile panel slider cursor heart star flag trophy lock lever spike trap portal
crystal altar coffin grave lantern campfire fountain arch column beam plank brick chimney balcony awning
rope chain net anchor sail mast dock crane container pallet generator antenna satellite console vent cable
battery locker fridge stove toilet shower piano guitar drum bell leaf branch vine moss fern reed palm pine
oak birch willow boulder pebble mountain island cave river waterfall
""".split()  # noqa: SIM905
QUALITIES = """
small large wood stone metal broken old tall red blue green corner round dark long short open closed gold
iron square wide narrow double half yellow white black grey brown rusty mossy damaged decorated straight
curved heavy light medium tiny huge empty full inner outer top bottom left right frozen burnt ancient modern
magic royal simple fancy hanging stacked flat thin thick dirty clean wet dry painted cracked steel bronze
silver
""".split()  # noqa: SIM905
ACTIONS = """
hit impact open close break drop step slide creak click swing fall land jump shoot reload explode burn
splash pickup loop rattle scrape whoosh crash growl roar hum beep ring
""".split()  # noqa: SIM905
THEMES = """
dungeon medieval nature city space western pirate farm desert winter forest castle village racing graveyard
kitchen office factory jungle ocean horror fantasy cyberpunk survival arcade temple harbour swamp
""".split()  # noqa: SIM905
SECTIONS = """
Props Environment Characters Weapons Buildings Items Vehicles Furniture Effects Terrain Food Interior
Exterior Modular Decor
""".split()  # noqa: SIM905
LICENCES = (
    "License: Creative Commons Zero, CC0\nhttp://creativecommons.org/publicdomain/zero/1.0/\n",
    "Licensed under Creative Commons Attribution 4.0 (CC BY 4.0)\nhttps://creativecommons.org/licenses/by/4.0/\n",
)
# How often a pack is of each kind, and the files that each of its things comes as.
LAYOUTS = (
    (3, ("Models/GLB format/{}/{}.glb", "Models/OBJ format/{}/{}.obj", "Models/OBJ format/{}/{}.mtl",
         "Models/STL format/{}/{}.stl", "Previews/{}/{}.png")),
    (2, ("glb/{}/{}.glb", "obj/{}/{}.obj", "stl/{}/{}.stl")),
    (1, ("Meshes/{}/{}.glb",)),
    (3, ("PNG/Default/{}/{}.png", "PNG/Double/{}/{}.png")),
    (2, ("Sprites/{}/{}.png",)),
    (1, ("Textures/{}/{}_albedo.jpg", "Textures/{}/{}_normal.png", "Textures/{}/{}_roughness.jpg")),
    (3, ("Audio/{}/{}.wav",)),
)  # fmt: skip
STYLES = (
    "_".join,
    "-".join,
    lambda words: "".join(map(str.title, words)),
    lambda words: "SM_" + "_".join(map(str.title, words)),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
    lambda words: " ".join(map(str.title, words)),
)
COLOURS = ("firebrick", "forestgreen", "royalblue", "gold", "saddlebrown", "grey", "purple", "white")
# NTFS allows a file 1,023 links.
LINKS_TO_A_FILE = 1000


def generate(folder, count, seed):
    """Writes exactly `count` files. Most are hard links, so that a million fit on any disk."""
    chance, originals, made = random.Random(seed), {}, set()
    for path in paths(count, seed):
        target = os.path.join(folder, path)
        if (parent := os.path.dirname(target)) not in made:
            os.makedirs(parent, exist_ok=True)
            made.add(parent)
        kind = (path.rpartition(".")[2], chance.randrange(len(COLOURS)))
        original, links = originals.get(kind, (None, LINKS_TO_A_FILE))
        if links < LINKS_TO_A_FILE:
            os.link(original, target)
            originals[kind] = (original, links + 1)
        else:
            Path(target).write_bytes(_content(*kind))
            originals[kind] = (target, 1)


def paths(count, seed):
    """Relative, with forward slashes, and a pack at a time."""
    chance = random.Random(seed)
    packs = (_pack(chance, number) for number in itertools.count(1))
    return list(itertools.islice(itertools.chain.from_iterable(packs), count))


def queries(seed, count):
    """Distinct ones: a single word, a few words, a plural, a typo, or a sentence."""
    chance, found = random.Random(f"queries {seed}"), {}
    while len(found) < count:
        thing, quality = _thing(chance), _skewed(chance, QUALITIES)
        forms = {
            thing: 30,
            f"{quality} {thing}": 25,
            f"{chance.choice(THEMES)} {thing}": 8,
            f"{thing} {chance.choice(ACTIONS)} sound": 7,
            thing.removesuffix("s") + "s": 8,
            _mistyped(chance, thing): 10,
            f"{quality} {_mistyped(chance, thing)}": 5,
            f"a {quality} {thing} for my {chance.choice(THEMES)} level": 7,
        }
        found[chance.choices(list(forms), list(forms.values()))[0]] = None
    return list(found)


@functools.cache
def vocabulary():
    """Commonest first. The long tail is real words that come with Python: Unicode names and its manual."""
    points = itertools.chain(range(0x1F300, 0x1FB00), range(0x2190, 0x3400), range(0x1D000, 0x1D250))
    names = " ".join(unicodedata.name(chr(point), "") for point in points)
    rare = " ".join(unicodedata.name(chr(point), "") for point in range(0x1F300))
    tail = re.findall(r"\b[a-z]{4,12}\b", " ".join([names, *topics.values(), rare]).lower())
    return list(dict.fromkeys(THINGS + tail))


def _skewed(chance, words):
    """Zipf's law, with a flattened head."""
    return words[int(8 * (len(words) / 8 + 1) ** chance.random()) - 8]


def _thing(chance):
    return _skewed(chance, vocabulary() if chance.random() < 0.5 else THINGS)


def _mistyped(chance, word):
    at = chance.randrange(1, len(word) - 1)
    dropped, doubled = word[:at] + word[at + 1 :], word[: at + 1] + word[at:]
    return chance.choice((dropped, doubled, word[:at] + word[at + 1] + word[at] + word[at + 2 :]))


def _pack(chance, number):
    title = (
        f"{chance.choice(THEMES).title()} {_thing(chance).title()} {chance.choice(('Kit', 'Pack'))} {number}"
    )
    top = f"{vocabulary()[400 + chance.randrange(60)].title()} Studio/{title}"
    layout = chance.choices([files for _, files in LAYOUTS], [weight for weight, _ in LAYOUTS])[0]
    style, sections = chance.choice(STYLES), chance.sample(SECTIONS, chance.randint(1, 5))
    yield from (f"{top}/License.txt", f"{top}/Preview.png")
    stems = {}
    for _ in range(min(int(chance.lognormvariate(3.8, 0.9)) + 3, 1500)):
        section = chance.choice(sections)
        for words in _series(chance, sounds="Audio" in layout[0]):
            stems.setdefault(style(words).lower(), (section, style(words)))
    for pattern in layout:
        yield from (f"{top}/{pattern.format(*place)}" for place in sorted(stems.values()))


def _series(chance, sounds):
    """One thing, as a pack has it: alone, or numbered, or lettered."""
    words = [_thing(chance)]
    if chance.random() < 0.2:
        words.append(_thing(chance))
    if sounds:
        words.append(_skewed(chance, ACTIONS))
    words += [_skewed(chance, QUALITIES) for _ in range(chance.choice((0, 0, 1, 1, 1, 2)))]
    size = chance.choice((1, 1, 1, 2, 3, 4, 5, 8))
    marks = chance.choice(("abcdefgh", [f"{number:02}" for number in range(1, 9)]))
    return [[*words, mark] for mark in marks[:size]] if size > 1 else [words]


@functools.cache
def _content(extension, variety):
    corners = [(0, 0, 0), (1, 0, 0), (0, 1 + variety, 0), (0, 0, 1)]
    faces = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    triangles = [struct.pack("<9f", *(n for corner in face for n in corners[corner])) for face in faces]
    file = io.BytesIO()
    if extension in ("png", "jpg"):
        picture = Image.new("RGB", (16 << variety % 3,) * 2, COLOURS[variety])
        picture.paste("black", (2, 2, 6 + variety, 6))
        picture.save(file, "PNG" if extension == "png" else "JPEG")
    elif extension == "wav":
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(range(0, 256, 8)) * 10 * (1 + variety))
    elif extension == "glb":
        file.write(_glb(b"".join(triangles), top=1 + variety))
    elif extension == "stl":
        file.write(
            struct.pack("<80xI", len(faces)) + b"".join(bytes(12) + one + bytes(2) for one in triangles)
        )
    elif extension == "obj":
        lines = [f"v {x} {y} {z}" for x, y, z in corners] + [
            f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces
        ]
        file.write("\n".join(lines).encode())
    else:
        file.write(
            ("newmtl paint\nKd 0.6 0.4 0.2\n" if extension == "mtl" else LICENCES[variety % 2]).encode()
        )
    return file.getvalue()


def _glb(positions, top):
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(positions) // 12, "type": "VEC3"}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor | {"min": [0, 0, 0], "max": [1, top, 1]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(positions)}],
        "buffers": [{"byteLength": len(positions)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(positions), b"BIN")
        + positions
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
