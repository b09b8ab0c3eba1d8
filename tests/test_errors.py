import pickle

import pytest

import interlock

DOOR = "{machine: door, initial: shut, transitions: {open: {from: shut, to: ajar}}}"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: interlock.Machine.parse("machine: door"),
        lambda: interlock.Machine.parse(DOOR).validate("ajar", "shut"),
        lambda: interlock.Expression("1 +"),
    ],
)
def test_an_error_reaches_another_process_whole(mistake):
    with pytest.raises(interlock.InterlockError) as raised:
        mistake()
    arrived = pickle.loads(pickle.dumps(raised.value))
    assert type(arrived) is type(raised.value)
    assert (str(arrived), vars(arrived)) == (str(raised.value), vars(raised.value))
