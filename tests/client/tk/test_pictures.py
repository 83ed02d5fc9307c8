import gc

import pytest

from minepot.client.tk.widgets.qr_code import QrCode


def play_alone(window):
    window.press("Open Game")
    window.until(lambda: window.board.drawn)


def wait_in_a_lobby(window):
    window.create_room("Ann")
    window.until(lambda: any(each.find_all() for each in window.widgets(QrCode)))


@pytest.mark.parametrize("visit", [play_alone, wait_in_a_lobby])
def test_a_page_leaves_no_picture_to_the_garbage_collector(window, visit):
    """It may run on the reactor's thread, which would then have to wait for the window."""
    visit(window)
    gc.collect()
    gc.disable()
    try:
        window.app.switch_theme()  # builds the page again
        window.settle()
        pictures = set(window.app.image_names())
        gc.collect()
        assert set(window.app.image_names()) == pictures
    finally:
        gc.enable()
