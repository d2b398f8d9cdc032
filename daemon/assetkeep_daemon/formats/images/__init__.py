"""Images, fonts and video."""

from assetkeep_daemon.formats.base import Format, Trait

SURFACE_EXTENSIONS = ("png", "jpg", "jpeg", "webp", "bmp", "tga", "tif", "tiff", "dds", "ktx2", "exr")
"""Those in which the maps of a texture set are shipped."""

FORMATS = [
    Format(
        (*SURFACE_EXTENSIONS, "hdr", "avif", "qoi", "pcx", "jfif"),
        "texture",
        "images.pictures",
        Trait.PREVIEW,
    ),
    Format(("psd", "psb", "kra", "ora"), "texture", "images.pictures", Trait.PREVIEW),
    Format(
        ("gif", "apng", "ico", "cur", "ase", "aseprite", "svg", "svgz"),
        "sprite",
        "images.pictures",
        Trait.PREVIEW,
    ),
    Format(("xcf", "ktx", "basis", "pvr", "astc"), "texture"),
    Format(("ai", "eps", "pyxel"), "sprite"),
    Format(("ttf", "otf", "ttc", "woff", "woff2"), "font", "images.fonts", Trait.PREVIEW),
    Format(
        ("mp4", "m4v", "mov", "webm", "mkv", "ogv", "avi", "wmv", "mpg", "mpeg"),
        "video",
        "images.video",
        Trait.PREVIEW,
    ),
]
