"""The commands, by topic. main.SECTIONS says which module holds each."""
