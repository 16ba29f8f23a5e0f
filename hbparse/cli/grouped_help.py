"""Help that lists a command's options under headings."""

from collections.abc import Mapping

import click


def grouped(groups: Mapping[str, str]) -> type[click.Command]:
    """By each heading, the names of its options, with blanks between them."""

    class Grouped(click.Command):
        def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
            options = (p for p in self.get_params(ctx) if isinstance(p, click.Option))
            records = {p.name: record for p in options if (record := p.get_help_record(ctx))}
            sections = {h: [records.pop(n) for n in names.split()] for h, names in groups.items()}
            for heading, own in (sections | {"Other": list(records.values())}).items():
                with formatter.section(heading):
                    formatter.write_dl(own)

    return Grouped
