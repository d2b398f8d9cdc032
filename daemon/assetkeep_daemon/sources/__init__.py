"""Opening a file where it lies, in a folder or inside a package."""
