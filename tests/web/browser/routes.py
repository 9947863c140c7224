"""Holding up a browser's request."""

from tests.batch.shop import until


def hold(page, pattern, act):
    """The request that `act` makes, which waits until it is continued."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    act()
    until(lambda: page.evaluate("0") or held)
    return held[0]
