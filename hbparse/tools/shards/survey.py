"""A quick look at each input, before any is parsed."""

from typing import NamedTuple

from hbparse.errors import HbparseError, unreadable
from hbparse.io.formats.field_types import FieldTypes, field_types_of
from hbparse.io.formats.input_file import InputFile
from hbparse.io.locations import is_url, open_stored, url_facts
from hbparse.tools.shards.settings import checksum_of
from hbparse.tools.shards.shard import Shard

_TAGS = ("ETag", "etag", "md5Hash")  # as the stores name what changes with a file's contents


class Survey(NamedTuple):
    versions: list[str | HbparseError]  # for each file
    types: FieldTypes


def survey(shards: list[Shard], is_table: bool) -> Survey:
    files = [shard.file for shard in shards]
    types = FieldTypes.joined(map(field_types_of, files if is_table else ()))
    return Survey([*map(_version, files)], types)


def _version(file: InputFile) -> str | HbparseError:
    """Not its time: copying a file changes that, and editing one need not."""
    try:
        facts = url_facts(file.path) if is_url(file.path) else {}
        if tag := next(filter(None, map(facts.get, _TAGS)), None):
            return str(tag)
        with open_stored(file.path) as stream:
            return checksum_of(stream)
    except OSError as error:
        return unreadable(file.source, error.strerror)
