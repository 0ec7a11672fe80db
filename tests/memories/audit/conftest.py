"""A store with one problem of each kind, among healthy memories that look like them."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.repository import Repository
from tests.support.stores import identifier, memory, urn

RECENTLY = f"{datetime.now(UTC) - timedelta(3):%Y-%m-%dT%H:%M:%SZ}"
DECAY = "temporal:\n  decay: {model: exponential, halfLife: P4W, strength: 1.0}\n"
POOL = "The API keeps at most 20 database connections, since PgBouncer refuses more than that."
INCIDENT = "Checkout timed out because the payment provider was slow. We restarted the workers."
CODE = """\
[the guide](docs/guide.md), @[[Redis|Technology]], `[[gone]]` and [[1, 2]].

```sh
if [[ -f gone ]]; then :; fi
```"""


def refs(*pairs):
    return "codeRefs:\n" + "".join(f"  - file: {f}\n    symbol: {s}\n" for f, s in pairs)


def later(day):
    return {"created": f"2026-02-{day:02}T10:00:00Z"}


MEMORIES = {
    "pool": {"title": "Connection pool size", "body": POOL},
    "promo": {"yaml": "temporal:\n  valid_until: 2026-02-01\n"},
    "freeze": {"yaml": "temporal:\n  ttl: P2W\n  validUntil: null\n"},
    "contract": {"yaml": "temporal:\n  validUntil: 2999-01-01T00:00:00Z\n  ttl: P900Y\n"},
    "forgotten": {"yaml": DECAY},
    "consulted": {"yaml": f"{DECAY}  lastAccessed: {RECENTLY}\n"},
    "rest": {},
    "graphql": {"links": [("supersedes", "Rest", urn(6)), ("derived-from", "P", urn(0))]}
    | later(5),
    "pool-again": {"title": "Database connections", "body": POOL.replace(" since", "\nsince")}
    | later(2),
    "prose": {"body": f"See [[pool|the pool]], [[lost]], [it]({urn(99)}), {CODE}"},
    "orphaned": {"links": [("uses", "Gone", urn(98))]},
    "pointer": {"body": f"See [the pool]({identifier(0)}-pool.memory.md#size)."},
    "removed": {"yaml": refs(("src/fax.py", "send"), ("src/cart.py", "apply_coupon"))},
    "renamed": {"yaml": refs(("src/mail.py", "notify"), ("src/cart.py", "Cart.total_price"))},
    "current": {"yaml": refs(("./src/cart.py", "Cart"), ("dist/app.js", "main"), ("src", "src"))},
    "misfiled": {"namespace": "_procedural/runbooks"},
    "foresight": {"links": [("derived-from", "Graphql", urn(7))]},
    "sessions": {
        "title": "Sessions are stored in Redis",
        "body": "We keep user sessions in Redis so that they survive a restart of the web servers.",
    },
    "sessions-again": {
        "title": "Use Redis for session storage",
        "body": "User sessions live in Redis, which lets them outlast web server restarts.",
    }
    | later(3),
    "fridays": {"title": "Friday releases", "body": "We release on Fridays."},
    "no-fridays": {"title": "No Friday releases", "body": "We never release on Fridays."}
    | later(4),
    "billing": {
        "title": "Deploy the billing service",
        "body": "Tag a release, then run make deploy in billing.",
    },
    "search": {
        "title": "Deploy the search service",
        "body": "Tag a release, then run make deploy in search.",
    },
    "staging": {"title": "Staging rate limit", "body": "The API allows 50 requests a second."},
    "production": {
        "title": "Production rate limit",
        "body": "The API allows 900 requests a second.",
    },
}


@pytest.fixture
def shop(repo):
    """The project's code, in which some things were removed and some renamed."""
    repo.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    cart = "class Cart:\n    def total_price(self):\n        return 1\n" + "\n# more\n" * 9
    repo.write("src/cart.py", cart + "def apply_coupon():\n    pass\n")
    repo.write("src/fax.py", "def send():\n    return 'fax'\n")
    repo.write("src/mail.py", "def notify():\n    pass\n" * 5)
    repo.write(".gitignore", "dist/\n")
    repo.commit()
    repo.write("src/cart.py", cart.replace("total_price", "gross_price"))
    repo.git("rm", "src/fax.py")
    repo.git("mv", "src/mail.py", "src/email.py")
    repo.commit()
    return repo


@pytest.fixture
def planted(tmp_path):
    store = Repository(tmp_path / "store", git=False)
    for number, (slug, fields) in enumerate(MEMORIES.items()):
        text = memory(number, **{"title": slug.title(), "body": ""} | fields)
        store.write(f"acme/shop/_semantic/decisions/{slug}.memory.md", text)
    for number in 50, 51:
        text = memory(
            number,
            "Timeouts",
            f"{INCIDENT} {'Again.' * (number % 2)}",
            "",
            "_episodic/incidents",
            **later(number - 40),
        )
        store.write(f"acme/shop/_episodic/incidents/timeouts-{number}.memory.md", text)
    other = memory(60, "Connection pool size", POOL, refs(("lib/pool.rb", "Pool")))
    store.write("acme/blog/_semantic/decisions/connections.memory.md", other)
    old = memory(61, "Old", "[[lost]]", "temporal:\n  ttl: P1D\n")
    store.write(".archive/2026-03/old.memory.md", old)
    return store
