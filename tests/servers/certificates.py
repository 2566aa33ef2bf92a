"""A certificate authority of the tests' own, and a certificate for 127.0.0.1 signed by it."""

import ssl
from functools import cache

import trustme


@cache
def authority():
    return trustme.CA()


@cache
def certificate():
    return authority().issue_cert("127.0.0.1")


def authority_pem():
    return authority().cert_pem.bytes().decode()


def server_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate().configure_cert(context)
    return context
