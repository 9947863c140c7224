import json

import pytest

DOCUMENT = """\ufeff// [An export]
{"tags": ["a"], "shop": {"name": "{", "products": [
  {"id": 1e2, "price": 4.80, "seo": {"title": "OLD"}, "sizes": [{"title": "S"}]}, /* } */
  {"id": 12345678901234567890, "price": NaN, "seo": {"title": "caf\\u00e9 \\"]\\""},},
]}}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_only_the_value_changes_in_a_document(export, encoding):
    assert export("in.json", DOCUMENT.encode(encoding)) == (DOCUMENT.encode(encoding), [])
    data, _ = export("in.json", None, {1: {2: 'Un "thé"\n\u2028'}})
    assert data.decode(encoding) == DOCUMENT.replace("OLD", 'Un \\"thé\\"\\n\\u2028')


def test_json_lines_keep_their_other_lines(export):
    before = '# Export\r\n{"a":"x","n":1.0},\r\n\r\n{ "a" : "OLD" }'
    assert export("in.jsonl", before, {4: {0: "new"}})[0].decode() == before.replace("OLD", "new")


@pytest.mark.parametrize(
    ("record", "texts", "expected"),
    [
        ({}, {1: "new"}, {"seo": {"title": "new"}}),
        ({"seo": None}, {1: "new"}, {"seo": {"title": "new"}}),
        ({"seo": {}}, {1: "new"}, {"seo": {"title": "new"}}),
        ({"seo": "own"}, {1: "new"}, {"seo": "own", "seo.title": "new"}),
        ({"seo.title": "old"}, {1: "new"}, {"seo.title": "new"}),
        ({}, {2: "new"}, {"a.b": "new"}),
        ({" a.b ": "old"}, {2: ""}, {" a.b ": ""}),
        ({"a.b": None}, {1: "", 2: ""}, {"a.b": None}),
        ({"points": ["old"]}, {3: "one\ntwo"}, {"points": ["one", "two"]}),
        ({"points": ["old"]}, {3: ""}, {"points": []}),
        ({"points": "old"}, {3: "one\ntwo"}, {"points": "one\ntwo"}),
        ({}, {3: "one"}, {"points": ["one"]}),
    ],
)
def test_a_value_takes_the_nesting_and_the_type_of_its_column(export, record, texts, expected):
    first = {"id": 1, "seo": {"title": "t"}, "a.b": "c", "points": ["p"]}
    data, _ = export("in.json", json.dumps([first, {"id": 2} | record], indent=2), {2: texts})
    assert json.loads(data) == [first, {"id": 2} | expected]


def test_a_new_column_is_a_new_key_where_it_has_a_text(export):
    data, _ = export("in.jsonl", '{"id": 1}\n{"id": 2}\n', {2: {1: "new"}}, added=["text"])
    assert data == b'{"id": 1}\n{"id": 2, "text": "new"}\n'


def test_a_column_that_one_record_nests_and_another_spells_with_a_dot_gets_no_second_key(export):
    written, _ = export("in.jsonl", '{"text.en": "a"}\n{"text": {"en": "b"}}\n', {1: {0: "c"}, 2: {0: "d"}})
    assert written == b'{"text.en": "c"}\n{"text": {"en": "d"}}\n'
    written, _ = export("in.jsonl", '{"text": {}, "text.en": {"gb": "a"}}\n', {1: {0: "b"}})
    assert written == b'{"text": {}, "text.en": {"gb": "b"}}\n'
