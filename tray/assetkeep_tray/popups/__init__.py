"""Small windows. Each runs in a process of its own, so that the tray never holds Qt in memory."""
