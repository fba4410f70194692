"""The structures of key files: RFC 5280 and RFC 5958, with RFC 9881's and RFC 9935's private keys.

asn1crypto has the outer ones too, but its own refuse an algorithm that it does not know.
"""

# ruff: noqa: RUF012 (asn1crypto completes these lists in place)

from asn1crypto import core


class AlgorithmIdentifier(core.Sequence):
    _fields = [("algorithm", core.ObjectIdentifier), ("parameters", core.Any, {"optional": True})]


class SubjectPublicKeyInfo(core.Sequence):
    _fields = [("algorithm", AlgorithmIdentifier), ("key", core.OctetBitString)]


class _Attributes(core.SetOf):
    _child_spec = core.Any


class OneAsymmetricKey(core.Sequence):
    """PKCS #8."""

    _fields = [
        ("version", core.Integer),
        ("algorithm", AlgorithmIdentifier),
        ("key", core.OctetString),
        ("attributes", _Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    ]


class EncryptedPrivateKeyInfo(core.Sequence):
    _fields = [("algorithm", AlgorithmIdentifier), ("encrypted", core.OctetString)]


class _Both(core.Sequence):
    _fields = [("seed", core.OctetString), ("expanded", core.OctetString)]


class PrivateKey(core.Choice):
    """What the `key` of a OneAsymmetricKey holds, for ML-KEM and ML-DSA alike."""

    _alternatives = [
        ("seed", core.OctetString, {"implicit": 0}),
        ("expanded", core.OctetString),
        ("both", _Both),
    ]
