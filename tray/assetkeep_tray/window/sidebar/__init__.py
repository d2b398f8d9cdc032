"""The tree of bundles, projects, tags and categories."""
