"""The plan, drawn. `Scene` mirrors the document, and gestures turn the mouse into edits of it."""
