from amble.studio.history import History


def undone(history):
    """Every state on the way back."""
    states = [history.state]
    while history.undo_label:
        history.undo()
        states.append(history.state)
    return states


def test_a_drag_is_undone_at_once_but_another_control_starts_a_new_step():
    history = History(0)
    for state, key in enumerate(["hips", "hips", "feet", "feet", None, None], start=1):
        history.commit("edit", state, merge=key)
    assert undone(history) == [6, 5, 4, 2, 0]


def test_an_edit_after_an_undo_drops_the_redo_and_is_its_own_step():
    history = History(0)
    history.commit("first", 1)
    history.commit("drag", 2, merge="hips")
    history.undo()
    assert history.redo_label == "drag"
    history.commit("drag", 3, merge="hips")
    history.redo()
    assert undone(history) == [3, 1, 0]
