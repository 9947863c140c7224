import hashlib
import hmac

import pytest

from arbitre.trace.hashes import GENESIS, link, secret

EVENT = {"seq": 0, "event": "start", "text": "é"}
CANONICAL = b'{"event":"start","seq":0,"text":"\\u00e9"}'


def test_a_link_is_the_sha256_of_the_previous_hash_and_the_canonical_event():
    assert link(GENESIS, EVENT, None) == hashlib.sha256(CANONICAL).hexdigest()
    assert link("abc", EVENT, None) == hashlib.sha256(b"abc" + CANONICAL).hexdigest()


def test_a_link_made_with_a_key_is_an_hmac_and_says_so():
    assert link("abc", EVENT, b"key") == "hmac:" + hmac.new(b"key", b"abc" + CANONICAL, "sha256").hexdigest()


def test_the_order_of_keys_and_the_event_s_own_hash_change_nothing():
    assert link("abc", {"hash": "x", **dict(reversed(EVENT.items()))}, None) == link("abc", EVENT, None)


@pytest.mark.parametrize(("value", "key"), [("a long secret", b"a long secret"), ("", None), (None, None)])
def test_the_key_comes_from_the_environment_and_an_empty_one_is_none(monkeypatch, value, key):
    if value is not None:
        monkeypatch.setenv("ARBITRE_TRACE_KEY", value)
    assert secret() == key
