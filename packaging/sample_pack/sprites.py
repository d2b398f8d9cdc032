"""Pixel art, 16 pixels a side. A letter is a colour, and the outline is added around the shape."""

from PIL import Image, ImageFilter

_OUTLINE = (44, 30, 56, 255)
_COLOURS = {
    "w": (255, 250, 236),
    "k": (44, 30, 56),
    "r": (238, 72, 84),
    "R": (172, 40, 76),
    "y": (255, 208, 72),
    "Y": (214, 138, 44),
    "g": (120, 208, 96),
    "G": (52, 148, 88),
    "b": (104, 204, 250),
    "B": (56, 124, 212),
}

SPRITES = {
    "heart": """
        ..rrr....rrr..
        .rrrrr..rrrrr.
        rrwwrrrrrrrrrR
        rrwrrrrrrrrrrR
        rrrrrrrrrrrrrR
        rrrrrrrrrrrrRR
        .rrrrrrrrrrRR.
        ..rrrrrrrrRR..
        ...rrrrrrRR...
        ....rrrrRR....
        .....rrRR.....
        ......RR......
    """,
    "coin": """
        ....yyyy....
        ..yywwyyyy..
        .ywwyyyyyyY.
        .ywyyYYyyyY.
        ywyyYyywyyyY
        ywyyYyywyyyY
        yyyyYyywyyyY
        yyyyYyywyyYY
        .yyyywwyyyY.
        .yyyyyyyYYY.
        ..YYyyYYYY..
        ....YYYY....
    """,
    "key": """
        .wwyy.........
        wyYYyy........
        wY..yywwwyyyyy
        yY..yYYYYyYYyY
        yyyyyY...y..yY
        .YYYY....Y..YY
    """,
    "gem": """
        ...wwbbbbbB...
        ..wwbwbbBbbB..
        .wbbwbbbbBbbB.
        wwwwwwwwwbbbbB
        bbbBbbbbbbBBBB
        .bbbBbbbbBBBB.
        ..bbBbbbbBBB..
        ...bbBbbBBB...
        ....bBbbBB....
        .....bbBB.....
        ......bB......
    """,
    "slime": """
        .....gggg.....
        ...gggggggg...
        ..gwwgggggggG.
        .ggwggggggggG.
        .gggkggggkggG.
        ggggkggggkgggG
        ggggggggggggGG
        ggggggkkggggGG
        GgggggggggGGGG
        .GGGGGGGGGGGG.
    """,
}


def drawn(name: str) -> Image.Image:
    rows = SPRITES[name].split()
    shape = Image.new("RGBA", (16, 16))
    left, top = (16 - len(rows[0])) // 2, (16 - len(rows)) // 2
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter in _COLOURS:
                shape.putpixel((left + x, top + y), _COLOURS[letter])
    around = shape.getchannel("A").filter(ImageFilter.MaxFilter(3))
    sprite = Image.new("RGBA", shape.size)
    sprite.paste(_OUTLINE, mask=around)
    return Image.alpha_composite(sprite, shape)
