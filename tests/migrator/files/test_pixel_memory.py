import threading

from migrator.files.reencoding import PIXEL_BYTES, memory_for_pixels


def test_a_large_picture_waits_for_another_while_a_small_one_goes_ahead():
    entered = threading.Event()

    def second():
        with memory_for_pixels(PIXEL_BYTES // 2 + 1):
            entered.set()

    with memory_for_pixels(PIXEL_BYTES // 2), memory_for_pixels(1):
        threading.Thread(target=second, daemon=True).start()
        assert not entered.wait(0.05)
    assert entered.wait(60)
