"""The studies or papers that a checkpoint was trained on. Those of private data are kept only as salted hashes."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

_ROUNDS = 2_000  # ids are short, so each guess has to be slow


@dataclass(frozen=True)
class TrainedIds:
    public: frozenset[str] = frozenset()
    hashed: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by salt; each training run adds its own

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "TrainedIds":
        hashed = {salt: frozenset(hashes) for salt, hashes in record.get("trained_hashes", {}).items()}
        return cls(frozenset(record.get("trained_ids", ())), hashed)

    def to_record(self) -> dict[str, Any]:
        hashed = {salt: sorted(hashes) for salt, hashes in self.hashed.items()}
        return {"trained_ids": sorted(self.public), "trained_hashes": hashed}

    def adding(self, ids: Iterable[str], private: bool) -> "TrainedIds":
        if not private:
            return TrainedIds(self.public.union(ids), self.hashed)
        salt = secrets.token_hex(16)
        return TrainedIds(self.public, {**self.hashed, salt: frozenset(_hash(each, salt) for each in ids)})

    def __contains__(self, identifier: str) -> bool:
        return identifier in self.public or any(_hash(identifier, salt) in each for salt, each in self.hashed.items())

    def __bool__(self) -> bool:
        return bool(self.public or self.hashed)


def _hash(identifier: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", identifier.encode(), salt.encode(), _ROUNDS, 12).hex()
