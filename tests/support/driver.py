"""The real app without a terminal: press keys, read the screen."""

import asyncio
import contextlib
import time

from textual import events
from textual.keys import _character_to_key

from memhooks_engine.core.files.roots import locate
from memhooks_tui.app import Workbench
from memhooks_tui.opening import LaunchOptions


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def screens_open(self):
        """How many screens and dialogs are open. The first frame stays below them all."""
        return len(self.app.screen_stack) - 1

    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def text(self, selector=None):
        """The words on screen, or in one widget, with line breaks and borders taken out."""
        lines = self.screen().split("\n")
        if selector:
            x, y, width, height = self.app.screen.query_one(selector).region
            strips = self.app.screen._compositor.render_strips()[y : y + height]
            lines = [strip.crop(x, x + width).text for strip in strips]
        return " ".join(" ".join(lines).translate(dict.fromkeys(map(ord, "│▌▐"))).split())

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        """As fast as a terminal can deliver it."""
        for character in text:
            name = {"\n": "enter", "\t": "tab"}.get(character) or _character_to_key(character)
            self.app.post_message(events.Key(name, character if character.isprintable() else None))
        await self.pilot.pause()

    async def loaded(self):
        """Wait for the main screen, or raise what kept the app from opening."""
        await self.until(lambda: self.app.return_value or self.screens_open)
        if self.app.return_value:
            raise self.app.return_value
        await self.pilot.pause(0)

    async def idle(self):
        """Wait until no message, worker, background job or repaint is left, however slow they are.

        Changes that other programs make are not waited for: use `sees`.
        """
        async with asyncio.timeout(120):
            quiet_rounds = 0
            while quiet_rounds < 2:  # The last thing that one round did may have started another.
                assert self.app.return_code is None, "the app has ended"
                await asyncio.to_thread(self._background_done)
                await self.pilot.pause(0)
                quiet_rounds = 0 if self._is_busy() else quiet_rounds + 1
                if not quiet_rounds:
                    await asyncio.sleep(0.005)  # Leave the processor to what is waited for.

    def _background_done(self):
        session = self.app.session
        if not session.overview.scanning:
            session.live.findings()
        if session.recall.store:
            session.recall.store.snapshot()

    def _is_busy(self):
        app, screen = self.app, self.app.screen
        nodes = [app, *(n for s in app.screen_stack for n in s.walk_children(with_self=True))]
        return (
            app.session.overview.scanning
            or any(not worker.is_finished for worker in app.workers)
            or any(node.message_queue_size or node._next_callbacks for node in nodes)
            or any(getattr(each, "_activity", "") for each in app.screen_stack)
            or any(node._layout_required or node._recompose_required for node in screen.query("*"))
            or screen._callbacks
            or screen._layout_required
            or app._batch_count
            or app.animator._animations
        )

    async def step(self, *keys):
        """Press each key once all that came before it is done."""
        for key in keys:
            self.app.simulate_key(key)
            await self.idle()

    async def resize(self, *sizes):
        """Give the terminal each size in turn, and draw the whole screen at it."""
        for width, height in sizes:
            await self.pilot.resize_terminal(width, height)
            await self.idle()
            self.screen()

    async def until(self, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            await asyncio.sleep(0.02)

    async def sees(self, *texts, inside=None):
        def shown():
            there = inside is None or self.app.screen.query(inside)
            return there and all(text in self.text(inside) for text in texts)

        await self.until(shown)

    async def stops_seeing(self, text, inside=None):
        await self.until(lambda: text not in self.text(inside))

    async def confirm(self):
        await self.sees("y writes")
        await self.press("y")
        await self.until(lambda: self.screens_open == 1)
        self.app.clear_notifications()
        await self.pilot.pause()


@contextlib.asynccontextmanager
async def workbench(path, size=(160, 48), **options):
    app = Workbench(LaunchOptions(locate(path), **options))
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.loaded()
        await driver.idle()
        yield driver
