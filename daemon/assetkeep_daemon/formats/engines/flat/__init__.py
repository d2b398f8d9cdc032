"""The files of 2D editors: maps, tilesets, atlases and bitmap fonts."""
