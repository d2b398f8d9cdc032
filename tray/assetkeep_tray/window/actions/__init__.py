"""What menus, keys, buttons and drops do."""
