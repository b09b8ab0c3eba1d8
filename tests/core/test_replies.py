import pytest

from interlock.core.replies import looks_like_an_answer, read_reply


@pytest.mark.parametrize(
    "reply",
    [
        *("approve", "Approved!", "YES.", "lgtm", " approve\n", "`approve`", "**Approved!**"),
        *("_lgtm_.", "approve。", "ｙｅｓ！", "\u200fapprove\u200e"),
    ],
)
def test_a_bare_verdict_approves(reply):
    assert read_reply(reply) == (True, "")


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("approve: looks right", "looks right"),
        ("APPROVE:fine", "fine"),
        ("approve: one\ntwo?", "one\ntwo?"),
        ("approve：没问题，谢谢。", "没问题，谢谢。"),
        ("**approve**: *really*", "*really*"),
        ("**approve:** fine", "fine"),
        ("`approve: fine`", "fine"),
    ],
)
def test_a_note_after_approve_and_a_colon_is_kept_as_written(reply, note):
    assert read_reply(reply) == (True, note)


@pytest.mark.parametrize(
    "reply",
    [
        "Approved budget is only 5k, this is 50k",
        "approve the other one, not this",
        "Approved: the old budget, not this one",
        "yes: tomorrow",
        "yes, but not today",
        "lgtm once CI is green",
        "approve\nthe other one",
        "approve. Actually no",
        *("approve?", "approve？", "yes؟", "approve...", "approve…", "approve:", "approve :)"),
        *("approve:thinking:", "approve 👎", "approve吗", "~~approve~~", '"approve"', "¿yes?"),
        *("> approve", "> Ship it?\napprove", "@Bo approve", "👍", "✅ after lunch", "+1"),
        *("denied?", "~~deny~~", "> deny"),
    ],
)
def test_what_only_begins_like_a_verdict_is_no_answer_but_looks_like_one(reply):
    assert (read_reply(reply), looks_like_an_answer(reply)) == (None, True)


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("deny, where are the tests?", "where are the tests?"),
        ("deny if it is Friday", "if it is Friday"),
        ("Rejected: too risky", "too risky"),
        ("denied\nsee above", "see above"),
        ("reject—no tests", "no tests"),
        ("no, not this", "not this"),
        ("No - later", "later"),
        ("no\nnot this", "not this"),
        ("NO!!", ""),
        ("No way, do not deploy", "do not deploy"),
        ("No do not ship", "do not ship"),
        ("Do not pay, this is fraud", "Do not pay, this is fraud"),
        ("Don't merge this", "Don't merge this"),
        ("not approved", ""),
        ("Declined: over budget", "over budget"),
        ("nope", ""),
        ("do not approve", ""),
        ("I can't approve this", "this"),
        ("🛑", ""),
        ("**deny** too risky", "too risky"),
        ("**deny: too risky**", "too risky"),
        ('"deny"', ""),
        ("deny，没有测试。", "没有测试。"),
        ("deny没有测试", "没有测试"),
        ("@Bo deny, too risky", "too risky"),
        ("@Release Bot: no", ""),
        ("nostr:npub1abc deny", ""),
        ("> Ship it?\n\ndeny", ""),
        ("❌", ""),
        ("-1", ""),
        ("👎🏽 too risky", "too risky"),
        (":x: too risky", "too risky"),
    ],
)
def test_a_denial_may_be_loose(reply, note):
    assert read_reply(reply, ["Release Bot"], r"nostr:\w+") == (False, note)


@pytest.mark.parametrize(
    "talk",
    [
        *("no problem", "no-brainer", "noël", "nothing new", "yesterday", "approval is slow"),
        *("no objection", "no notes", "no way to tell", "not approved yet", "don't worry"),
        *("deny-list updated", "- first point", "x is wrong", "I would approve", "@Bo", "👀", ""),
    ],
)
def test_talk_is_no_answer(talk):
    assert (read_reply(talk), looks_like_an_answer(talk)) == (None, False)
