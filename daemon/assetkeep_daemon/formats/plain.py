"""Files that are listed by name and not parsed."""

from assetkeep_daemon.formats.base import Format, Trait

FORMATS = [
    Format(("txt", "md", "rst", "rtf", "pdf", "html", "htm", "nfo"), "document"),
    Format(("doc", "docx", "odt", "xls", "xlsx", "ods", "ppt", "pptx", "csv", "tsv"), "document"),
    Format(("py", "lua", "js", "mjs", "ts", "rb", "rs", "go", "java", "kt", "swift", "hx", "gml"), "script"),
    Format(("c", "cc", "cpp", "h", "hpp", "mel", "sh", "command", "bat", "cmd", "ps1", "vbs"), "script"),
    Format(("vert", "frag", "vs", "fs", "vsh", "fsh", "wgsl", "metal", "fx", "osl"), "script"),
    Format(("sbs", "sbsar", "spp", "mtlx"), "material"),
    Format(("bin", "url", "webloc", "lnk", "pkf", "sfk", "reapeaks", "asd"), "other", traits=Trait.SUPPORT),
]
