"""`make schema` runs this. It writes the protocol's schema, and the page's types that follow from it."""

from . import generated_files

for path, text in generated_files().items():
    path.write_text(text, "utf-8", newline="\n")
