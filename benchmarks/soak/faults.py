"""The faults. Each touches only processes and servers that the soak started."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

import psutil

from benchmarks.soak.site import Site
from config.models import Heartbeat
from tests.servers.smtp import DROP


def kill_workers(site: Site, random: Random) -> None:
    """A busy one loses its task; an idle one takes the queue's lock with it and wedges the cluster."""
    for cluster in site.parents("qcluster"):
        children = sorted(cluster.children(), key=lambda child: (child.create_time(), child.pid))
        if children and random.random() < 0.8:
            children[0].kill()


def wedge_cluster(site: Site, random: Random) -> None:
    """Every worker at once, so that the one holding the queue's lock is among them."""
    for cluster in site.parents("qcluster"):
        # In the order of their start: the workers, then the monitor and the pusher.
        for worker in sorted(cluster.children(), key=lambda child: (child.create_time(), child.pid))[:-2]:
            worker.kill()


def kill_cluster(site: Site, random: Random) -> None:
    for process in random.sample(site.parents("qcluster"), 2):
        process.kill()


def kill_web(site: Site, random: Random) -> None:
    for process in site.parents("web"):
        random.choice([process, *process.children()]).kill()


def kill_clock_and_fetcher(site: Site, random: Random) -> None:
    for process in site.parents("clock") + site.parents("fetch_mail"):
        process.kill()


def kill_postgres(site: Site, random: Random) -> None:
    postmaster = site.own.server("postgres")
    for process in [postmaster, *postmaster.children()]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def kill_chroma(site: Site, random: Random) -> None:
    site.own.server("chroma").kill()


def hang_ollama(site: Site, random: Random) -> None:
    site.ollama.hang()
    # Or the workers would still be leaving the model alone after its last failure.
    Heartbeat.objects.filter(part="model").delete()


def cut_imap(site: Site, random: Random) -> None:
    site.imap_proxy.cut_at(b"BODY.PEEK[]")
    site.imap_proxy.hang_at(b"UID ")


def cut_smtp(site: Site, random: Random) -> None:
    site.smtp_proxy.cut_at(random.choice([b"mail FROM", b"rcpt TO"]))
    site.smtp.faults["DATA"] += ["451 Try later", DROP]


ALL: list[Callable[[Site, Random], None]] = [
    cut_smtp,
    kill_postgres,
    wedge_cluster,
    kill_cluster,
    kill_chroma,
    cut_imap,
    kill_web,
    hang_ollama,
    kill_workers,
    kill_clock_and_fetcher,
]
