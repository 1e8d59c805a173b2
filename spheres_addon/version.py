"""This is the release's number, which the extension's manifest has too."""

VERSION = "0.2.0"
