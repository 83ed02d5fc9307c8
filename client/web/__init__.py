"""The pages that a browser shows: plain ES modules and CSS, which are joined when a server starts."""
