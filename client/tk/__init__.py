"""This is the window that `minepot play` opens. Start reading at `shell`."""
