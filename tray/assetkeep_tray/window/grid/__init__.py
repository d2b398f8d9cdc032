"""The thumbnails, with the filters above them."""
