"""A ferry company's memories, and cues that are model-labelled with those that answer them."""

from tests.support.stores import memory

_MEMORIES = """\
utc|_semantic/decisions|Store sailing times in UTC
Timetables crossed two zones and daylight saving shifted departures by an hour. We keep UTC in the
database and convert at the edge, using the port's zone.

postgres|_semantic/decisions|Use PostgreSQL for bookings
We chose PostgreSQL over MongoDB because seat allocation needs transactions and row locks. The
team already runs it for the crew roster.

tokens|_semantic/decisions|Rotate refresh tokens in two steps
The old token stays valid for 30 seconds, so that parallel tabs are not signed out. Reuse after
that revokes the family.

cents|_semantic/decisions|Money is integer cents
Floats lost a cent on split fares. All amounts are integers with an ISO currency; rounding is
half-even, once, at the end.

outbox|_semantic/decisions|Publish events through an outbox table
Events are written in the booking's transaction and relayed to Kafka by a worker, so that none is
lost when the broker is down.

flags|_semantic/decisions|Feature flags live in Unleash
Flags expire after 90 days. Each has an owner, and the default is off in production.

pnpm|_semantic/decisions|pnpm workspaces for the web apps
We left yarn since hoisting hid missing dependencies. The lockfile is committed and CI installs
frozen.

webhooks|_semantic/knowledge|Stripe webhooks arrive twice and out of order
Handlers must be idempotent. We store the event id and fetch the payment intent again before
acting.

limits|_semantic/knowledge|The port authority API allows 60 calls a minute
Beyond that it answers 429 for ten minutes. Manifests are batched and sent with exponential
backoff.

vat|_semantic/knowledge|VAT differs by route
Domestic crossings carry 12 percent, international ones none. Cabins and meals are taxed
separately on the invoice.

gdpr|_semantic/knowledge|Passenger data is erased after 18 months
Passport numbers are encrypted at rest and a nightly job anonymises old bookings, as GDPR
requires.

deck|_semantic/knowledge|Car deck capacity is counted in lane metres
A van takes 6 m and a trailer adds its length. High vehicles fit only the centre lanes.

outage|_episodic/incidents|The March session outage
Redis evicted sessions under memory pressure and everyone was signed out for 40 minutes. Sessions
now have their own instance with noeviction.

double|_episodic/incidents|Cabins were double booked at Easter
Two requests read availability before either wrote. Fixed with SELECT FOR UPDATE and a unique
index.

cert|_episodic/incidents|Expired certificate stopped the check-in kiosks
The kiosks pin a TLS certificate that nobody renewed. An alert now fires 30 days ahead.

slow|_episodic/sessions|Timetable search took nine seconds
An N+1 query loaded each vessel separately. A join and an index on departure brought it to 80 ms.

flaky|_episodic/sessions|Playwright checkout test fails at random
It clicked before hydration ended. Wait for the data-ready attribute, never for a timeout.

payout|_procedural/runbooks|Replay a failed payout
Find the batch in the ledger, check that the bank did not take it, then run payouts replay with
the batch id.

deploy|_procedural/runbooks|Roll back a release
Run helm rollback on the previous revision. Migrations are not reverted, so they must be backward
compatible.

migrate|_procedural/patterns|Change a schema without downtime
Add the column as nullable, backfill in batches, then add the constraint. Alembic runs before the
new code.

secrets|_procedural/runbooks|Get credentials for local development
Run vault login, then make env. Never commit the .env file.

storm|_procedural/runbooks|Cancel sailings for bad weather
Mark the sailing cancelled in the admin; passengers get an SMS and may rebook or take a refund.

errors|_procedural/patterns|API errors use problem+json
Every failure returns type, title and a trace id. Handlers raise domain exceptions and one
middleware maps them.

a11y|_procedural/patterns|The seat map works by keyboard
Arrow keys move between seats and screen readers announce the price. axe runs in CI."""
_BLOCKS = (block.replace("\n", "|", 1).split("|") for block in _MEMORIES.split("\n\n"))
MEMORIES = {slug: fields for slug, *fields in _BLOCKS}

ANSWERED = {
    "Why are departure times stored in UTC?": "utc",
    "How do we handle time zones?": "utc",
    "Why did we pick Postgres rather than a document database?": "postgres",
    "What was decided about refresh token rotation?": "tokens",
    "How are monetary amounts represented and rounded?": "cents",
    "How do we make sure that no event is lost?": "outbox",
    "What are the conventions for feature flags?": "flags",
    "Which package manager does the frontend use?": "pnpm",
    "Known gotchas with Stripe webhooks": "webhooks",
    "What rate limits do external APIs impose?": "limits",
    "Which tax rules apply to invoices?": "vat",
    "How long do we retain personal data?": "gdpr",
    "Why were users logged out in March?": "outage",
    "Have we had race conditions in cabin booking?": "double",
    "Past performance problems in timetable search": "slow",
    "Which end-to-end tests are flaky, and why?": "flaky",
    "What do I do when a payout fails?": "payout",
    "How do I undo a bad deployment?": "deploy",
    "How are database migrations run safely?": "migrate",
    "What error handling conventions does the API follow?": "errors",
    "Accessibility requirements for the seat map": "a11y",
    "What incidents involved the kiosks?": "cert",
}
UNANSWERED = [
    "Why did we drop the GraphQL gateway?",
    "How are loyalty points calculated?",
    "What was decided about the Android app's offline mode?",
    "Which fonts and colours does the design system use?",
    "How do we translate emails into Finnish?",
    "What are the known issues with the PDF ticket renderer?",
    "How is the Terraform state organised?",
    "Why is the recommendation model retrained weekly?",
    "How do we run load tests?",
    "What is the API versioning policy?",
    "How are images resized and cached?",
    "Who approves discounts for group bookings?",
    "What did we learn from the Elasticsearch upgrade?",
    "How do pets travel on board?",
    "What logging format do workers use?",
    "How is the database backed up?",
]


def plant(store, project="default/repo"):
    for number, (slug, (namespace, title, body)) in enumerate(MEMORIES.items(), 1):
        text = memory(number, title, body, namespace=namespace)
        store.write(f"{project}/{namespace}/{slug}.memory.md", text)
