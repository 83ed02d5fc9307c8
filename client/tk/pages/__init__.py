"""These are the pages outside a room, and what all pages and dialogs share."""
