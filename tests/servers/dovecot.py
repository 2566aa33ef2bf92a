"""A real Dovecot on loopback, run without privileges. Any user name signs in, to an empty mailbox."""

import grp
import json
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from imapclient import IMAPClient

from config.services.chroma import free_port
from tests.installation import eventually
from tests.servers import certificates
from tests.servers.web import web_site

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
mail_fsync = never
mail_max_userip_connections = 100
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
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
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
# What 2.4 renamed. It comes first in the file, as the version must.
BY_VERSION = {
    "2.3": """
mail_location = maildir:~/Maildir:UTF-8
ssl_cert = <{home}/certificate.pem
ssl_key = <{home}/certificate.pem
disable_plaintext_auth = no
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%u
}}
service imap-login {{
  service_count = 0
}}
""",
    "2.4": """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
mail_driver = maildir
mail_home = {home}/mail/%{{user}}
mail_path = ~/Maildir
mail_uid = {uid}
mail_gid = {gid}
mailbox_list_utf8 = yes
ssl_server_cert_file = {home}/certificate.pem
ssl_server_key_file = {home}/certificate.pem
auth_allow_cleartext = yes
oauth2 {{
  introspection_mode = post
  introspection_url = {introspection}
  active_attribute = active
  active_value = yes
}}
service imap-login {{
  restart_request_count = unlimited
}}
""",
}
PASSDB = {
    "2.3": "passdb {{\n  driver = static\n  args = password={secret} nodelay=y\n}}\n",
    "2.4": """
passdb number{n} {{
  driver = static
  static_password = {secret}
  fields {{
    nodelay = y
  }}
}}
""",
}


def program():
    return shutil.which("dovecot", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", "/usr/local/sbin"]))


@cache
def version():
    return subprocess.run([program(), "--version"], capture_output=True, text=True).stdout[:3]


def why_unavailable():
    if not program():
        return "Dovecot is not installed (Debian: apt-get install dovecot-imapd)."
    return "" if version() in BY_VERSION else f"These tests need Dovecot 2.3 or 2.4, and this is {version()}."


@dataclass
class Dovecot:
    port: int
    tls_port: int
    home: Path
    token_owner: str = ""

    def introspect(self, form):
        """2.3 takes an access token for a password, and 2.4 asks a server whose it is."""
        active = "yes" if ACCESS_TOKEN.encode() in form else "no"
        yield json.dumps({"email": self.token_owner, "active": active}).encode()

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
    with (
        tempfile.TemporaryDirectory(prefix="dovecot-", dir="/tmp", ignore_cleanup_errors=True) as folder,
        web_site() as site,
    ):
        server = Dovecot(free_port(), free_port(), Path(folder))
        text = (BY_VERSION[version()] + CONFIGURATION).format(
            user=account.pw_name,
            group=grp.getgrgid(gid).gr_name,
            uid=uid,
            gid=gid,
            introspection=site.serve("/", server.introspect, Content_Type="application/json"),
            **vars(server),
        )
        for n, secret in enumerate((PASSWORD, ACCENTED_PASSWORD, ACCESS_TOKEN)):
            text += PASSDB[version()].format(n=n, secret=secret)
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
