"""Prints, as a list of tools, the JSON Schema that pydantic writes for each kind of field that it documents."""

import collections, datetime, decimal, enum, fractions, ipaddress, json, pathlib, re, uuid, zoneinfo
from typing import Annotated, Any, Literal, NamedTuple, Optional, Union

import pydantic
from pydantic import BaseModel, Field


class Cat(BaseModel):
    kind: Literal["cat"]


class Dog(BaseModel):
    kind: Literal["dog"]


class Tree(BaseModel):
    children: list["Tree"]


class Point(NamedTuple):
    x: int
    y: int


OWN = """AnyUrl AnyHttpUrl HttpUrl FileUrl PostgresDsn RedisDsn MongoDsn EmailStr NameEmail IPvAnyAddress IPvAnyInterface
IPvAnyNetwork UUID1 UUID3 UUID4 UUID5 UUID6 UUID7 UUID8 FilePath DirectoryPath NewPath SecretStr SecretBytes ByteSize PastDate
AwareDatetime NaiveDatetime Base64Str Base64Bytes Base64UrlStr Json JsonValue PositiveInt NegativeFloat FiniteFloat StrictBool
ImportString"""
STANDARD = [
    str, int, float, bool, bytes, complex, dict, list, decimal.Decimal, fractions.Fraction, uuid.UUID, pathlib.Path, re.Pattern,
    datetime.date, datetime.time, datetime.datetime, datetime.timedelta, zoneinfo.ZoneInfo, ipaddress.IPv4Address,
    ipaddress.IPv6Address, ipaddress.IPv4Network, ipaddress.IPv6Network, ipaddress.IPv4Interface, ipaddress.IPv6Interface,
    Cat, Tree, Point,
]
kinds = {name: getattr(pydantic, name) for name in OWN.split()} | {kind.__name__: kind for kind in STANDARD} | {
    "anything": Any,
    "none": None,
    "optional": Optional[str],
    "union": Union[int, str],
    "literal": Literal["a", 1],
    "enumeration": enum.Enum("Colour", {"red": "red", "green": "green"}),
    "int_enumeration": enum.IntEnum("Level", ["low", "high"]),
    "strings": list[str],
    "set": set[int],
    "frozen_set": frozenset[str],
    "deque": collections.deque[int],
    "tuple": tuple[int, str],
    "long_tuple": tuple[int, ...],
    "map": dict[str, int],
    "uuid_map": dict[uuid.UUID, int],
    "literal_map": dict[Literal["a", "b"], int],
    "json_list": pydantic.Json[list[int]],
    "discriminated": Annotated[Union[Cat, Dog], Field(discriminator="kind")],
    "bounded_str": Annotated[str, Field(min_length=1, max_length=9, pattern="^[a-z]+$")],
    "bounded_int": Annotated[int, Field(gt=0, le=90, multiple_of=5)],
    "cents": Annotated[float, Field(ge=0, le=100, multiple_of=0.01)],
    "money": Annotated[decimal.Decimal, Field(max_digits=6, decimal_places=2)],
    "described": Annotated[str, Field(title="A", description="B", examples=["c"], deprecated=True)],
}
schema = lambda kind: pydantic.create_model("Model", field=(kind, ...)).model_json_schema()
print(json.dumps([{"name": name, "inputSchema": schema(kind)} for name, kind in kinds.items()]))
