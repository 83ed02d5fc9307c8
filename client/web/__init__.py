"""The page that a browser plays on: plain ES modules and CSS, served as they are."""
