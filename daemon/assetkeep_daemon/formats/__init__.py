"""What is known of each file format: facts, references, preview and rewriting."""
