"""Telling AI clients where Assetkeep is, by editing their own config files."""
