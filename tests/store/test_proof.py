"""What a receipt proves: who signed it, and that its game could have been played."""

import gzip
import io
import json

import pytest
from hypothesis import given as for_all

from scorelog.domain.errors import Malformed
from scorelog.services import backend
from scorelog.services.backup.export import export, receipt
from scorelog.services.backup.restore import restore
from scorelog.services.verification.files import verify_file
from scorelog.services.verification.signatures import Note, SigningKey, VerifierKey, statement
from tests.support.forging import bodies_in, event, forged
from tests.support.store import Store
from tests.support.stories import UNDO, match, points, real_dice, turn
from tests.support.strategies import randoms

KEY, FORGERS = SigningKey(bytes(range(32))), SigningKey(bytes(range(1, 33)))
SEATS = [{"cards": "AsAh", "bet": 5}, {"cards": "KsKh", "bet": 5}]
GAMES = {
    "won": match("GAME", commands=points("1111")),
    "m": match(commands=[*points("1121"), UNDO, *points("21")]),
    "table": {"kind": "poker", "rules": "holdem"},
    "dice": {"kind": "dice"},
    "real": real_dice() | {"commands": turn("11111", "ones")},
    "fair": {"kind": "yahtzee", "players": ["Ann"]},
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    store = Store(backend.in_process(tmp_path_factory.mktemp("proof") / "journal"))
    for id, opening in GAMES.items():
        store.open(opening, id=id)
    return store


def signed(store, game):
    return b"".join(receipt(store.events, game, KEY))


def verified(data, key=None):
    return verify_file(io.BytesIO(data), key=key and key.verifier)


def test_a_signature_is_checked_against_the_key_that_is_given(played):
    unsigned = b"".join(receipt(played.events, "m"))
    for data in (signed(played, "m"), b"".join(export(played.events, KEY))):
        verdicts = [verified(data, key) for key in (KEY, None, FORGERS)]
        assert [(v.ok, v.signature) for v in verdicts] == [
            *((True, "checked"), (True, "unchecked"), (False, "unchecked"))
        ]
        assert KEY.as_secret_text()[-44:].encode() not in data
    assert (verified(unsigned).ok, verified(unsigned).signature) == (True, "none")
    assert verified(unsigned, KEY).problems == ["The file is unsigned, so no key vouches for it."]


def test_keys_and_notes_are_those_of_the_reference_implementation():
    """The example in the documentation of golang.org/x/mod/sumdb/note."""
    secret = "PRIVATE+KEY+PeterNeumann+c74f20a3+AYEKFALVFGyNhPJEMzD1QIDr+Y7hfZx09iUvxdXHKDFz"
    public = "PeterNeumann+c74f20a3+ARpc2QcUPDhMQegwxbzhKqiBfsVkmqq/LDE4izWy10TW"
    text = (
        "If you think cryptography is the answer to your problem,\n"
        "then you don't know what your problem is.\n"
    )
    note = SigningKey.parse(secret, "It").sign(text)
    assert note.startswith(f"{text}\n— PeterNeumann x08go/ZJkuBS9UG/SffcvIAQxVBtiFupLLr8pAcElZ")
    assert VerifierKey.parse(public).has_signed(Note.parse(note))
    for slip in (secret, public[:-1], public.replace("Peter", "Petra"), ""):
        with pytest.raises(Malformed, match=r"A public key looks like|mistyped") as refused:
            VerifierKey.parse(slip)
        assert secret[-44:] not in str(refused.value)


@for_all(random=randoms)
def test_no_edit_of_a_signed_receipt_passes(played, random):
    data = signed(played, "m")
    true, note = bodies_in(data), json.loads(data.splitlines()[-1])["signature"]
    bodies = true.copy()
    while bodies == true:
        at = random.randrange(len(bodies))
        match random.choice(["change", "drop", "cut", "add"]):
            case "change":
                bodies[at] = bodies[at].replace('"winner":1', '"winner":2').replace("Ann", "Amy")
            case "drop":
                del bodies[at]
            case "cut":
                del bodies[at + 1 :]
            case "add":
                bodies.insert(random.choice([at, len(bodies)]), event("PointWon", winner=2))
    for signature in (
        None,
        lambda *_: note,
        lambda *file: statement("receipt", *file) + note[note.index("\n—") :],
        lambda *file: FORGERS.sign(statement("receipt", *file)),
    ):
        assert not verified(forged(bodies, signature=signature), KEY).ok
    for at in random.sample(range(len(data)), 20):
        assert not verified(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], KEY).ok


def test_the_forger_of_these_tests_fails_only_for_want_of_the_key(played):
    bodies = [*bodies_in(signed(played, "m")), event("PointWon", winner=2)]
    data = forged(bodies, signature=lambda *file: KEY.sign(statement("receipt", *file)))
    assert verified(data, KEY).proves.startswith("Ann v Bea: 0-0, 40-40")


def shown(**changes):
    seats = [{"player": {"name": f"P{n}"}, "folded": False} | s for n, s in enumerate(SEATS)]
    return event("CardsShown", **{"board": "2c 7d 9h Js 3s", "seats": seats, "dead": 0} | changes)


@pytest.mark.parametrize(
    ("game", "added", "because"),
    [
        ("won", [event("MatchForfeited", side=1, how="defaulted")], "The match is over"),
        ("won", [event("PointWon", winner=2)] * 5, "The match is over"),
        ("won", [event("Undone", to=99)], "does not stand"),
        ("won", [event("PointWon", command=5, winner=2)], "the rules give PointWon"),
        ("m", [event("PointWon", command=2, winner=2)], "a command that did not make it"),
        ("m", [event("Undone", to=7), event("PointWon", command=9, winner=2)], "by itself"),
        ("m", [event("PointWon", winner=2, how="ace")], "is not serving"),
        ("m", [event("PlayResumed")], "not suspended"),
        ("m", [event("MatchForfeited", side=1, how="walkover")], "Play has begun"),
        ("dice", [event("ShakerOpened", kind="dice")], "open already"),
        ("dice", [event("DiceRolled", dice=[7] * 5)], "1 to 6"),
        ("table", [shown(payouts=[0, 10])], '"payouts":[10,0]'),
        ("table", [shown(board="As 7d 9h Js 3s")], "AS appears twice"),
        ("table", [event("HandsCompared", hands=["AsKsQsJsTs"])], "at least 2"),
        ("real", [event("BoxScored", seat=1, box="twos", points=0, bonus=0)], "Roll before"),
        ("real", [event("RealDiceRolled", seat=2, dice=[1] * 5)], '"seat":1'),
        ("fair", [event("GameGivenUp")], "SeedRevealed"),
        ("fair", [event("FairDiceRolled", seat=1, number=1, salt="", keep=[], dice=[9])], "1 to 6"),
    ],
)
def test_an_event_that_could_not_have_followed_is_refused(played, game, added, because):
    bodies = [*bodies_in(signed(played, game)), *added]
    problem = verified(forged(bodies)).problems[0]
    assert ("could not have followed" in problem, because in problem) == (True, True), problem
    with pytest.raises(Malformed, match="Nothing was restored"):
        restore(played.events, io.BytesIO(forged(bodies, "export", "forged")))
    assert played.events.version("forged") == 0


@pytest.mark.parametrize(
    ("true", "false", "stream"),
    [
        ("Ann", "Ann\\u001b[8m", "m"),
        ("[0.5,0.5]", "[1,1]", "m"),
        ('[{"name":"Bea"}]', "[]", "m"),
        ('{"at":"2', '{"at":"_', "m"),
        ("}}", '},"at":"1999"}', "m"),
        ("Ann", "Ann", "player:m"),
    ],
)
def test_an_opening_that_no_request_could_make_is_refused(played, true, false, stream):
    opening = bodies_in(signed(played, "m"))[0]
    assert verified(forged([opening])).ok
    assert not verified(forged([opening.replace(true, false)], stream=stream)).ok


def test_a_showdown_pays_what_it_recorded_and_one_of_format_1_what_its_cards_give(played):
    opening = bodies_in(signed(played, "table"))
    assert verified(forged([*opening, shown(), shown(payouts=[10, 0])])).ok
    game = played.backend.plugins.games["poker"]
    table = played.writer.latest("table").state
    for payouts, totals in ((None, [5, -5]), ([3, 7], [-2, 2])):
        paid = game.event_types["CardsShown"](**json.loads(shown(payouts=payouts)(2))["data"])
        assert [chips for _, chips in game.evolve(table, paid).totals] == totals


def test_a_name_that_normalising_lengthens_still_verifies(store):
    store.open(match(players=["\u0958" * 100, "Bea"], title="\u0958" * 100), id="m")
    assert verified(b"".join(export(store.events))).problems == []


@pytest.mark.parametrize("cursor", ["999999999999999-999999999999999", "5-" + "9" * 19])
def test_a_cursor_that_no_feed_gave_is_replaced(played, store, cursor):
    data = forged(bodies_in(signed(played, "dice")), "export", cursor=cursor)
    restore(store.events, io.BytesIO(data))
    store.submit("m", {"type": "roll"})
    assert cursor not in [pointer.cursor for pointer in store.events.feed()]
    assert verified(b"".join(export(store.events))).events == 2


def test_a_command_id_that_comes_twice_restores_nothing(played, store):
    data = forged(bodies_in(signed(played, "m")), "export", command_id="same")
    with pytest.raises(Malformed, match="an earlier command's id"):
        restore(store.events, io.BytesIO(data))
    assert store.events.streams() == []


ONES = b",".join([b"1"] * 6_000_000)
HASH = b'"%s"' % (b"0" * 64)


@pytest.mark.parametrize(
    ("line", "because"),
    [
        (b'{"stream":"m","version":1,"events":[ONES]}', "not a list of up to 110,000 events"),
        (b"[ONES]", "not a list of up to 110,000 events"),
        (b'{"count":[ONES]}', "count or digest"),
        (
            b'{"stream":"m","version":1,"previous":%s,"events":[{"hash":%s,"body":"[ONES]"}]}'
            % (HASH, HASH),
            "has been altered",
        ),
    ],
    ids=["events", "line", "footer", "body"],
)
def test_a_line_is_measured_before_it_is_parsed(line, because):
    bomb = gzip.compress(
        b'{"scorelog":"export","format":1}\n' + line.replace(b"ONES", ONES) + b"\n", 1
    )
    assert because in verified(bomb).problems[0]


def test_a_receipt_survives_an_editor_or_the_cause_is_named(played):
    data = signed(played, "m")
    for saved in (
        b"\xef\xbb\xbf" + data,
        data + b"\r\n\n",
        data[:-1],
        data.replace(b"\n", b"\r\n"),
    ):
        assert verified(saved, KEY).signature == "checked"
    assert "in UTF-8" in verified(data.decode().encode("utf-16")).problems[0]
    assert "was edited" in verified(data.replace(b'"count":', b'"count": ')).problems[0]
