"""Which library file each reference means."""
