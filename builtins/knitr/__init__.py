"""Tables, images and chunk options for R Markdown documents."""

VERSION = "1.52"
