"""Every request here stays in this process: the addresses are only what it says of itself."""

import pytest

from arbitre.web import security

BODY = {"text": "£89", "brief": {"facts": "£89"}}
TOKEN = "a-token-of-some-length"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def status(client, headers):
    return client.post("/api/check", json=BODY, headers=headers).status_code


def test_loopback_answers_under_each_of_its_names_with_no_cookie(client):
    hosts = ["localhost", "LOCALHOST:8000", "127.0.0.1:9000", "[::1]:8000"]
    assert [status(client, {"Host": host}) for host in hosts] == [200] * 4


def test_a_foreign_host_is_refused(client):
    hosts = [
        "shop.example",
        "localhost.shop.example",
        "127.0.0.1.shop.example",
        "shop.example@localhost",
        "192.0.2.7",
        "",
    ]
    assert [status(client, {"Host": host}) for host in hosts] == [403] * 6
    assert (
        client.get("/page/texts", headers={"Host": "shop.example", "X-Forwarded-Host": "localhost"}).status_code == 403
    )


def test_only_the_pages_own_origin_is_let_in(client):
    origins = ["https://shop.example", "null", "http://127.0.0.1:3000", "http://127.0.0.1:8000.shop.example"]
    assert [status(client, {"Origin": origin}) for origin in origins] == [403] * 4
    assert status(client, {"Origin": "http://127.0.0.1:8000"}) == 200
    assert client.options("/api/write", headers={"Origin": "https://shop.example"}).status_code == 403


def test_another_site_may_link_to_the_page_and_not_load_it(client):
    def fetched_as(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return client.get("/page/texts", headers=headers).status_code

    assert [fetched_as(one) for one in ("document", "iframe", "script", "empty")] == [200, 403, 403, 403]
    assert status(client, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}) == 403


def test_another_address_answers_to_itself_and_to_allowed_names(serve):
    client = serve("http://192.0.2.7:8000", token=TOKEN, hosts=("Review.example",))
    hosts = ["192.0.2.7:8000", "review.example", "192.0.2.8:8000", "shop.example"]
    assert [status(client, BEARER | {"Host": host}) for host in hosts] == [200, 200, 403, 403]


def test_a_token_is_asked_of_every_request_even_on_loopback(serve):
    client = serve(token=TOKEN)
    wrong = [{}, {"Authorization": "Bearer"}, {"Authorization": TOKEN}, {"Authorization": f"Bearer {TOKEN}é".encode()}]
    assert [status(client, headers) for headers in wrong] == [401] * 4
    assert status(client, {"Cookie": f"{security.COOKIE}={TOKEN}"}) == 401
    assert client.post(f"/api/check?token={TOKEN}", json=BODY).status_code == 401
    assert client.get("/openapi.json").status_code == 401
    assert client.post("/page/write", json={"facts": "£89"}).status_code == 401
    assert status(client, BEARER) == 200


def test_a_browser_shows_the_token_once_and_never_keeps_it(serve):
    client = serve(token=TOKEN)
    assert client.get("/page/batches").url.path == "/page/token"
    assert client.get("/page/static/base.css").status_code == 200
    assert client.post("/page/token", data={"token": "wrong"}).status_code == 401
    assert client.get("/").url.path == "/page/token"

    entered = client.post("/page/token", data={"token": TOKEN})
    cookie = entered.history[0].headers["Set-Cookie"]
    assert (entered.url.path, "HttpOnly" in cookie, TOKEN in cookie) == ("/page/write", True, False)
    assert status(client, {"Origin": "https://shop.example"}) == 403


@pytest.mark.parametrize(
    "link", ["https://shop.example/page/", "//shop.example", "/openapi.json", "/page/../api", "/page/%2e%2E/api"]
)
def test_the_token_leads_only_to_a_path_of_the_page(serve, link):
    entered = serve(token=TOKEN).post(
        "/page/token", params={"back": link}, data={"token": TOKEN}, follow_redirects=False
    )
    assert entered.headers["Location"] == "/"


def test_signing_out_takes_a_post_and_is_offered_only_with_a_token(serve):
    client = serve(token=TOKEN)
    assert "Sign out" in client.post("/page/token", data={"token": TOKEN}).text
    assert (client.get("/page/sign-out").status_code, status(client, {})) == (405, 200)
    assert (client.post("/page/sign-out").url.path, status(client, {})) == ("/page/token", 401)
    assert "Sign out" not in serve().get("/").text


def test_static_files_give_nothing_outside_their_folder(client):
    assert client.get("/page/static/%2e%2e/guards.py").status_code == 404


def test_a_large_body_is_refused_whether_or_not_it_says_so(client):
    body = b" " * (security.MAX_BODY + 1)
    for content in (body, iter([body])):
        response = client.post("/api/check", content=content, headers={"Content-Type": "application/json"})
        assert (response.status_code, "4,000,000 bytes" in response.json()["detail"]) == (413, True)


def test_an_upload_has_its_own_limit(client, monkeypatch):
    monkeypatch.setattr(security, "MAX_BODY", 100)
    monkeypatch.setattr(security, "MAX_UPLOAD", 2000)

    def upload(rows):
        return client.post("/page/uploads/columns", files={"sheet": ("a.csv", "name,price\n" + "pan,12\n" * rows)})

    assert (upload(100).status_code, upload(1000).status_code) == (200, 413)


@pytest.mark.parametrize("path", ["/page/write", "/page/static/write.js", "/openapi.json", "/nowhere"])
def test_every_response_carries_the_policy(client, path):
    headers = client.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self'; style-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
