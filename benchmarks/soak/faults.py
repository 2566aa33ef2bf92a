"""The faults. Each touches only processes and servers that the soak started."""

import time
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any

import psutil

from benchmarks.soak.site import ADDRESS, Site
from config.models import Heartbeat
from tests import flow
from tests.servers.smtp import DROP

DEADLY_WORD = "Belladonna"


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
    for process in site.parents("fetch_mail"):
        process.kill()


def kill_postgres(site: Site, random: Random) -> None:
    postmaster = site.own.server("postgres")
    for process in [postmaster, *postmaster.children()]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def kill_chroma(site: Site, random: Random) -> None:
    site.own.server("chroma").kill()


def freeze_ollama(site: Site, random: Random) -> None:
    site.ollama.freeze()
    _end_the_models_rest()


def hang_model(site: Site, random: Random) -> None:
    """Ollama itself still answers, as it does when a model is only slow."""
    site.ollama.hang()
    _end_the_models_rest()


def send_deadly_mail(site: Site, random: Random) -> None:
    """Whichever worker shows this mail to the model is killed."""
    sender = f"deadly{len(site.kills)}@example.org"
    site.kills[sender] = 0

    def kill_the_reader(request: dict[str, Any]) -> str:
        if DEADLY_WORD in request["messages"][-1]["content"]:
            for worker in (child for cluster in site.parents("qcluster") for child in cluster.children()):
                with suppress(psutil.NoSuchProcess):
                    if site.ollama.caller.port in (each.laddr[1] for each in worker.net_connections()):
                        worker.kill()
                        site.kills[sender] += 1
        return ""

    site.ollama.otherwise = kill_the_reader
    _end_the_models_rest()
    site.imap.deliver(ADDRESS, flow.eml(f"How much are 2 webcams for {DEADLY_WORD}?", sender=sender))


def _end_the_models_rest() -> None:
    """Or the workers would still be leaving it alone after its last failure."""
    time.sleep(0.5)  # for a call that is failing just now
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
    freeze_ollama,
    kill_workers,
    kill_clock_and_fetcher,
    hang_model,
    send_deadly_mail,
]
