"""The window that `minepot play` opens. Start reading at `app`."""
