"""The self-signed certificate of the https port, which is made on first use and then kept."""

import ipaddress
import re
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from pydantic import BaseModel, field_validator

from hardware.small_file import Fields, SmallFile

# Apple's devices refuse one that lasts more than 825 days.
LIFETIME = timedelta(days=820)
# A phone's clock may be behind ours.
BACKDATED = timedelta(days=2)


class _Pem(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def _is_sound(cls, text: str) -> str:
        """The second release's file has no checksum, and shows damage only in these ways."""
        try:
            certificate = x509.load_pem_x509_certificate(text.encode())
            key = serialization.load_pem_private_key(text.encode(), None)
            if certificate.issuer == certificate.subject:
                certificate.verify_directly_issued_by(certificate)
            if key.public_key() != certificate.public_key():
                raise ValueError("the key is not the certificate's")
        except (InvalidSignature, UnsupportedAlgorithm, x509.InvalidVersion, TypeError) as error:
            raise ValueError("the certificate is damaged") from error
        return text

    @property
    def expiry(self) -> datetime:
        return x509.load_pem_x509_certificate(self.text.encode()).not_valid_after_utc


class _PemFile(SmallFile[_Pem]):
    """Other programs read it too, and pass over a line that comes before its blocks."""

    def _encode(self, fields: Fields) -> bytes:
        return f"checksum: {fields['checksum']}\n{fields['text']}".encode()

    def _decode(self, content: bytes) -> Fields:
        text = content.decode()
        sealed = re.fullmatch(r"checksum: (?P<checksum>\w+)\n(?P<text>.*)", text, re.DOTALL)
        if not sealed and "checksum" in text:
            raise ValueError("the checksum's line is damaged")
        return sealed.groupdict() if sealed else {"text": text}


def tls_context(path: Path, hosts: Iterable[str]) -> ssl.SSLContext:
    """A new certificate makes every device warn again, so only a lost or expired one goes."""
    file, now = _PemFile(path, _Pem.model_validate_json, comes_back=True), datetime.now(UTC)
    kept = file.load("the certificate is new, and browsers will warn about it once more")
    if kept is None or kept.expiry <= now:
        file.write(_Pem(text=key_and_certificate(hosts, now).decode()))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def key_and_certificate(hosts: Iterable[str], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Charmtray")])
    names = [_alternative_name(host) for host in dict.fromkeys(hosts) if host.isascii()]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - BACKDATED)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        # Whoever installs it must not thereby trust this machine to vouch for other sites.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
