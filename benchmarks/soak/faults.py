"""The faults. Each touches only processes and servers that the soak started."""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random
from typing import Any

import psutil

from benchmarks.soak.site import ADDRESS, Site
from config.models import Heartbeat
from tests import flow
from tests.servers.smtp import DROP

DEADLY_WORD = "Belladonna"


def _kill(processes: list[psutil.Process]) -> None:
    assert processes, "There was nothing to kill, so this round would prove nothing."
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _workers(site: Site) -> list[list[psutil.Process]]:
    """Of each cluster, whose children start in order: the workers, then the monitor and the pusher."""
    children = (cluster.children() for cluster in site.parents("qcluster"))
    return [sorted(own, key=lambda child: (child.create_time(), child.pid))[:-2] for own in children]


def kill_workers(site: Site, random: Random) -> None:
    """A busy one loses its task; an idle one takes the queue's lock with it and wedges the cluster."""
    firsts = [workers[0] for workers in _workers(site) if workers]
    _kill([worker for worker in firsts if random.random() < 0.8] or firsts)


def wedge_cluster(site: Site, random: Random) -> None:
    """Every worker at once, so that the one holding the queue's lock is among them."""
    _kill([worker for workers in _workers(site) for worker in workers])


def kill_cluster(site: Site, random: Random) -> None:
    _kill(random.sample(site.parents("qcluster"), 2))


def kill_web(site: Site, random: Random) -> None:
    _kill([random.choice([process, *process.children()]) for process in site.parents("web")])


def kill_clock_and_fetcher(site: Site, random: Random) -> None:
    """`up` runs the two in one process."""
    _kill(site.parents("fetch_mail"))


def kill_postgres(site: Site, random: Random) -> None:
    postmaster = site.own.server("postgres")
    _kill([postmaster, *postmaster.children()])


def kill_chroma(site: Site, random: Random) -> None:
    _kill([site.own.server("chroma")])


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


def unfired(site: Site, *, struck: Collection[str]) -> list[str]:
    """Faults that still wait for the command that would set them off."""
    waiting = [*site.imap_proxy.faults, *site.smtp_proxy.faults, *site.smtp.faults["DATA"]]
    if freeze_ollama.__name__ in struck and not site.ollama.calls_left_hanging:
        waiting.append("the hung model")
    return [f"a fault never fired: {fault}" for fault in waiting]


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
