"""Opens opaque S/MIME, where the signature wraps the mail. The signature is not verified."""

from asn1crypto import cms

SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
WRAPPERS = ("application/pkcs7-mime", "application/x-pkcs7-mime")


def signed_content(wrapper: bytes) -> bytes | None:
    """The MIME entity inside, or None if it is encrypted or damaged."""
    try:
        info = cms.ContentInfo.load(wrapper)
        if info["content_type"].native != "signed_data":
            return None
        content = info["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    return content if isinstance(content, bytes) else None
