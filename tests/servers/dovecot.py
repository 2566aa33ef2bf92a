"""A real Dovecot on loopback, run without privileges. Any user name signs in, to an empty mailbox."""

import grp
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from imapclient import IMAPClient

from config.services.chroma import free_port
from tests.installation import eventually
from tests.servers import certificates

PASSWORD = "imap-secret-1"
ACCENTED_PASSWORD = "coração€ñ"
ACCESS_TOKEN = "access-token-1"

CONFIGURATION = """
base_dir = {home}/run
state_dir = {home}/run
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_location = maildir:~/Maildir:UTF-8
mail_fsync = never
mail_max_userip_connections = 100
ssl_cert = <{home}/certificate.pem
ssl_key = <{home}/certificate.pem
disable_plaintext_auth = no
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Saída {{
    special_use = \\Sent
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  service_count = 0
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
PASSDB = "passdb {{\n  driver = static\n  args = password={} nodelay=y\n}}\n"


def program():
    return shutil.which("dovecot", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin"]))


def why_unavailable():
    if not program():
        return "Dovecot is not installed (Debian: apt-get install dovecot-imapd)."
    version = subprocess.run([program(), "--version"], capture_output=True, text=True).stdout.strip()
    return "" if version.startswith("2.3") else f"These tests configure Dovecot 2.3, and this is {version}."


@dataclass
class Dovecot:
    port: int
    tls_port: int
    home: Path

    @contextmanager
    def client(self, user):
        """The mailbox as a person's own mail program sees it."""
        with IMAPClient("127.0.0.1", self.port, ssl=False, timeout=30) as client:
            client.login(user, PASSWORD)
            yield client

    def deliver(self, user, *mails, folder="INBOX", arrived=None):
        with self.client(user) as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for raw in mails:
                client.append(folder, raw, msg_time=arrived)

    def contents(self, user, folder="INBOX"):
        """Each mail's bytes, and its flags apart from Recent."""
        with self.client(user) as client:
            client.select_folder(folder, readonly=True)
            found = client.fetch(client.search(), ["BODY.PEEK[]", "FLAGS"])
        return [(each[b"BODY[]"], set(each[b"FLAGS"]) - {rb"\Recent"}) for each in found.values()]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running_dovecot():
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    uid, gid = account.pw_uid, account.pw_gid
    # Directly under /tmp: a socket's path is short, and "nobody" cannot enter pytest's folders.
    with tempfile.TemporaryDirectory(prefix="dovecot-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        server = Dovecot(free_port(), free_port(), Path(folder))
        text = CONFIGURATION.format(
            user=account.pw_name, group=grp.getgrgid(gid).gr_name, uid=uid, gid=gid, **vars(server)
        )
        text += "".join(PASSDB.format(secret) for secret in (PASSWORD, ACCENTED_PASSWORD, ACCESS_TOKEN))
        (server.home / "dovecot.conf").write_text(text, encoding="utf-8")
        certificates.certificate().private_key_and_cert_chain_pem.write_to_path(f"{folder}/certificate.pem")
        as_nobody = {"user": uid, "group": gid, "extra_groups": []} if os.geteuid() == 0 else {}
        for path in (server.home, *server.home.iterdir()) if as_nobody else ():
            os.chown(path, uid, gid)
        process = subprocess.Popen([program(), "-F", "-c", f"{folder}/dovecot.conf"], cwd=folder, **as_nobody)
        try:
            eventually(lambda: process.poll() is not None or _listens(server.port))
            assert process.poll() is None, "Dovecot did not start."
            yield server
        finally:
            process.terminate()
            process.wait(30)
