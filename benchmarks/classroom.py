"""A class on one server: real sessions over loopback, speaking Streamlit's protocol.

Each visitor waits for the whole page before the next step, as a browser does.
"""

import asyncio
import random
import re
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import quantiles

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

import driver
from growth import table
from timing import Row

VISITORS = 40
SECONDS = 40
STEPS = ["Split this node", "Grow one level", "Back", "Grow one level", "Grow fully", "Reset"]


class Visitor:
    def __init__(self, url: str, socket: ClientConnection, http: requests.Session) -> None:
        self.url, self.socket, self.http = url, socket, http
        self.secret = f"secret{uuid.uuid4().hex[:8]}"  # the name of a column of their upload
        self.widgets: dict[str, str] = {}
        self.session, self.page, self.saw_own_table = "", "", False

    async def receive(self) -> ForwardMsg:
        data = await self.socket.recv()
        assert isinstance(data, bytes)
        secrets = {found.decode() for found in re.findall(rb"secret[0-9a-f]{8}", data)}
        assert secrets <= {self.secret}, "A visitor saw another's table."
        self.saw_own_table |= bool(secrets)
        return ForwardMsg.FromString(data)

    async def rerun(self, *changed: WidgetState) -> float:
        """Seconds until the page is complete."""
        start, ask = time.perf_counter(), BackMsg()
        ask.rerun_script.page_name = self.page
        ask.rerun_script.widget_states.widgets.extend(changed)
        await self.socket.send(ask.SerializeToString())
        while True:
            message = await self.receive()
            element = message.delta.new_element
            assert not element.HasField("exception"), "A page showed an error."
            self.session = message.new_session.initialize.session_id or self.session
            if element.HasField("button"):
                self.widgets[element.button.label] = element.button.id
            if element.HasField("file_uploader"):
                self.widgets.setdefault("upload", element.file_uploader.id)
            if message.HasField("script_finished") and not message.script_finished:
                return time.perf_counter() - start

    async def step(self, count: int) -> float:
        label = STEPS[count % len(STEPS)]
        return await self.rerun(WidgetState(id=self.widgets[label], trigger_value=True))

    async def upload(self, csv: bytes) -> None:
        self.page = "data"
        await self.rerun()
        ask = BackMsg(file_urls_request={"session_id": self.session, "file_names": ["t.csv"]})
        await self.socket.send(ask.SerializeToString())
        while not (answer := await self.receive()).HasField("file_urls_response"):
            continue
        urls = answer.file_urls_response.file_urls[0]
        files = {"file": ("t.csv", csv.replace(b"x0,", self.secret.encode() + b",", 1))}
        sent = await asyncio.to_thread(self.http.put, self.url + urls.upload_url, files=files)
        sent.raise_for_status()
        state = WidgetState(id=self.widgets["upload"])
        info = state.file_uploader_state_value.uploaded_file_info
        info.add(name="t.csv", size=len(csv), file_id=urls.file_id, file_urls=urls)
        await self.rerun(state)
        self.page = ""
        await self.rerun()
        assert self.saw_own_table


@asynccontextmanager
async def visit(url: str, csv: bytes | None = None) -> AsyncIterator[Visitor]:
    with requests.Session() as http:
        http.trust_env = False  # no proxy: this is all on loopback
        await asyncio.to_thread(http.get, f"{url}/_stcore/health")
        http.headers["X-Xsrftoken"] = http.cookies["_streamlit_xsrf"]
        stream = url.replace("http", "ws") + "/_stcore/stream"
        async with connect(stream, origin=url, max_size=None, proxy=None) as socket:  # type: ignore[arg-type]
            visitor = Visitor(url, socket, http)
            await visitor.rerun()
            if csv:
                await visitor.upload(csv)
            yield visitor


async def attend(url: str, csv: bytes | None, seed: int, pause: float = 3) -> list[float]:
    """Arrive within the first seconds, then step about every `pause` seconds until time is up."""
    rng, times, end = random.Random(seed), [], time.monotonic() + SECONDS
    await asyncio.sleep(rng.uniform(0, 2 * pause))
    async with visit(url, csv) as visitor:
        while time.monotonic() < end:
            await asyncio.sleep(rng.uniform(0.5, 1.5) * pause)
            times.append(await visitor.step(len(times)))
    return times


def p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6


def measure(seed: int) -> Iterator[Row]:
    small, large = (table(seed, n).round(3).to_csv(index=False).encode() for n in (1_000, 300_000))

    async def everyone(url: str, count: int, pause: float = 3, hog: bool = False) -> list[float]:
        """Every fourth visitor uploads a table. The hog grows a large one without a pause."""
        crowd = [attend(url, None if i % 4 else small, seed + i, pause) for i in range(count)]
        found = await asyncio.gather(*crowd, *([attend(url, large, 0, 0)] if hog else []))
        return [seconds for times in found[:count] for seconds in times]

    with driver.serve() as url:
        alone = p95(asyncio.run(everyone(url, 1, pause=0.5)))
        crowd = p95(asyncio.run(everyone(url, VISITORS)))
        yield f"95th-percentile step, {VISITORS} visitors", "a lone visitor", crowd, alone
        crowd = p95(asyncio.run(everyone(url, VISITORS, hog=True)))
        yield "The same while one grows 300,000 × 20", "a lone visitor", crowd, alone


def measure_memory(seed: int) -> Iterator[Row]:
    """Megabytes of the server's resident memory, on Linux."""
    small, large = (table(seed, n).round(3).to_csv(index=False).encode() for n in (1_000, 100_000))

    async def steps(url: str, pid: int) -> list[float]:
        sizes = []
        async with visit(url, small) as visitor:
            for count in range(2_000):
                await visitor.step(count)
                sizes.append(megabytes(pid))
        return sizes

    async def come_and_go(url: str, pid: int) -> tuple[float, float]:
        async def one() -> float:
            async with visit(url, large) as visitor:
                await visitor.step(0)
                return megabytes(pid)

        peak = max([await one() for _ in range(8)])
        await asyncio.sleep(150)  # Streamlit keeps a session for two minutes, in case they return
        return megabytes(pid), peak

    with driver.serve() as url:
        sizes = asyncio.run(steps(url, url.pid))
        yield "Memory after 2,000 steps", "after 1,000", sizes[-1], sizes[999]
        left, peak = asyncio.run(come_and_go(url, url.pid))
        yield "Memory with 8 uploads of 100,000 × 20", "before them", peak, sizes[-1]
        yield "Memory after they leave", "before them", left, sizes[-1]
