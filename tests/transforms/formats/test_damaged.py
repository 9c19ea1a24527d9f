"""A damaged file of any format is read, or refused in words that name it."""

import os
import random
import zipfile

import pytest

from plans.sources import read_source
from qkb.errors import OnefoldError
from tests.desk import step, table

TRIES = int(os.environ.get("ONEFOLD_PROPERTY_ROWS", 20))


def scratched(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        data[chance.randrange(len(data))] = chance.choice([0, 255, chance.randrange(256)])
    return bytes(data)


def damage(whole, path, chance):
    way = chance.randrange(5)
    if way > 2 and zipfile.is_zipfile(whole):  # from inside, where no checksum tells
        with zipfile.ZipFile(whole) as old, zipfile.ZipFile(path, "w") as new:
            hit = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, scratched(old.read(name), chance) if name == hit else old.read(name))
        return
    data = whole.read_bytes()
    noise, cut = chance.randbytes(chance.choice([3, 40, 3000])), data[: chance.randrange(len(data))]
    path.write_bytes([noise, cut][way] if way < 2 else scratched(data, chance))


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "json", "jsonl", "xlsx", "parquet"])
def test_random_damage(desk, ending):
    whole, path, chance = desk.folder / f"whole.{ending}", desk.folder / f"hurt.{ending}", random.Random(ending)
    rows = table("id|name|since", "1|Zoë, B;C|2024-01-31", "2|Bo|")
    desk.run(rows, extra={"save": step("write", input="rows", path=whole.name)})
    messages = set()
    for _ in range(TRIES):
        damage(whole, path, chance)
        try:
            read_source(path)
        except OnefoldError as error:
            messages.add(str(error))
    assert messages
    assert "\n".join(message for message in messages if path.name not in message or "unexpected went" in message) == ""


def test_binary_data_is_not_taken_for_text(read, refusal):
    assert "not text" in refusal(random.Random(1).randbytes(3000))
    assert read("a,b\nx;y\0,1\n")[1] == ["x;y\0", "1"]
