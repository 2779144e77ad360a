import threading

from contrasta.model.runtime import mapper


def test_work_that_maps_in_turn_does_not_wait_for_a_free_thread():
    each, together, results = mapper(2), threading.Barrier(2), []

    def powers(base):
        together.wait(10)
        return list(each(pow, [base, base], [2, 3]))

    caller = threading.Thread(target=lambda: results.extend(each(powers, [2, 3])), daemon=True)
    caller.start()
    caller.join(20)
    assert results == [[4, 8], [9, 27]]
