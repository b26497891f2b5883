"""Games set up through the API, for a browser to find."""

from tests.support.stories import points

SIX_ALL = "11112222" * 6


def open_game(service, kind, **options):
    headers = {"Authorization": f"Bearer {service.token}"} if service.token else {}
    reply = service.http.post("/games", json={"kind": kind, **options}, headers=headers)
    assert reply.status_code == 201, reply.text
    return reply.json()["id"]


def open_match(service, winners="", players=("Ann", "Bea"), **options):
    return open_game(service, "tennis", players=players, commands=points(winners), **options)


def send(service, game, commands):
    return service.client.submit(game, commands)


def events(service, game):
    return service.http.get(f"/games/{game}/events").json()["items"]


def point_winners(service, game):
    won = [event for event in events(service, game) if event["type"] == "PointWon"]
    return "".join(str(event["data"]["winner"]) for event in won)


def latest(service, game):
    at = {"at": len(events(service, game))}
    return service.http.get(f"/games/{game}", params=at).json()["state"]


def shown_game(page):
    page.wait_for_url("**/games/**")
    return page.url.split("/games/")[1].split("/")[0]


def types_in(service, game):
    return [event["type"] for event in events(service, game)]
